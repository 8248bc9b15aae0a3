"""Reading a table of any size as spreadsheets and programs save it, and carrying on after a bad row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import count, takewhile
from typing import NamedTuple

from indexer.io.spreadsheet import unescape_cell
from indexer.io.tables import ROWS_ABOVE_A_HEADING, readings
from smartspider.exchange.entries import FIELD_OF, KNOWN, MOST_RECORD_BYTES, TOO_LONG, Entry, bare_name
from smartspider.exchange.streams import Text

_LONGEST_HEADING = 10_000
_MAY_BE_EMPTY = (KNOWN | {"extra"}) - {"title", "text"}
_NO_VALUE = frozenset(("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N", "-", "–", "—"))


class Heading(NamedTuple):
    line: int
    delimiter: str
    written: list[str]
    is_spaced: bool  # as in "url, title, text"

    @property
    def names(self) -> list[str]:
        return list(map(bare_name, self.written))

    @property
    def fields(self) -> set[str]:
        return {FIELD_OF.get(name, name) for name in self.names}


def find_heading(text: Text) -> Heading | None:
    """The first row that names a text and an address or id, else the first that names a text, an address or a title."""
    # A program may write its heading as a remark.
    lines = [line.removeprefix("# ") for line in text.first_lines[:ROWS_ABOVE_A_HEADING]]
    lines = ["" if len(line) >= _LONGEST_HEADING or line.lstrip().startswith(("{", "[")) else line for line in lines]
    headings = [
        Heading(number, delimiter, list(cells), f"{delimiter} " in lines[number - 1])
        for delimiter, rows in readings("\n".join(lines)).items()
        for number, cells in rows
        if len(cells) > 1
    ]
    headings.sort(key=lambda heading: heading.line)
    whole = (one for key in ("url", "id") for one in headings if {key, "text"} <= one.fields)
    return next(whole, None) or next((one for one in headings if one.fields & {"url", "text", "title"}), None)


def read_csv(text: Text, heading: Heading) -> Iterator[Entry]:
    if "text" not in heading.fields or not heading.fields & {"url", "id"}:
        missing = '"url" or "id"' if "text" in heading.fields else '"text"'
        yield Entry(f"line {heading.line}", problem=f"the table has no column {missing}; add one or rename one")
        return
    names, keys = heading.names, _keys(heading.written)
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
            yield Entry(place, _record(keys, names, cells))


def _is_named(cell: str, name: str) -> bool:
    """Files that were joined repeat the heading."""
    return len(cell) < 200 and bare_name(cell) == name


def _keys(headings: list[str]) -> list[str]:
    """A column without a heading of its own is told apart by its number."""
    keys: dict[str, None] = {}
    for number, heading in enumerate(map(str.strip, headings), 1):
        keys[heading if heading and heading not in keys else f"{heading or 'column'} ({number})"] = None
    return list(keys)


def _record(keys: list[str], names: list[str], cells: list[str]) -> dict[str, str]:
    record: dict[str, str] = {}
    for key, name, cell in zip(keys, names, cells, strict=False):
        # In a column of the user's own, "NA" or "None" may well be a label.
        is_empty = FIELD_OF.get(name, name) in _MAY_BE_EMPTY and cell.strip() in _NO_VALUE
        if cell.strip() or name or not key.startswith("column ("):
            record[key] = "" if is_empty else unescape_cell(cell)
    # What `export` spread over text, text_continued_1 ...
    if any(name.endswith("continued1") for name in names):
        key_of = {bare_name(key): key for key in reversed(record)}
        for name in [name.removesuffix("continued1") for name in key_of if name.endswith("continued1")]:
            parts = takewhile(key_of.__contains__, (f"{name}continued{number}" for number in count(1)))
            key = key_of.get(name, name)
            record[key] = record.get(key, "") + "".join(record.pop(key_of[part]) for part in parts)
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
