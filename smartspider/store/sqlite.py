"""A collection in a SQLite file."""

import os
import secrets
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event

from indexer.io.damage import DamagedDatabaseError, check_file, damage_behind, has_model
from smartspider.base import console
from smartspider.base.errors import UserError

FILE_NAME = "crawl.sqlite"
BUSY_SECONDS = 300
OLDEST_SQLITE = (3, 35)  # for RETURNING

_REMEDIES = {
    "SQLITE_FULL": "the disk is full; free some space and run the same command again",
    "SQLITE_IOERR": "it could not be written (is the disk full?); mend that and run the same command again",
    "SQLITE_READONLY": "it is read-only; check its permissions or choose another folder with --data",
    "SQLITE_CANTOPEN": "it cannot be opened; check the folder's permissions or choose another with --data",
    "SQLITE_BUSY": "another program keeps it locked; close that program and run the same command again",
}


class SQLite:
    elsewhere = "choose another folder with --data"

    def __init__(self, folder: Path, create: bool, read_only: bool = False) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise UserError(f"this Python has SQLite {sqlite3.sqlite_version}; install one with 3.35 or newer")
        try:
            if folder.is_file():
                raise UserError(f"cannot use the folder {folder}: it is a file; name the folder that holds {FILE_NAME}")
            if create:
                folder.mkdir(parents=True, exist_ok=True)
            elif not (folder / FILE_NAME).is_file():
                raise _no_collection(folder)
        except OSError as error:
            raise UserError(f"cannot use the folder {folder}: {error.strerror}; choose another with --data") from None
        path = folder / FILE_NAME
        self.name = str(path)
        self._path, self._create = path, create
        if create and not os.path.exists(path):  # noqa: PTH110 - no OSError
            _start_file(path)
        elif create and path.is_file() and not path.stat().st_size and not _shows_use(folder):
            console.say(f"{path} is empty: it was damaged, or never finished. A new collection starts in it.")
        else:
            check_file(path)
        in_closed_folder = path.exists() and not os.access(folder, os.W_OK)
        self.is_read_only = read_only or in_closed_folder or (path.exists() and not os.access(path, os.W_OK))
        # A reader of a WAL database makes files beside it. Where it cannot, and nobody is writing, it needs none.
        has_log = Path(f"{path}-wal").exists()
        # The last connection that may write empties a log into the file, and removes the files beside it.
        self.engine = _engine(path, immutable=in_closed_folder and not has_log, read_only=read_only and has_log)

    def begin(self, connection: Connection, writing: bool) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    def prepare(self, is_empty: bool) -> None:
        if is_empty and not self._create:
            raise _no_collection(self._path.parent)
        self._outside_transaction("PRAGMA journal_mode = WAL")

    def read_from_copy(self, upgrade: Callable[[Connection], None]) -> None:
        """For an older collection that may not be written. The copy is as read-only, and goes when it is closed."""
        folder = TemporaryDirectory(prefix="smartspider-")
        path = Path(folder.name) / FILE_NAME
        self._outside_transaction("VACUUM INTO ?", str(path))
        self.engine.dispose()
        self.engine = _engine(path, immutable=False)
        with self.engine.begin() as connection:
            self.begin(connection, writing=True)
            upgrade(connection)
        self.engine.dispose()
        self.engine = _engine(path, immutable=True)
        event.listen(self.engine, "engine_disposed", lambda _: folder.cleanup())

    def erase_free_space(self) -> None:
        self._outside_transaction("VACUUM")
        self._outside_transaction("PRAGMA wal_checkpoint(TRUNCATE)")

    def check_every_page(self) -> None:
        check_file(self._path, every_page=True)

    def damage(self, error: BaseException) -> str | None:
        cause = damage_behind(error)
        return cause and str(DamagedDatabaseError(self._path, cause))

    def is_outage(self, error: BaseException) -> bool:
        return False

    def explain(self, error: BaseException) -> str | None:
        remedy = _REMEDIES.get("_".join(getattr(error, "sqlite_errorname", "").split("_")[:2]))
        return remedy and f"cannot use {self.name}: {remedy}"

    def _outside_transaction(self, statement: str, *parameters: str) -> None:
        deadline = time.monotonic() + BUSY_SECONDS
        with self.engine.connect() as connection:
            while True:
                try:
                    connection.connection.cursor().execute(statement, parameters)
                    return
                except sqlite3.OperationalError as error:
                    # A change of journal mode does not wait for the busy timeout.
                    if error.sqlite_errorname != "SQLITE_BUSY" or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)


def _no_collection(folder: Path) -> UserError:
    return UserError(f"no collection in {folder}; run `smartspider crawl SEED` first, or name it with --data")


def _shows_use(folder: Path) -> bool:
    return has_model(folder) or (folder / f"{FILE_NAME}-wal").exists()


def _start_file(path: Path) -> None:
    """Makes the file appear with its first page, so that neither a kill nor a second process meets an empty one.

    SQLite makes it itself where there are no hard links, and beside the log of a lost file, which it then discards.
    """
    if Path(f"{path}-wal").exists():
        return
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    with suppress(OSError, sqlite3.Error):
        try:
            with closing(sqlite3.connect(draft)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
            os.link(draft, path)  # which, unlike a rename, leaves another process's file alone
        finally:
            draft.unlink()


def _engine(path: Path, immutable: bool, read_only: bool = False) -> Engine:
    url = URL.create("sqlite", database=str(path))
    if immutable or read_only:
        how = {"immutable": "1"} if immutable else {"mode": "ro"}
        url = url.set(database=path.absolute().as_uri(), query={"uri": "true", **how})
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS})
    event.listen(engine, "connect", _configure)
    return engine


def _configure(connection: sqlite3.Connection, _: Any) -> None:
    connection.isolation_level = None  # the driver's own BEGIN comes too late to keep other writers out
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA cache_size = -32000")
    connection.execute("PRAGMA wal_autocheckpoint = 8000")
