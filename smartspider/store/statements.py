"""The few places where SQL has to bend to the database."""

import re
import time
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, Float, Table, literal, literal_column

T = TypeVar("T")

_MOST_PARAMETERS = 5000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def in_chunks(values: Sequence[T], size: int = _MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def clock(connection: Connection) -> ColumnElement[float]:
    """Seconds since 1970. On a server it is the server's clock, as the workers' own may differ."""
    if connection.dialect.name == "sqlite":
        return literal(time.time())
    return literal_column("date_part('epoch', clock_timestamp())", Float)


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which a database refuses or cuts text at."""
    return _UNSTORABLE.sub(" ", text)


def insert_rows(connection: Connection, table: Table, columns: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Inserts the rows that are not there yet.

    Many rows go in one statement: the driver gives up the interpreter lock for each statement, and a busy
    crawler is slow to give it back.
    """
    if not rows:
        return
    mark = "?" if connection.dialect.paramstyle == "qmark" else "%s"
    one_row = f"({','.join([mark] * len(rows[0]))})"
    for chunk in in_chunks(rows, _MOST_PARAMETERS // len(rows[0])):
        statement = f"INSERT INTO {table.name} ({columns}) VALUES {','.join([one_row] * len(chunk))}"
        connection.exec_driver_sql(statement + " ON CONFLICT DO NOTHING", tuple(v for row in chunk for v in row))
