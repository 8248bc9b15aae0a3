"""Reads small text files, and the tables in them as spreadsheets save them."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.decoding import decode_text

GZIP_MARK = b"\x1f\x8b"
DELIMITERS = "\t,;|"
_ROWS_ABOVE_A_HEADING = 20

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


def split_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither empty nor comments, each with its line's number."""
    # In tab-separated files from programs a quote is text: "rumah sakit" jakarta.
    is_plain = delimiter == "\t" and not _is_well_quoted(text)
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
    )
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not cells[0].startswith("# "):
                yield reader.line_num, cells
    except csv.Error as error:
        raise IndexerError(f"{path}, line {reader.line_num}: {error}. Look for a quote that is not closed.") from error


def headed_rows(path: Path, text: str, names: Mapping[str, str], needed: list[set[str]]) -> list[Row] | None:
    """The rows under the first heading that has one of the `needed` sets of columns; None without such a heading.

    `names` gives for each column a pattern of its headings, which are compared as lower-case letters alone.
    Any other column goes by its own heading, in backticks.
    """
    for delimiter in DELIMITERS:
        rows = split_rows(path, text, delimiter)
        for _, heading in islice(rows, _ROWS_ABOVE_A_HEADING):
            columns: dict[str, int] = {}
            for place, cell in enumerate(heading):
                word = re.sub(r"\(.*\)|[\W_]", "", cell.lower())
                for name in [name for name, pattern in names.items() if re.fullmatch(pattern, word)] or [f"`{cell}`"]:
                    columns.setdefault(name, place)
            if any(some <= columns.keys() for some in needed):
                return [
                    (line, {name: "".join(cells[place : place + 1]) for name, place in columns.items()})
                    for line, cells in rows
                    if cells != heading
                ]
    return None


def _is_well_quoted(text: str) -> bool:
    try:
        return all(True for _ in csv.reader(io.StringIO(text), delimiter="\t", strict=True))
    except csv.Error:
        return False
