"""Opening a collection's database, and its two kinds of transaction."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

from sqlalchemy import Connection, inspect, text
from sqlalchemy.exc import DBAPIError

from indexer.io.damage import DamagedDatabaseError
from indexer.io.postgres import Server, ServerProblem
from smartspider.base import console
from smartspider.base.errors import DamageError, UserError
from smartspider.store.postgres import PostgreSQL
from smartspider.store.schema import REVISION
from smartspider.store.sqlite import FILE_NAME, SQLite

__all__ = ["FILE_NAME", "Database", "Outage"]

T = TypeVar("T")

OUTAGE_SECONDS = 900
_RETRY_SECONDS = 0.5


class Outage(UserError):
    """The server went away. What the transaction did is lost, unless that happened as it was committed."""


class Database:
    def __init__(self, backend: SQLite | PostgreSQL) -> None:
        self.name = backend.name
        self.is_server = isinstance(backend, PostgreSQL)
        self.keep_waiting: Callable[[], bool] = lambda: True  # asked now and then during an outage
        self._backend = backend
        self._has_answered = False

    @classmethod
    def open(cls, folder: Path, *, create: bool = False, url: str | None = None) -> Self:
        """Opens a collection and brings its schema up to date.

        It is on the server that `url` names, by default $SMARTSPIDER_DATABASE, and in `folder` if that is empty.
        """
        return cls._opened(
            lambda: PostgreSQL(server, create) if (server := Server.chosen(url)) else SQLite(folder, create)
        )

    @classmethod
    def open_to_read(cls, folder: Path) -> Self:
        """Never writes to it. One of an older release is read from an upgraded copy."""
        return cls._opened(lambda: SQLite(folder, create=False, read_only=True))

    @classmethod
    def _opened(cls, backend: Callable[[], SQLite | PostgreSQL]) -> Self:
        try:
            database = cls(backend())
        except ServerProblem as problem:
            raise UserError(str(problem)) from None
        except DamagedDatabaseError as damage:
            raise DamageError(str(damage)) from None
        try:
            database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    @staticmethod
    def is_named(folder: Path, url: str | None = None) -> bool:
        """Whether `open` has a file or a server to try."""
        try:
            return bool(Server.chosen(url)) or (folder / FILE_NAME).is_file()
        except ServerProblem:
            return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._backend.engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent snapshot, which holds up no writer."""
        with self._plain_errors(), self._begin(writing=False) as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction, alone among all writers of all processes and machines."""
        with self._plain_errors(), self._begin(writing=True) as connection:
            yield connection
            connection.commit()

    def transact(self, work: Callable[[Connection], T]) -> T:
        """As `write`, but an outage makes it start again, so `work` must be safe to repeat."""
        while True:
            begun = False
            try:
                with self.write() as connection:
                    begun = True
                    return work(connection)
            except Outage:
                if not begun or not self.keep_waiting():
                    raise

    def check_every_page(self) -> None:
        """For work that reads it all anyway. Opening checks only that no page is missing."""
        with self._plain_errors():
            self._backend.check_every_page()

    def erase_free_space(self) -> None:
        """Rewrites the tables, so that deleted text cannot be read from unused pages."""
        with self._plain_errors():
            self._backend.erase_free_space()

    def _begin(self, writing: bool) -> Connection:
        """Waits for a server that has answered before."""
        started, has_said = time.monotonic(), False
        while True:
            try:
                with self._plain_errors():
                    return self._connect(writing)
            except Outage:
                waited = time.monotonic() - started
                if not self._has_answered or waited > OUTAGE_SECONDS or not self.keep_waiting():
                    raise
            self._backend.engine.dispose()
            if waited > _RETRY_SECONDS and not has_said:
                console.say(f"{self.name} does not answer; waiting up to {OUTAGE_SECONDS // 60} minutes for it.")
                has_said = True
            time.sleep(_RETRY_SECONDS)

    def _connect(self, writing: bool) -> Connection:
        connection = self._backend.engine.connect()
        try:
            self._backend.begin(connection, writing)
        except BaseException:
            connection.invalidate()
            connection.close()
            raise
        self._has_answered = True
        return connection

    def _migrate(self) -> None:
        with self.read() as connection:
            revision = self._revision(connection)
        if revision == REVISION:
            return
        # Alembic is slow to import, and nearly every open finds nothing to do.
        from smartspider.store.migrations import upgrade

        with self._plain_errors():
            if revision and isinstance(self._backend, SQLite) and self._backend.is_read_only:
                return self._backend.read_from_copy(upgrade)
            self._backend.prepare(is_empty=revision is None)
        with self.write() as connection:
            upgrade(connection)

    def _revision(self, connection: Connection) -> str | None:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        if "alembic_version" not in tables or "collection" not in tables:
            raise UserError(f"{self.name} is some other program's database; {self._backend.elsewhere}")
        revision = str(connection.scalar(text("SELECT version_num FROM alembic_version")))
        if not revision.isdigit() or int(revision) > int(REVISION):
            raise UserError(f"{self.name} was written by a newer SmartSpider (schema {revision}); upgrade to open it")
        return revision

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except ServerProblem as problem:
            raise UserError(str(problem)) from None
        except DamagedDatabaseError as damage:
            raise DamageError(str(damage)) from None
        except Exception as error:
            cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
            if line := self._backend.damage(cause):
                raise DamageError(line) from None
            if line := self._backend.explain(cause):
                raise (Outage if self._backend.is_outage(cause) else UserError)(line) from None
            raise
