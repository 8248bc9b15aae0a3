"""Whole articles in a table whose cells are too small for some of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from smartspider.exchange.spreadsheet import LONGEST_CELL, csv_chunks, escape_cell
from smartspider.store.records import FIELDS

_PIECE = 32_000


def write_csv(records: Callable[[], Iterable[dict[str, Any]]], output: IO[bytes], delimiter: str) -> None:
    """A long text goes on in text_continued_1 and so on. A first pass over the records counts those columns."""
    more = dict.fromkeys(FIELDS, 0)
    for record in records():
        for name, value in record.items():
            more[name] = max(more[name], len(_pieces(value)) - 1)
    headings = [*FIELDS, *(f"{name}_continued_{n}" for name in FIELDS for n in range(1, more[name] + 1))]
    output.writelines(
        csv_chunks(headings, (_row(record, more) for record in records()), delimiter=delimiter, cut=False)
    )


def _row(record: dict[str, Any], more: dict[str, int]) -> Iterator[Any]:
    cells = {name: _pieces(record[name]) for name in FIELDS}
    for name, pieces in cells.items():
        if len(pieces) > more[name] + 1:  # a crawl stored it after the first pass
            pieces[more[name] :] = ["".join(pieces[more[name] :])]
        yield pieces[0]
    for name, pieces in cells.items():
        yield from (*pieces[1:], *[None] * (more[name] + 1 - len(pieces)))


def _pieces(value: Any) -> list[Any]:
    if not isinstance(value, str) or len(value) < LONGEST_CELL // 3:
        return [value]
    pieces, start = [], 0
    while start < len(value):
        size = _PIECE
        while len(escape_cell(value[start : start + size]).encode("utf-16-le")) > 2 * LONGEST_CELL:
            size //= 2
        pieces.append(value[start : start + size])
        start += size
    return pieces
