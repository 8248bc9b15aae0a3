"""The one watcher of a collection: its schedule, and on a server its lock."""

from contextlib import suppress
from typing import Any

from sqlalchemy import Connection, Row, delete, insert, select, text

from indexer.io.postgres import Server, ServerProblem
from smartspider.base.errors import UserError
from smartspider.store.schema import watcher

_LOCK = int.from_bytes(b"spwt")


def note_schedule(connection: Connection, every: float, next_round: float) -> None:
    connection.execute(delete(watcher))
    connection.execute(insert(watcher).values(every=every, next_round=next_round))


def schedule(connection: Connection) -> Row[Any] | None:
    return connection.execute(select(watcher)).first()


def is_locked_on_server(connection: Connection) -> bool:
    held = text(
        "SELECT 1 FROM pg_locks JOIN pg_database ON pg_database.oid = database"
        f" WHERE locktype = 'advisory' AND classid = 0 AND objid = {_LOCK} AND datname = current_database()"
    )
    return connection.dialect.name != "sqlite" and connection.execute(held).first() is not None


class ServerLock:
    """Held by a connection of its own, so it ends with its process. Without a server it is always to be had."""

    def __init__(self, url: str | None) -> None:
        self._server = Server.chosen(url)
        self._connection: Any = None

    def take(self) -> bool:
        """Takes it, or takes it again if the server has restarted. Raises UserError if the server does not answer."""
        if not self._server:
            return True
        if self._connection:
            with suppress(Exception):
                return self._try()
            self.close()
        try:
            self._connection = self._server.connect()
            self._connection.autocommit = True
            # So that the server notices within minutes a machine that was switched off.
            self._connection.run("SET tcp_keepalives_idle = 60; SET tcp_keepalives_interval = 10")
            return self._try()
        except Exception as error:
            line = str(error) if isinstance(error, ServerProblem) else self._server.explain(error)
            raise UserError(line or f"{self._server} does not answer: {error}") from None

    def close(self) -> None:
        if self._connection:
            with suppress(Exception):
                self._connection.close()
        self._connection = None

    def _try(self) -> bool:
        return bool(self._connection.run(f"SELECT pg_try_advisory_lock({_LOCK})")[0][0])
