"""Writing a file so that a failure leaves the old one as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from smartspider.base.errors import UserError


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must stay one
            with path.open("wb") as file:
                yield file
        else:
            yield from _through_draft(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}; check the folder and its space") from None


def _through_draft(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a rename would pass over its write protection
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
