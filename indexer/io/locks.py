"""Locks in a model's folder. SQLite's file lock works on every system and dies with its process."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from indexer.errors import IndexerError

BUILDING = "build.lock"
ENCODING = "encoding.lock"
FOLLOWING = "following.lock"  # held by the process that keeps the model up to date during a crawl


@contextmanager
def holding(path: Path, on_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    try:
        connection = sqlite3.connect(path, timeout=0.2, isolation_level=None)
    except sqlite3.Error as error:
        raise IndexerError(
            f"Cannot write to {path.parent}. Check its permissions, or give another --data DIR."
        ) from error
    with closing(connection):
        if not _take(connection, path):
            on_waiting()
            while not _take(connection, path):
                pass
        yield


def _take(connection: sqlite3.Connection, path: Path) -> bool:
    try:
        connection.execute("PRAGMA journal_mode = OFF")  # or the lock would need room on the disk
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            return False
        raise IndexerError(
            f"Cannot lock {path} ({error}). Check that its folder is writable, or delete that file."
        ) from error
    return True


def is_followed(root: Path) -> bool:
    return is_held(root / FOLLOWING)


def is_held(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", timeout=0, uri=True)) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False
