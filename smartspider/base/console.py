"""Lines for the person at the terminal."""

import json
import os
import re
import shlex
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

from indexer.io.location import default_data_folder
from indexer.io.postgres import VARIABLE, without_password
from indexer.io.printing import printable

# JSON allows these as they are, but terminals act on some, and some readers of lines split at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PROGRESS_VARIABLE = "_SMARTSPIDER_PROGRESS"
_copies: list[Path] = []


def say(line: str) -> None:
    line = without_password(printable(line))
    print(line, file=sys.stderr, flush=True)
    for path in _copies:
        with suppress(OSError), path.open("a", encoding="utf-8") as log:
            print(line, file=log)


def json_line(value: object) -> str:
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def print_json(value: object) -> None:
    print(json_line(value))


def note_progress(**facts: str) -> None:
    """For the web page that started this process, if one did. The exit code is lost when that server stops."""
    if path := os.environ.get(PROGRESS_VARIABLE):
        with suppress(OSError), Path(path).open("a", encoding="utf-8") as file:
            print(json.dumps({name: without_password(printable(fact)) for name, fact in facts.items()}), file=file)


def copy_to(log: Path) -> None:
    """From now on, what is said is also added to that file."""
    _copies.append(log)


def suggest(command: str, data: Path, database: str | None = None) -> None:
    """Names the next command to type, as this user must type it."""
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    flags = [] if data == default_data_folder() else ["--data", str(data)]
    if database not in (None, os.environ.get(VARIABLE, "")):
        flags += ["--database", str(database)]
    say(f"Next: smartspider {command} {quote(flags)}".rstrip())


_SIZE_WARNERS = ("scrapy.core.downloader.handlers.http11", "scrapy.downloadermiddlewares.httpcompression")


def hush_libraries() -> None:
    import logging  # which a search would otherwise wait for

    for name in (*_SIZE_WARNERS, "trafilatura", "htmldate", "charset_normalizer"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", message=".*PySocks")
