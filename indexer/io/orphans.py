"""Ends a worker process when its parent is gone, even by a kill that let the parent do nothing."""

import os
import sys
import threading
import time
from contextlib import suppress

_SECONDS_BETWEEN_LOOKS = 0.25


def end_with(parent: int) -> None:
    threading.Thread(target=_outlive, args=(parent,), daemon=True).start()


def _outlive(parent: int) -> None:
    if sys.platform == "win32":  # where an orphan keeps its parent's id
        import psutil

        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
    else:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
