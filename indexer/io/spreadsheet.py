"""CSV that a spreadsheet opens correctly, and in which text never becomes a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from indexer.io.printing import without_controls

LONGEST_CELL = 32_767  # Excel's limit, in UTF-16 units; it spills the rest into cells of their own
_CHUNK_CHARACTERS = 2**16

# A spreadsheet that expects another delimiter also starts cells inside the text. The test there is narrower, so
# that "Rp5.000,-" and "- item" stay as they are. Apostrophes that were already there get one more, so it can be undone.
_RISKS = (
    (r"\A", r"""(?:'*[\t\r\n]|[\s']*[=+\-@＝＋－＠])"""),
    (r"(?<=[,;\t\r\n])", r"""'*"*(?:=|[+\-@][\w(])"""),
)
_UNGUARDED = re.compile("|".join(f"{place}(?={risk})" for place, risk in _RISKS))
_GUARDED = re.compile("|".join(f"{place}'(?={risk})" for place, risk in _RISKS))


def escape_cell(text: str) -> str:
    """Puts an apostrophe before whatever could be read as a formula."""
    return _UNGUARDED.sub("'", text)


def unescape_cell(text: str) -> str:
    """The exact reverse of `escape_cell`."""
    return _GUARDED.sub("", text)


def csv_chunks(
    headings: Sequence[str], rows: Iterable[Iterable[object]], *, delimiter: str = ",", cut: bool = True
) -> Iterator[bytes]:
    """UTF-8 with the mark that Excel needs to know it.

    Where the delimiter is ";", as Indonesian Excel expects, numbers get a decimal comma. `cut=False` keeps text
    that is too long for one cell.
    """
    yield codecs.BOM_UTF8
    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter)
    for row in chain([headings], rows):
        writer.writerow([_cell(value, delimiter, cut) for value in row])
        if buffer.tell() >= _CHUNK_CHARACTERS:
            yield _drain(buffer)
    yield _drain(buffer)


def _cell(value: object, delimiter: str, cut: bool) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).replace(".", ",") if delimiter == ";" else str(value)
    text = escape_cell(without_controls(str(value)))
    return cut_to_a_cell(text) if cut else text


def cut_to_a_cell(text: str) -> str:
    if len(units := text.encode("utf-16-le", "replace")) > 2 * LONGEST_CELL:
        return units[: 2 * (LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    return text


def _drain(buffer: io.StringIO) -> bytes:
    chunk = buffer.getvalue().encode("utf-8", "replace")
    buffer.seek(0)
    buffer.truncate()
    return chunk
