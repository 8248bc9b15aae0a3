"""Copies a whole collection from one database to another."""

from collections.abc import Callable

from sqlalchemy import Connection, Table, delete, func, select, text

from smartspider.base.errors import UserError
from smartspider.store import claims
from smartspider.store.database import Database
from smartspider.store.schema import collection, metadata, options, runs, urls
from smartspider.store.statements import insert_rows
from smartspider.visits.outcomes import Ending

_ROWS_AT_ONCE = 1000


def copy_collection(source: Database, target: Database, report: Callable[[str, int], None]) -> None:
    """From one snapshot, in one transaction: the target gets all of it or nothing. The source is not changed."""
    with source.read() as reading, target.write() as writing:
        if any(writing.execute(select(table).limit(1)).first() for table in (urls, options)):
            raise UserError(f"{target.name} already holds a collection; copy to an empty database or a new folder")
        writing.execute(delete(collection))
        for table in metadata.tables.values():
            report(table.name, _copy_rows(reading, writing, table))
        # A crawl that is still running writes only to the source.
        for run in claims.unended_runs(writing):
            claims.end_run(writing, run, Ending.LOST, keep_gaps=False)
        if target.is_server:
            _move_sequences_on(writing)
            writing.execute(text(f"ANALYZE {', '.join(metadata.tables)}"))


def _copy_rows(reading: Connection, writing: Connection, table: Table) -> int:
    query = select(table).order_by(*table.primary_key).execution_options(yield_per=_ROWS_AT_ONCE)
    copied = 0
    for rows in reading.execute(query).partitions():
        insert_rows(writing, table, ", ".join(table.c.keys()), [tuple(row) for row in rows])
        copied += len(rows)
    return copied


def _move_sequences_on(connection: Connection) -> None:
    """SQLite numbers new rows after the highest id by itself."""
    for table in (urls, runs):
        sequence = func.pg_get_serial_sequence(table.name, "id")
        connection.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.id), 0) + 1, False)))
