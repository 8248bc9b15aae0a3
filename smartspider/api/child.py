"""A crawl in a process of its own, since Twisted's reactor starts only once, and never inside another event loop.

The options go in by standard input, as they hold secrets. That pipe then stays open, and its end stops the crawl.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from indexer.io.program import lasting_objects, tune_process
from smartspider.base.errors import UserError

if TYPE_CHECKING:
    from smartspider.crawl.options import CrawlOptions

_GRACE_SECONDS = 10


def crawl_in_child(options: "CrawlOptions") -> dict[str, Any]:
    """The fields of the crawl's report."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "PYTHONIOENCODING": "utf-8"},
        # Out of the terminal's reach, or one Ctrl-C would come twice.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    ) as child:
        assert child.stdin and child.stdout
        try:
            with suppress(BrokenPipeError):
                pickle.dump(options, child.stdin)
            _relay(child)
        except KeyboardInterrupt:
            child.stdin.close()
            _relay(child)
            raise
        answer: dict[str, Any] = json.loads(child.stdout.read() or "{}")
    if "ending" not in answer:
        died = f"the crawl's process died (code {child.returncode}); nothing is lost, and the same call carries on"
        raise UserError(answer.get("error", died))
    return answer


def _relay(child: subprocess.Popen[bytes]) -> None:
    """Through `print`, as a notebook's sys.stderr has no descriptor to hand on."""
    for line in child.stderr or ():
        print(line.decode(errors="replace").rstrip(), file=sys.stderr, flush=True)


def _stop_when_left() -> None:
    os.read(0, 1)
    signal.raise_signal(signal.SIGINT)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def _serve() -> None:
    tune_process()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with os.fdopen(os.dup(1), "w") as answer, suppress(KeyboardInterrupt):
        os.dup2(2, 1)
        options = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_stop_when_left, daemon=True).start()
        with lasting_objects():
            from smartspider.commands.crawl import run_crawl

        try:
            json.dump(run_crawl(options)._asdict(), answer)
        except UserError as error:
            json.dump({"error": str(error)}, answer)


if __name__ == "__main__":
    _serve()
