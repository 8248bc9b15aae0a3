"""What best-first order knows about each URL, and the priorities that follow from it."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, bindparam, delete, select, update

from smartspider.store.frontier import DUE, RANKED
from smartspider.store.schema import link_evidence, urls
from smartspider.store.statements import EACH, rows_for, with_values
from smartspider.visits.outcomes import READ, Cause, Status

_WITH_EVIDENCE = urls.outerjoin(link_evidence, link_evidence.c.url_id == urls.c.id)
_FACTS = ("id", "url", "site", "kind", "depth", "turn", "due", "run_id", "priority", "status", "score")
_URLS = select(*(urls.c[name] for name in _FACTS), link_evidence.c.clues, link_evidence.c.relevance).select_from(
    _WITH_EVIDENCE
)
_BY_ID = _URLS.where(urls.c.id.in_(EACH))
# A later run may widen its scope or follow traps, so links that are only set aside gather evidence too.
_MAY_BE_FETCHED = DUE | urls.c.cause.in_([Cause.SCOPE, Cause.PATTERN, Cause.TRAP])
_OPEN_BY_ID = _BY_ID.where(_MAY_BE_FETCHED)
_LEADERS = _URLS.where(RANKED).order_by(urls.c.priority.desc()).limit(bindparam("count"))


def _in_order(condition: ColumnElement[bool]) -> Select[Any]:
    return _URLS.where(urls.c.id > bindparam("after"), condition).order_by(urls.c.id).limit(bindparam("count"))


_ANY = _in_order(urls.c.id.is_not(None))
_DUE = _in_order(DUE)
_UNCOUNTED = _in_order(
    urls.c.run_id.is_not(None)
    & (urls.c.status.in_([*READ, Status.REDIRECTED]) | (urls.c.cause == Cause.NOINDEX))
    & link_evidence.c.relevance.is_(None)
)


def of(connection: Connection, ids: Sequence[int], *, only_open: bool = False) -> list[Row[Any]]:
    """With `only_open`, just the URLs that may yet be fetched."""
    return rows_for(connection, _OPEN_BY_ID if only_open else _BY_ID, ids)


def leaders(connection: Connection, site: str, count: int) -> Sequence[Any]:
    return connection.execute(_LEADERS, {"of_site": site, "count": count}).all()


def following(connection: Connection, after: int, count: int, *, only_due: bool = False) -> Sequence[Row[Any]]:
    return connection.execute(_DUE if only_due else _ANY, {"after": after, "count": count}).all()


def uncounted(connection: Connection, after: int, count: int) -> Sequence[Row[Any]]:
    """Pages that were read by a breadth-first run, or for another topic."""
    return connection.execute(_UNCOUNTED, {"after": after, "count": count}).all()


def newest_counted(connection: Connection, count: int) -> Sequence[Row[Any]]:
    query = select(link_evidence).where(link_evidence.c.relevance.is_not(None))
    return connection.execute(query.order_by(link_evidence.c.url_id.desc()).limit(count)).all()


def save(connection: Connection, rows: Sequence[tuple[int, str, float | None]]) -> None:
    """Each row is a URL's id, its clues and, once its own links are counted, what it handed on to them."""
    replacing = "ON CONFLICT (url_id) DO UPDATE SET clues = excluded.clues, relevance = excluded.relevance"
    with_values(connection, "INSERT INTO link_evidence (url_id, clues, relevance) VALUES {} " + replacing, rows)


def set_priorities(connection: Connection, priorities: Mapping[int, float]) -> None:
    statement = (
        "UPDATE urls SET priority = CAST(rated.column2 AS DOUBLE PRECISION) FROM (VALUES {}) AS rated"
        " WHERE urls.id = CAST(rated.column1 AS BIGINT)"
    )
    with_values(connection, statement, list(priorities.items()))


def clear(connection: Connection) -> None:
    connection.execute(delete(link_evidence))
    connection.execute(update(urls).where(urls.c.priority > 0).values(priority=0))
