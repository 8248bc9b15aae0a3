"""Reads a collection through the SQL views that the crawler's store publishes."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from indexer.errors import IndexerError
from indexer.location import DATABASE_NAME

if TYPE_CHECKING:
    from indexer.model.arrays import Array

SCHEMA_VERSION = 1


class Article(NamedTuple):
    id: int
    url: str
    site: str
    title: str
    text: str
    language: str | None
    published: str | None
    expires: str | None
    author: str | None
    organisation: str | None
    place: str | None
    change: int
    also_at: list[str]


class Snapshot:
    """The views at one moment, however much a crawl writes meanwhile."""

    def __init__(self, connection: sqlite3.Connection, path: Path) -> None:
        self._connection = connection
        version = connection.execute("SELECT schema_version FROM index_state").fetchone()
        if version is None:
            raise sqlite3.DatabaseError("index_state is empty")
        if version[0] > SCHEMA_VERSION:
            raise IndexerError(f"{path} was written by a newer release. Upgrade SmartSpider to index it.")
        self.collection, self.changes = connection.execute("SELECT collection, changes FROM index_state").fetchone()

    def articles(self) -> Iterator[Article]:
        """The kept articles in order of id."""
        copies = self._connection.execute("SELECT article_id, url FROM index_copies ORDER BY article_id, url")
        copy = next(copies, None)
        for row in self._connection.execute(
            "SELECT id, url, coalesce(site, ''), coalesce(title, ''), coalesce(text, ''), language, published, expires,"
            " author, organisation, place, coalesce(change, 0) FROM index_articles ORDER BY id"
        ):
            also_at = []
            while copy is not None and copy[0] <= row[0]:
                if copy[0] == row[0]:
                    also_at.append(copy[1])
                copy = next(copies, None)
            yield Article._make((*row, also_at))

    def links(self) -> Iterator["Array"]:
        """Rows of source and target, some at a time."""
        import numpy as np

        rows = self._connection.execute("SELECT source_id, target_id FROM index_links WHERE source_id != target_id")
        while some := rows.fetchmany(100_000):
            yield np.array(some, np.int32)

    def anchors(self) -> Iterator[tuple[int, str]]:
        return self._connection.execute(
            "SELECT DISTINCT target_id, anchor FROM index_links WHERE source_id != target_id AND anchor != ''"
            " ORDER BY target_id, anchor"
        )

    def synonym_groups(self) -> list[list[str]]:
        rows = self._connection.execute("SELECT group_id, term FROM index_synonyms ORDER BY group_id")
        return [[term for _, term in group] for _, group in groupby(rows, lambda row: row[0])]


def read_state(path: Path) -> tuple[str, int] | None:
    """A collection's id and change count; None where there is none that can be read at once."""
    if not os.path.isfile(path):  # noqa: PTH113 - it answers False for a folder that cannot be read
        return None
    try:
        with closing(sqlite3.connect(path, timeout=0.2)) as connection:
            state: tuple[str, int] | None = connection.execute("SELECT collection, changes FROM index_state").fetchone()
            return state
    except sqlite3.Error:
        return None


def find_database(data: Path) -> Path:
    path = data / DATABASE_NAME
    if not path.is_file():
        raise IndexerError(f"There is no collection in {data}. Run `smartspider crawl URL` first, or give --data DIR.")
    return path


@contextmanager
def open_snapshot(path: Path) -> Iterator[Snapshot]:
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as connection:
            connection.execute("PRAGMA query_only = ON")
            connection.execute("BEGIN")
            yield Snapshot(connection, path)
    except sqlite3.Error as error:
        raise IndexerError(
            f"Cannot read {path} as a SmartSpider collection ({error}). "
            "Check --data; if the file is damaged, restore it or crawl into a new folder."
        ) from error
