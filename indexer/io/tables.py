"""Rows of CSV and its kin, whichever delimiter a spreadsheet chose."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

DELIMITERS = ",;\t|"
ROWS_ABOVE_A_HEADING = 20
_SAMPLE_ROWS = 200
_REMARK = re.compile(r"#+ |sep=.?$")

Cells = tuple[int, list[str]]  # the line on which a row starts, and its cells


class OpenQuote(Exception):
    def __init__(self, line: int) -> None:
        super().__init__("a cell that starts here has no end: close its quotes")
        self.line = line


def split_rows(text: str, delimiter: str) -> Iterator[Cells]:
    """The rows that are neither empty nor remarks. Raises OpenQuote."""
    # In tab-separated files from programs a quote is text: "rumah sakit" jakarta.
    quote = None if delimiter == "\t" and not _is_well_quoted(text) else '"'
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, quotechar=quote)
    line = 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and not _REMARK.match(cells[0]):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise OpenQuote(line) from None


def readings(text: str) -> dict[str, list[Cells]]:
    """The first rows under each delimiter, beginning with the one that divides most of them.

    The caller takes the first that makes sense to it. csv.Sniffer is misled by the commas in prose and addresses.
    """
    found: dict[str, list[Cells]] = {delimiter: [] for delimiter in DELIMITERS}
    for delimiter, rows in found.items():
        with suppress(OpenQuote):
            rows.extend(islice(split_rows(text, delimiter), _SAMPLE_ROWS))
    return dict(sorted(found.items(), key=lambda one: -sum(len(row) > 1 for _, row in one[1][:ROWS_ABOVE_A_HEADING])))


def _is_well_quoted(text: str) -> bool:
    try:
        return all(True for _ in csv.reader(io.StringIO(text), delimiter="\t", strict=True))
    except csv.Error:
        return False
