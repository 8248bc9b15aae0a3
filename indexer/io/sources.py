"""Where the views are: in a SQLite file, or on a PostgreSQL server. Either gives the rows of queries."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from indexer.errors import IndexerError
from indexer.io.damage import DamagedDatabaseError, check_file, damage_behind
from indexer.io.location import DATABASE_NAME
from indexer.io.postgres import CONNECT_SECONDS, Server, driver, sqlstate

# Runs a query in one snapshot. Several of its results can be read side by side, and none is held whole.
Rows = Callable[[str], Iterator[Any]]
_ROWS_AT_ONCE = 2000
_NO_SUCH_TABLE = "42P01"


class NoCollectionError(IndexerError):
    """Nothing has been crawled into this database yet."""


class _File:
    byte_order = ""
    text_bytes = "length(CAST(text AS BLOB))"
    has_view = "SELECT 1 FROM sqlite_master WHERE name = '{}'"
    columns = "SELECT name FROM pragma_table_info('{}')"

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._path = path

    @contextmanager
    def open(self, hurry: bool = False, checks_pages: bool = False) -> Iterator[Rows]:
        timeout = 0.2 if hurry else 60
        check_file(self._path, every_page=checks_pages, timeout=timeout)
        try:
            with closing(sqlite3.connect(self.name, timeout=timeout, isolation_level=None)) as connection:
                connection.execute("PRAGMA query_only = ON")
                connection.execute("BEGIN")
                yield connection.execute
        except sqlite3.Error as error:
            if cause := damage_behind(error):
                raise DamagedDatabaseError(self._path, cause) from error
            raise (NoCollectionError if "no such table" in str(error) else IndexerError)(
                f"Cannot read {self.name} as a SmartSpider collection ({error}). Crawl first, or check --data."
            ) from error


class _Server:
    byte_order = 'COLLATE "C"'  # SQLite's order, so that both give the same model
    text_bytes = "octet_length(text)"
    has_view = "SELECT 1 WHERE to_regclass('{}') IS NOT NULL"
    columns = "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass('{}')"

    def __init__(self, server: Server) -> None:
        self.name = str(server)
        self._server = server

    @contextmanager
    def open(self, hurry: bool = False, checks_pages: bool = False) -> Iterator[Rows]:
        names = (f"rows_{number}" for number in count())

        def rows(query: str) -> Iterator[Any]:
            name = next(names)
            connection.run(f"DECLARE {name} NO SCROLL CURSOR FOR {query}")
            while some := connection.run(f"FETCH {_ROWS_AT_ONCE} FROM {name}"):
                yield from some
            connection.run(f"CLOSE {name}")

        try:
            connection = self._server.connect(1.0 if hurry else CONNECT_SECONDS)
            try:
                connection.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                connection.run("SET cursor_tuple_fraction = 1")
                yield rows
            finally:
                with suppress(driver().Error):
                    connection.close()
        except driver().Error as error:
            if sqlstate(error) == _NO_SUCH_TABLE:
                raise NoCollectionError(
                    f"There is no collection in {self.name}. Crawl first, or check --database."
                ) from None
            raise IndexerError(self._server.explain(error) or f"Cannot read {self.name} ({error}).") from None


Source = _File | _Server


def find_source(data: Path, database: str | None = None) -> Source:
    """The server that `database` names, by default $SMARTSPIDER_DATABASE, or else the file in `data`."""
    if server := Server.chosen(database):
        return _Server(server)
    if not os.path.isfile(data / DATABASE_NAME):  # noqa: PTH113 - it answers False for a folder that cannot be read
        raise NoCollectionError(
            f"There is no collection in {data}. Run `smartspider crawl URL` first, or give --data DIR."
        )
    return _File(data / DATABASE_NAME)
