"""Reading a table of any size as spreadsheets and programs save it, and carrying on after a bad row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import count, takewhile
from typing import NamedTuple

from indexer.io.spreadsheet import unescape_cell
from indexer.io.tables import ROWS_ABOVE_A_HEADING, readings
from smartspider.exchange.entries import FIELD_OF, MOST_RECORD_BYTES, TOO_LONG, Entry, bare_name
from smartspider.exchange.streams import Text

_LONGEST_HEADING = 10_000
_NO_VALUE = frozenset(("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N", "-", "–", "—"))


class Heading(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    is_spaced: bool  # as in "url, title, text"

    @property
    def fields(self) -> set[str]:
        return {FIELD_OF.get(name, name) for name in self.names}


def find_heading(text: Text) -> Heading | None:
    """The first row that names an address and a text, else the first that names one of them or a title."""
    # A program may write its heading as a remark.
    lines = [line.removeprefix("# ") for line in text.first_lines[:ROWS_ABOVE_A_HEADING]]
    lines = ["" if len(line) >= _LONGEST_HEADING or line.lstrip().startswith(("{", "[")) else line for line in lines]
    headings = [
        Heading(number, delimiter, list(map(bare_name, cells)), f"{delimiter} " in lines[number - 1])
        for delimiter, rows in readings("\n".join(lines)).items()
        for number, cells in rows
        if len(cells) > 1
    ]
    headings.sort(key=lambda heading: heading.line)
    whole = (heading for heading in headings if {"url", "text"} <= heading.fields)
    return next(whole, None) or next((one for one in headings if one.fields & {"url", "text", "title"}), None)


def read_csv(text: Text, heading: Heading) -> Iterator[Entry]:
    if missing := [name for name in ("url", "text") if name not in heading.fields]:
        yield Entry(f"line {heading.line}", problem=f'the table has no column "{missing[0]}"; add one or rename one')
        return
    names = heading.names
    rows = _Rows(text, heading)
    for number, cells in rows:
        place = f"line {number}"
        if isinstance(cells, str):
            yield Entry(place, problem=cells)
        elif not any(map(str.strip, cells)) or cells[0].startswith(("# ", "```")):
            continue
        elif any(map(str.strip, cells[len(names) :])):
            yield Entry(
                place, problem=f"more cells than the heading has; quote a cell that holds {heading.delimiter!r}"
            )
        elif not all(map(_is_named, cells, names)):
            yield Entry(place, _record(names, cells))


def _is_named(cell: str, name: str) -> bool:
    """Files that were joined repeat the heading."""
    return len(cell) < 200 and bare_name(cell) == name


def _record(names: list[str], cells: list[str]) -> dict[str, str]:
    record: dict[str, str] = {}
    for name, cell in zip(names, cells, strict=False):
        if name not in record:
            is_empty = FIELD_OF.get(name, name) not in ("title", "text") and cell.strip() in _NO_VALUE
            record[name] = "" if is_empty else unescape_cell(cell)
    # What `export` spread over text, text_continued_1 ...
    for name in [name.removesuffix("continued1") for name in record if name.endswith("continued1")]:
        parts = takewhile(record.__contains__, (f"{name}continued{number}" for number in count(1)))
        record[name] = record.get(name, "") + "".join(record[part] for part in parts)
    return record


class _Rows:
    """Each row's first line, and its cells or what is wrong with it."""

    def __init__(self, text: Text, heading: Heading) -> None:
        self._heading = heading
        self._lines = ((number, line) for number, line in enumerate(text.lines(), 1) if number > heading.line)
        self._again: deque[tuple[int, str | None]] = deque()
        self._taken: list[tuple[int, str | None]] = []

    def __iter__(self) -> Iterator[tuple[int, list[str] | str]]:
        csv.field_size_limit(MOST_RECORD_BYTES)
        heading = self._heading
        while True:
            self._taken = []
            reader = csv.reader(
                self._take(), delimiter=heading.delimiter, skipinitialspace=heading.is_spaced, strict=True
            )
            try:
                cells = next(reader, None)
            except csv.Error:
                # A quote that is not closed swallows the rows after it, so those are read again.
                self._again.extendleft(reversed(self._taken[1:]))
                yield self._taken[0][0], self._loosely(self._taken[0][1])
                continue
            if cells is None:
                return
            yield self._taken[0][0], cells

    def _take(self) -> Iterator[str]:
        size = 0
        while taken := (self._again.popleft() if self._again else next(self._lines, None)):
            self._taken.append(taken)
            if taken[1] is None or (size := size + len(taken[1])) > MOST_RECORD_BYTES:
                raise csv.Error
            yield taken[1]

    def _loosely(self, line: str | None) -> list[str] | str:
        """Programs that never quote write a title such as `"Merdeka" di layar lebar` as it is."""
        if line is None:
            return TOO_LONG
        cells = line.rstrip("\n").split(self._heading.delimiter)
        if len(cells) == len(self._heading.names) and not any(cell.count('"') % 2 for cell in cells):
            return [re.sub(r'^\s*"([^"]*)"\s*$', r"\1", cell) for cell in cells]
        return 'a quote is out of place or not closed; write one inside a quoted cell as ""'
