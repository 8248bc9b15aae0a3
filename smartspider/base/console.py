"""Lines for the person at the terminal."""

import logging
import os
import shlex
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

from indexer.io.postgres import VARIABLE, without_password
from indexer.io.printing import printable

_DATABASE_AT_START = os.environ.get(VARIABLE)
_copies: list[Path] = []


def say(line: str) -> None:
    line = without_password(printable(line))
    print(line, file=sys.stderr, flush=True)
    for path in _copies:
        with suppress(OSError), path.open("a", encoding="utf-8") as log:
            print(line, file=log)


def copy_to(log: Path) -> None:
    """From now on, what is said is also added to that file."""
    _copies.append(log)


def default_data_folder() -> Path:
    return Path(os.environ.get("SMARTSPIDER_DATA") or "data").expanduser()


def suggest(command: str, data: Path) -> None:
    """Names the next command to type, as this user must type it."""
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    flags = [] if data == default_data_folder() else ["--data", str(data)]
    if os.environ.get(VARIABLE) != _DATABASE_AT_START:
        flags += ["--database", os.environ.get(VARIABLE, "")]
    say(f"Next: smartspider {command} {quote(flags)}".rstrip())


_SIZE_WARNERS = ("scrapy.core.downloader.handlers.http11", "scrapy.downloadermiddlewares.httpcompression")


def hush_libraries() -> None:
    for name in (*_SIZE_WARNERS, "trafilatura", "htmldate", "charset_normalizer"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", message=".*PySocks")
