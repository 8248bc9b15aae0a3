"""Opening a collection's database, and its two kinds of transaction."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from smartspider.errors import UserError
from smartspider.store.schema import REVISION

FILE_NAME = "crawl.sqlite"
BUSY_SECONDS = 300
OLDEST_SQLITE = (3, 35)  # for RETURNING

_REMEDIES = {
    "SQLITE_FULL": "the disk is full; free some space and run the same command again",
    "SQLITE_IOERR": "it could not be written (is the disk full?); mend that and run the same command again",
    "SQLITE_READONLY": "it is read-only; check its permissions or choose another folder with --data",
    "SQLITE_CANTOPEN": "it cannot be opened; check the folder's permissions or choose another with --data",
    "SQLITE_NOTADB": "it is not a SQLite database; move it away or choose another folder with --data",
    "SQLITE_CORRUPT": "it is damaged; restore it from a backup",
    "SQLITE_BUSY": "another program keeps it locked; close that program and run the same command again",
}


class Database:
    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self._engine = create_engine(_url(path), connect_args={"timeout": BUSY_SECONDS})
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        self._writing = self._engine.execution_options(writing=True)

    @classmethod
    def open(cls, folder: Path, *, create: bool = False) -> Self:
        """Opens the collection in `folder` and brings its schema up to date."""
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise UserError(f"this Python has SQLite {sqlite3.sqlite_version}; install one with 3.35 or newer")
        try:
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            elif not (folder / FILE_NAME).is_file():
                raise UserError(
                    f"no collection in {folder}; run `smartspider crawl SEED` first, or name it with --data"
                )
        except OSError as error:
            problem = "it is a file" if folder.is_file() else error.strerror
            raise UserError(f"cannot use the folder {folder}: {problem}; choose another with --data") from None
        database = cls(folder / FILE_NAME)
        try:
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot, which holds up no writer."""
        with self._plain_errors(), self._engine.begin() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, alone among all writers of all processes."""
        with self._plain_errors(), self._writing.begin() as connection:
            yield connection

    def erase_free_space(self) -> None:
        """Rewrites the file, so that deleted text cannot be read from unused pages or the log."""
        self._outside_transaction("VACUUM")
        self._outside_transaction("PRAGMA wal_checkpoint(TRUNCATE)")

    def _migrate(self) -> None:
        with self.read() as connection:
            revision = self._revision(connection)
        if revision != REVISION:
            # Alembic is slow to import, and nearly every open finds nothing to do.
            from smartspider.store.migrations import upgrade

            self._outside_transaction("PRAGMA journal_mode = WAL")
            with self.write() as connection:
                upgrade(connection)

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        if "alembic_version" not in tables or "collection" not in tables:
            raise UserError(f"{self.name} is some other program's database; choose another folder with --data")
        revision = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not revision.isdigit() or int(revision) > int(REVISION):
            raise UserError(f"{self.name} was written by a newer SmartSpider (schema {revision}); upgrade to open it")
        return revision

    def _outside_transaction(self, statement: str) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        with self._plain_errors(), self._engine.connect() as connection:
            while True:
                try:
                    connection.connection.cursor().execute(statement)
                    return
                except sqlite3.OperationalError as error:
                    # A change of journal mode does not wait for the busy timeout.
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except (DBAPIError, sqlite3.DatabaseError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            code = "_".join(getattr(cause, "sqlite_errorname", "").split("_")[:2])
            if code not in _REMEDIES:
                raise
            raise UserError(f"cannot use {self.name}: {_REMEDIES[code]}") from error


def _url(path: Path) -> URL:
    """A reader of a WAL database makes files beside it. Where it cannot, and nobody is writing, it needs none."""
    if path.exists() and not os.access(path.parent, os.W_OK) and not path.with_name(path.name + "-wal").exists():
        return URL.create("sqlite", database=path.absolute().as_uri(), query={"uri": "true", "immutable": "1"})
    return URL.create("sqlite", database=str(path))


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes too late to keep other writers out
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -32000")
    connection.execute("PRAGMA wal_autocheckpoint = 8000")


def _begin(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writing") else "BEGIN")
