"""The few places where SQL has to bend to the database."""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeVar

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    Connection,
    Executable,
    Float,
    Row,
    Table,
    bindparam,
    literal,
    literal_column,
)

T = TypeVar("T")

EACH: BindParameter[Any] = bindparam("each", expanding=True)
_MOST_PARAMETERS = 5000
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def in_chunks(values: Sequence[T], size: int = _MOST_PARAMETERS) -> Iterator[Sequence[T]]:
    return (values[start : start + size] for start in range(0, len(values), size))


def rows_for(connection: Connection, statement: Executable, values: Sequence[Any]) -> list[Row[Any]]:
    """For a statement that holds `in_(EACH)`, with any number of values."""
    return [row for chunk in in_chunks(values) for row in connection.execute(statement, {"each": chunk}).all()]


def clock(connection: Connection) -> ColumnElement[float]:
    """Seconds since 1970. On a server it is the server's clock, as the workers' own may differ."""
    if connection.dialect.name == "sqlite":
        return literal(time.time())
    return literal_column("date_part('epoch', clock_timestamp())", Float)


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which a database refuses or cuts text at."""
    return _UNSTORABLE.sub(" ", text)


def marks(connection: Connection, count: int) -> str:
    """The driver's own placeholders, in brackets."""
    return f"({','.join(['?' if connection.dialect.paramstyle == 'qmark' else '%s'] * count)})"


def with_values(connection: Connection, statement: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Puts many rows in place of {}.

    The driver gives up the interpreter lock for each statement, and a busy crawler is slow to give it back.
    """
    for chunk in in_chunks(rows, _MOST_PARAMETERS // len(rows[0])) if rows else ():
        values = ",".join([marks(connection, len(chunk[0]))] * len(chunk))
        connection.exec_driver_sql(statement.format(values), tuple(chain.from_iterable(chunk)))


def insert_rows(connection: Connection, table: Table, columns: str, rows: Sequence[tuple[Any, ...]]) -> None:
    """Inserts the rows that are not there yet."""
    with_values(connection, f"INSERT INTO {table.name} ({columns}) VALUES {{}} ON CONFLICT DO NOTHING", rows)
