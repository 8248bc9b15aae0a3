"""Which run may fetch from which site. One holds it at a time, so its pace holds across all workers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, case, select, update

from smartspider.store import sites as site_rows
from smartspider.store.schema import runs, sites
from smartspider.store.statements import clock, in_chunks


class Standing(NamedTuple):
    holder: int | None
    pause: float  # seconds until it may be asked


class Holdings(NamedTuple):
    own: set[str]
    asked_for: set[str]  # those of `own` that another run waits to be handed
    others: set[str]


def look_up(connection: Connection, names: Sequence[str]) -> dict[str, Standing]:
    query = select(sites.c.name, sites.c.holder, sites.c.paused_until - clock(connection))
    rows = (row for chunk in in_chunks(names) for row in connection.execute(query.where(sites.c.name.in_(chunk))))
    return dict.fromkeys(names, Standing(None, 0.0)) | {name: Standing(holder, pause) for name, holder, pause in rows}


def has_company(connection: Connection, run: int) -> bool:
    """A gap is kept only for a run that works alongside. One that starts later reads robots.txt afresh, at once."""
    return connection.scalar(select(runs.c.id).where(runs.c.ending.is_(None), runs.c.id != run).limit(1)) is not None


def take(connection: Connection, run: int, names: Sequence[str]) -> None:
    site_rows.register(connection, names)
    for chunk in in_chunks(names):
        connection.execute(update(sites).where(sites.c.name.in_(chunk)).values(holder=run))


def note_gaps(connection: Connection, gaps: Mapping[str, float]) -> None:
    """For whoever takes over, should the holder die."""
    for site, gap in gaps.items():
        connection.execute(update(sites).where(sites.c.name == site).values(gap=gap))


def give_up(connection: Connection, run: int, waits: Mapping[str, float]) -> None:
    """Takes the seconds until each site may next be asked."""
    is_shared = bool(waits) and has_company(connection, run)
    for site, wait in waits.items():
        _pass_on(connection, (sites.c.name == site) & (sites.c.holder == run), wait if is_shared else 0.0)


def give_up_all(connection: Connection, run: int, keep_gaps: bool) -> None:
    connection.execute(update(sites).where(sites.c.holder.is_not(None), sites.c.heir == run).values(heir=None))
    _pass_on(connection, sites.c.holder == run, sites.c.gap if keep_gaps else 0.0)


def share_out(connection: Connection, run: int, wanted: Collection[str]) -> Holdings:
    """Asks for sites among `wanted` from any run that has at least two more than this one."""
    rows = connection.execute(
        select(sites.c.name, sites.c.holder, sites.c.heir).where(sites.c.holder.is_not(None))
    ).all()
    load = Counter(row.heir or row.holder for row in rows)
    for name, holder, heir in rows:
        if name in wanted and heir is None and load[holder] >= load[run] + 2:
            connection.execute(update(sites).where(sites.c.name == name).values(heir=run))
            load.update({holder: -1, run: 1})
    return Holdings(
        {row.name for row in rows if row.holder == run},
        {row.name for row in rows if row.holder == run and row.heir},
        {row.name for row in rows if row.holder != run},
    )


def _pass_on(connection: Connection, which: ColumnElement[bool], wait: ColumnElement[float] | float) -> None:
    free_at = clock(connection) + wait
    later = case((sites.c.paused_until > free_at, sites.c.paused_until), else_=free_at)
    connection.execute(update(sites).where(which).values(holder=sites.c.heir, heir=None, paused_until=later))
