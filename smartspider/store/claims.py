"""The runs, and which may fetch from which site. One holds it at a time, so its pace holds across all workers."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, case, insert, select, update

from smartspider.store import sites as site_rows
from smartspider.store.schema import runs, sites, urls
from smartspider.store.statements import EACH, clock, in_chunks, rows_for
from smartspider.visits.outcomes import Ending


class Standing(NamedTuple):
    holder: int | None
    pause: float  # seconds until it may be asked


def look_up(connection: Connection, names: Sequence[str]) -> dict[str, Standing]:
    pause = (sites.c.paused_until - clock(connection)).label("pause")
    query = select(sites.c.name, sites.c.holder, pause).where(sites.c.name.in_(EACH))
    found = {row.name: Standing(row.holder, row.pause) for row in rows_for(connection, query, names)}
    return dict.fromkeys(names, Standing(None, 0.0)) | found


def take(connection: Connection, run: int, names: Sequence[str]) -> None:
    site_rows.register(connection, names)
    for chunk in in_chunks(names):
        connection.execute(update(sites).where(sites.c.name.in_(chunk)).values(holder=run))


def note_gaps(connection: Connection, gaps: Mapping[str, float]) -> None:
    """For whoever takes over, should the holder die."""
    for site, gap in gaps.items():
        connection.execute(update(sites).where(sites.c.name == site).values(gap=gap))


def give_up(connection: Connection, run: int, site: str, wait: float) -> None:
    _pass_on(connection, (sites.c.name == site) & (sites.c.holder == run), wait)


def held(connection: Connection) -> Sequence[Any]:
    return connection.execute(select(sites).where(sites.c.holder.is_not(None))).all()


def _pass_on(connection: Connection, which: ColumnElement[bool], wait: ColumnElement[float] | float) -> None:
    free_at = clock(connection) + wait
    later = case((sites.c.paused_until > free_at, sites.c.paused_until), else_=free_at)
    connection.execute(update(sites).where(which).values(holder=sites.c.heir, heir=None, paused_until=later))


def add_run(connection: Connection, **process: object) -> int:
    now = clock(connection)
    statement = insert(runs).values(**process, started=now, heartbeat=now)
    return int(connection.execute(statement.returning(runs.c.id)).scalar_one())


def end_run(connection: Connection, run: int, ending: Ending, keep_gaps: bool) -> None:
    connection.execute(update(sites).where(sites.c.holder.is_not(None), sites.c.heir == run).values(heir=None))
    _pass_on(connection, sites.c.holder == run, sites.c.gap if keep_gaps else 0.0)
    connection.execute(update(urls).where(urls.c.lease == run).values(lease=None))
    beat(connection, run, ending)


def unended_runs(connection: Connection, also: int | None = None) -> dict[int, Row[Any]]:
    """Each has `silence`: the seconds since its heartbeat."""
    query = select(runs, (clock(connection) - runs.c.heartbeat).label("silence"))
    return {row.id: row for row in connection.execute(query.where(runs.c.ending.is_(None) | (runs.c.id == also)))}


def beat(connection: Connection, run: int, ending: Ending | None = None) -> None:
    connection.execute(update(runs).where(runs.c.id == run).values(ending=ending, heartbeat=clock(connection)))


def count_commit(connection: Connection, run: int, number: int) -> bool:
    """False if the transaction with this number has been committed already."""
    counting = update(runs).where(runs.c.id == run, runs.c.commits != number).values(commits=number)
    return connection.execute(counting).rowcount == 1
