"""The crawls that hold leases."""

from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from smartspider.store import claims
from smartspider.store.schema import runs, urls
from smartspider.store.statements import clock
from smartspider.visits.outcomes import Ending


def add(connection: Connection, **process: object) -> int:
    now = clock(connection)
    statement = insert(runs).values(**process, started=now, heartbeat=now)
    return int(connection.execute(statement.returning(runs.c.id)).scalar_one())


def end(connection: Connection, run: int, ending: Ending, keep_gaps: bool) -> None:
    claims.give_up_all(connection, run, keep_gaps)
    connection.execute(update(urls).where(urls.c.lease == run).values(lease=None))
    beat(connection, run, ending)


def unended(connection: Connection, also: int | None = None) -> dict[int, Row[Any]]:
    """Each has `silence`: the seconds since its heartbeat."""
    query = select(runs, (clock(connection) - runs.c.heartbeat).label("silence"))
    return {row.id: row for row in connection.execute(query.where(runs.c.ending.is_(None) | (runs.c.id == also)))}


def beat(connection: Connection, run: int, ending: Ending | None = None) -> None:
    connection.execute(update(runs).where(runs.c.id == run).values(ending=ending, heartbeat=clock(connection)))


def count_commit(connection: Connection, run: int, number: int) -> bool:
    """False if the transaction with this number has been committed already."""
    counting = update(runs).where(runs.c.id == run, runs.c.commits != number).values(commits=number)
    return connection.execute(counting).rowcount == 1
