"""The article in a PDF."""

import json
import os
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from itertools import dropwhile, takewhile
from pathlib import Path
from typing import Any

from smartspider.base.phrases import joined, phrase
from smartspider.pages.cleaning import one_line
from smartspider.pages.dates import normalise_date
from smartspider.pages.nesting import Unreadable
from smartspider.pages.plain_text import MOST_CHARACTERS, NoArticle, Reading, reading_of
from smartspider.pages.publication import is_past

MOST_PAGES = 500
SECONDS = 20.0  # half for reading pages, after which those read are kept; then the worker is ended
WORKER = Path(__file__).with_name("pdf_worker.py")

_PROBLEMS = {"encrypted": phrase("file.encrypted"), "damaged": phrase("file.damaged")}
_LEAST_LETTERS_A_PAGE = 20
_EDGE_LINES = 2
_NOT_A_TITLE = re.compile(
    r"microsoft \w+ - .*|.*\.(?:docx?|pdf|dvi|tex|indd|qxd|cdr|rtf|odt|pptx?|xlsx?|txt|e?ps|[mx]?html?|md)"
    r"|about:blank|\S*[_\\/]\S*|[\W\d]*"
    r"|(?:untitled|unknown|no title|title|tanpa judul|judul|do[ck]ument?|slide|(?:powerpoint )?presentation)[\W\d]*",
    re.IGNORECASE,
)
_NOT_AN_AUTHOR = re.compile(
    r"(?:(?:windows |microsoft office )?user|admin\w*|owner|unknown|anonymous|pc|acer|asus|dell|hp|lenovo|toshiba)?\d*",
    re.IGNORECASE,
)
# ISO 32000-1, 7.9.4
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?(?:(Z)|([+-]\d\d)'?(\d\d)?)?)?")
# PDFium writes U+FFFE or U+0002 for a hyphen at a line's end, and leaves the line break out.
_CHARACTERS = {0xFFFE: "-\n", 2: "-\n"} | {c: unicodedata.normalize("NFKC", chr(c)) for c in range(0xFB00, 0xFB07)}
_LEADER = re.compile(r"(?:\. ?){5,}")  # in a table of contents
# TeX sets an accent beside its letter.
_LOOSE_ACCENT = re.compile("([¨´ˆ˜])([aeiounAEIOUN])")
_ACCENTS = dict(zip("¨´ˆ˜", "\u0308\u0301\u0302\u0303", strict=True))


def read_pdf(body: bytes) -> Reading:
    """Raises Unreadable or NoArticle. Waits for another process, for up to SECONDS."""
    found = _ask_worker(body)
    if "problem" in found:
        raise Unreadable(_PROBLEMS[found["problem"]])
    pages = [[line for line in map(one_line, _mended(page).splitlines()) if line] for page in found["pages"]]
    lines = _without_running_lines(pages)
    letters = sum(sum(map(str.isalpha, line)) for line in lines)
    if letters < _LEAST_LETTERS_A_PAGE * min(len(pages), 10):
        raise NoArticle(phrase("file.scan"))
    if letters < 0.2 * sum(len(page) - page.count(" ") for page in found["pages"]):
        raise NoArticle(phrase("file.figures"))
    stated = {name: one_line(value) for name, value in found["stated"].items()}
    title, author = stated.get("Title", ""), stated.get("Author", "")[:200]
    notes = [phrase("file.pages_cut", n=len(pages), total=found["count"])] if len(pages) < found["count"] else []
    notes += [phrase("file.pages_damaged", n=found["damaged"])] if found["damaged"] else []
    return reading_of(
        lines,
        title=_largest_lines(found["opening"]) if _NOT_A_TITLE.fullmatch(title[:300]) else title,
        created=_date(stated.get("CreationDate", "")),
        author=None if _NOT_AN_AUTHOR.fullmatch(author) else author,
        note=joined("; ", notes),
    )


def _ask_worker(body: bytes) -> Any:
    command = [
        sys.executable,
        "-P",
        str(WORKER),
        str(MOST_PAGES),
        str(MOST_CHARACTERS),
        str(SECONDS / 2),
        str(os.getpid()),
    ]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}  # the project need not be installed
    try:
        # In a session of its own, so that Ctrl-C is not taken for the file's fault.
        done = subprocess.run(
            command, input=body, capture_output=True, timeout=SECONDS, start_new_session=True, env=environment
        )
    except subprocess.TimeoutExpired:
        raise Unreadable(phrase("file.slow", seconds=SECONDS)) from None
    if b"ModuleNotFoundError" in done.stderr:
        raise Unreadable(phrase("file.no_reader"))
    if done.returncode:
        raise Unreadable(phrase("file.crashed"))
    return json.loads(done.stdout)


def _mended(text: str) -> str:
    text = _LEADER.sub(" ", text.translate(_CHARACTERS))
    return _LOOSE_ACCENT.sub(lambda found: unicodedata.normalize("NFC", found[2] + _ACCENTS[found[1]]), text)


def _without_running_lines(pages: list[list[str]]) -> list[str]:
    """Drops page numbers, and all but the first of a heading or footer that pages repeat."""

    def edges(page: list[str]) -> dict[int, str]:
        places = range(len(page))
        depth = _EDGE_LINES if len(page) > 4 * _EDGE_LINES else 1
        return {at: re.sub(r"^\d+\b|\b\d+(?: \w+ \d+)?$", "", page[at]) for at in (*places[:depth], *places[-depth:])}

    counts = Counter(shape for page in pages for shape in set(edges(page).values()))
    lines, seen = [], set[str]()
    for page in pages:
        running = {at: shape for at, shape in edges(page).items() if counts[shape] >= 3 or not shape}
        lines += [line for at, line in enumerate(page) if at not in running or running[at] not in {"", *seen}]
        seen.update(running.values())
    return lines


def _largest_lines(opening: list[tuple[str, float]]) -> str:
    """The first run of lines in the largest type; "" where all is in one size."""
    opening = [(line, size) for line, size in opening if sum(map(str.isalpha, line)) > 2]
    largest = max((size for _, size in opening), default=0)
    run = list(takewhile(lambda one: one[1] >= largest, dropwhile(lambda one: one[1] < largest, opening)))
    return one_line(_mended(" ".join(line for line, _ in run))) if len(run) < min(len(opening), 6) else ""


def _date(written: str) -> str | None:
    if not (found := _DATE.match(written)):
        return None
    year, month, day, hour, minute, second, utc, zone, zone_minutes = found.groups()
    offset = f"{zone}:{zone_minutes or '00'}" if zone else utc or ""
    date = normalise_date(f"{year}-{month}-{day}" + (f"T{hour}:{minute}:{second or '00'}{offset}" if hour else ""))
    return date if date and is_past(date) else None
