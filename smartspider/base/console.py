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
from smartspider.base.phrases import Phrase, cleaned, packed, to_json

# JSON allows these as they are, but terminals act on some, and some readers of lines split at others.
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PROGRESS_VARIABLE = "_SMARTSPIDER_PROGRESS"
SAID_FILE = "said.jsonl"  # beside the progress file: each phrase that was said, for the page to word
_copies: list[Path] = []


def say(line: str) -> None:
    line = cleaned(line, _fit_to_show)
    if isinstance(line, Phrase) and (progress := os.environ.get(PROGRESS_VARIABLE)):
        _append(Path(progress).with_name(SAID_FILE), to_json(line))
    print(line, file=sys.stderr, flush=True)
    for path in _copies:
        _append(path, line)


def _fit_to_show(text: str) -> str:
    return without_password(printable(text))


def _append(path: Path, line: str) -> None:
    with suppress(OSError), path.open("a", encoding="utf-8") as file:
        print(line, file=file)


def json_line(value: object) -> str:
    return _UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def print_json(value: object) -> None:
    print(json_line(value))


def note_progress(**facts: str) -> None:
    """For the web page that started this process, if one did. The exit code is lost when that server stops."""
    if path := os.environ.get(PROGRESS_VARIABLE):
        _append(Path(path), json.dumps({name: packed(cleaned(fact, _fit_to_show)) for name, fact in facts.items()}))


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
