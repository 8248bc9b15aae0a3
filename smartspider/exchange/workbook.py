"""An Excel workbook, in which dates are dates and text is never a formula, a link or a number."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from indexer.io.printing import without_controls
from indexer.io.spreadsheet import cut_to_a_cell
from smartspider.base.errors import UserError

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MOST_ROWS = 1_048_576  # Excel's limit for a sheet, headings included
_DATES = ("published", "published_day", "expires", "fetched_at", "first_seen")
_EARLIEST = datetime(1900, 3, 1)  # Excel has no dates before 1900, and takes that for a leap year.
_WIDTHS = dict.fromkeys(_DATES, 19) | dict.fromkeys(("url", "title", "text", "snippet"), 50)


def xlsx_chunks(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """Rows wait on disk, not in memory. A text that is too long for a cell is cut, and ends in an ellipsis."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "book.xlsx")
            with Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as book:
                _fill(book, headings, rows)
            with path.open("rb") as file:
                yield from iter(partial(file.read, 2**18), b"")
    except (OSError, FileCreateError) as error:
        raise UserError(f"cannot make the workbook ({error}); set TMPDIR to a folder with more room") from None


def _fill(book: Any, headings: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    day, time = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
    sheet, place = _new_sheet(book, headings), 0
    for row in rows:
        if (place := place + 1) == MOST_ROWS:
            sheet, place = _new_sheet(book, headings), 1
        for column, (name, value) in enumerate(zip(headings, row, strict=True)):
            if isinstance(value, int | float):
                sheet.write(place, column, value)
            elif name in _DATES and (moment := _moment(str(value))):
                sheet.write_datetime(place, column, moment, time if ":" in str(value) else day)
            elif value:
                sheet.write_string(place, column, cut_to_a_cell(without_controls(str(value))))
        sheet.autofilter(0, 0, place, len(headings) - 1)


def _new_sheet(book: Any, headings: Sequence[str]) -> Any:
    count = len(book.worksheets())
    sheet = book.add_worksheet(f"Articles {count + 1}" if count else "Articles")
    for column, name in enumerate(headings):
        sheet.set_column(column, column, _WIDTHS.get(name, 14))
    sheet.write_row(0, 0, headings, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _moment(text: str) -> datetime | None:
    """A cell has no time zone, so it gets the time as it was written, and an article keeps its own day."""
    with suppress(ValueError):
        if (moment := datetime.fromisoformat(text).replace(tzinfo=None)) >= _EARLIEST:
            return moment
    return None
