"""Lines for the person at the terminal."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from indexer.analysis.printing import printable


def say(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def default_data_folder() -> Path:
    return Path(os.environ.get("SMARTSPIDER_DATA") or "data").expanduser()


def suggest(command: str, data: Path) -> None:
    """Names the next command to type, as this user must type it."""
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    say(f"Next: smartspider {command}" + ("" if data == default_data_folder() else " " + quote(["--data", str(data)])))
