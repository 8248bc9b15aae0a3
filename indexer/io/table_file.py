"""Reads small text files, and the tables in them as spreadsheets save them."""

import gzip
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.decoding import decode_text
from indexer.io.tables import ROWS_ABOVE_A_HEADING, Cells, OpenQuote, readings, split_rows

GZIP_MARK = b"\x1f\x8b"

Row = tuple[int, dict[str, str]]  # the line's number, and its cells by column


def read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
        data = gzip.decompress(data) if data.startswith(GZIP_MARK) else data
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise IndexerError(f"Cannot read {path} ({cause}). Check the path and the file.") from error
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise IndexerError(f"{path} is a workbook or an archive. Save the sheet as CSV.")
    # Files that were joined carry a byte order mark in the middle, and DOS ended a file with Ctrl-Z.
    return decode_text(data).replace("\ufeff", "").rstrip("\x1a")


def file_rows(path: Path, text: str, delimiter: str) -> list[Cells]:
    try:
        return list(split_rows(text, delimiter))
    except OpenQuote as error:
        raise IndexerError(f"{path}, line {error.line}: {error}.") from error


def headed_rows(path: Path, text: str, names: Mapping[str, str], needed: list[set[str]]) -> list[Row] | None:
    """The rows under the first heading that has one of the `needed` sets of columns; None without such a heading.

    `names` gives for each column a pattern of its headings, which are compared as lower-case letters alone.
    Any other column goes by its own heading, in backticks.
    """
    for delimiter, rows in readings(text).items():
        for heading_line, heading in rows[:ROWS_ABOVE_A_HEADING]:
            columns: dict[str, int] = {}
            for place, cell in enumerate(heading):
                word = re.sub(r"\(.*\)|[\W_]", "", cell.lower())
                for name in [name for name, pattern in names.items() if re.fullmatch(pattern, word)] or [f"`{cell}`"]:
                    columns.setdefault(name, place)
            if any(some <= columns.keys() for some in needed):
                return [
                    (line, {name: "".join(cells[place : place + 1]) for name, place in columns.items()})
                    for line, cells in file_rows(path, text, delimiter)
                    if line > heading_line and cells != heading
                ]
    return None
