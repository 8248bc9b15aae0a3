"""A collection on a PostgreSQL server."""

import logging

from sqlalchemy import Connection, create_engine

from indexer.io.postgres import Server, driver, is_damage, is_outage
from smartspider.base.errors import UserError
from smartspider.store.schema import metadata

# Any number that no other program uses for an advisory lock in this database.
_WRITE_LOCK = int.from_bytes(b"spider")
# A worker that freezes or is cut off in the middle of a transaction holds up the others for this long at most.
_SILENT_WRITER = "2min"


class PostgreSQL:
    elsewhere = "name an empty database"

    def __init__(self, server: Server, create: bool) -> None:
        driver()
        # It logs a traceback for each connection that it cannot close because the server has gone.
        logging.getLogger("sqlalchemy.pool").setLevel(logging.CRITICAL)
        self.name = str(server)
        self.engine = create_engine("postgresql+pg8000://", creator=server.connect, max_overflow=-1)
        self._server = server
        self._create = create

    def begin(self, connection: Connection, writing: bool) -> None:
        """Writers take turns, as in SQLite: that is what catches two copies that reach two workers at once."""
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;"
            f" SET LOCAL idle_in_transaction_session_timeout = '{_SILENT_WRITER}';"
            f" SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
            if writing
            else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        )

    def prepare(self, is_empty: bool) -> None:
        with self.engine.connect() as connection:
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
            hidden = connection.exec_driver_sql(
                "SELECT schemaname FROM pg_views WHERE viewname = 'index_state'"
            ).scalar()
        if is_empty and not self._create:
            raise UserError(
                f"the collection in {self.name} is in the schema {hidden}, which this user cannot see; use its owner"
                if hidden
                else f"no collection in {self.name}; run `smartspider crawl SEED` first, or check --database"
            )
        if encoding != "UTF8":
            raise UserError(f"{self.name} is in {encoding}; make it with `createdb -E UTF8 -T template0`")

    def erase_free_space(self) -> None:
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            connection.exec_driver_sql(f"VACUUM FULL {', '.join(metadata.tables)}")

    def check_every_page(self) -> None:
        """The server checks each page as it reads it."""

    def damage(self, error: BaseException) -> str | None:
        return self.explain(error) if is_damage(error) else None

    def is_outage(self, error: BaseException) -> bool:
        return is_outage(error)

    def explain(self, error: BaseException) -> str | None:
        return self._server.explain(error)
