"""Saved queries, the articles that they have matched, and what each of their targets has yet to be told."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, delete, exists, func, insert, literal, select, update

from smartspider.store.schema import (
    alert_matches,
    alert_queue,
    alert_targets,
    alerts,
    articles,
    collection,
    unsettled,
    urls,
)
from smartspider.store.statements import EACH, clock, insert_rows, rows_for
from smartspider.visits.outcomes import Status

_kept = urls.alias("kept")
# An article that waits may have given way to a copy since, or have moved.
_KEPT_ID = func.coalesce(urls.c.duplicate_of, urls.c.redirect_to, urls.c.id)
_IS_KEPT = (_kept.c.id == _KEPT_ID) & (_kept.c.status == Status.KEPT)
_IS_SETTLED = ~exists().where(unsettled.c.url_id == _kept.c.id)
_WAITING = alert_queue.join(urls, urls.c.id == alert_queue.c.url_id).join(_kept, _IS_KEPT & _IS_SETTLED)


def saved(connection: Connection) -> Sequence[Row[Any]]:
    return sorted(connection.execute(select(alerts)), key=lambda alert: alert.name)


def targets(connection: Connection, name: str) -> Sequence[Row[Any]]:
    query = select(alert_targets, clock(connection).label("now")).where(alert_targets.c.alert == name)
    return connection.execute(query.order_by(alert_targets.c.number)).all()


def state(connection: Connection) -> tuple[str, int]:
    """The collection's id and change count."""
    row = connection.execute(select(collection)).one()
    return row.id, row.changes


def add(connection: Connection, name: str, query: str, addresses: Sequence[str], now: str) -> None:
    connection.execute(insert(alerts).values(name=name, query=query, added=now, matched_up_to=state(connection)[1]))
    insert_rows(connection, alert_targets, "alert, number, address", [(name, *one) for one in enumerate(addresses, 1)])
    # Their time alone would not show that these came before the alert.
    this_second = select(urls.c.id, literal(name)).where(urls.c.first_seen >= now)
    connection.execute(insert(alert_matches).from_select(["url_id", "alert"], this_second))


def remove(connection: Connection, name: str) -> None:
    for table in (alert_queue, alert_matches, alert_targets):
        connection.execute(delete(table).where(table.c.alert == name))
    connection.execute(delete(alerts).where(alerts.c.name == name))


def changed(connection: Connection, after: int, up_to: int) -> Sequence[int]:
    """The articles that were last stored or changed between two change counts, but for those still in doubt."""
    settled = select(articles.c.url_id).where(~exists().where(unsettled.c.url_id == articles.c.url_id))
    return connection.scalars(settled.where(articles.c.change.between(after + 1, up_to))).all()


def already_known(connection: Connection, alert: Row[Any], ids: Sequence[int]) -> set[int]:
    """Those that the alert has matched, or that are older than it: themselves, as a copy, or at a former address."""
    has_matched = exists().where(alert_matches.c.url_id == urls.c.id, alert_matches.c.alert == alert.name)
    is_known = has_matched | (urls.c.first_seen < alert.added)
    ties = (urls.c.id, urls.c.duplicate_of, urls.c.redirect_to)
    return {row[0] for tie in ties for row in rows_for(connection, select(tie).where(tie.in_(EACH), is_known), ids)}


def note_matches(connection: Connection, name: str, matched: Sequence[int], new: Sequence[int], up_to: int) -> None:
    insert_rows(connection, alert_matches, "url_id, alert", [(url_id, name) for url_id in matched])
    for target in targets(connection, name):
        insert_rows(connection, alert_queue, "alert, number, url_id", [(name, target.number, one) for one in new])
    connection.execute(update(alerts).where(alerts.c.name == name).values(matched_up_to=up_to))


def hand_on(connection: Connection, url_id: int, copies: Sequence[int]) -> None:
    """Lets the copies of an article that goes stand for it, in what has been told and in what waits."""
    if not copies:
        return
    names = connection.scalars(select(alert_matches.c.alert).where(alert_matches.c.url_id == url_id)).all()
    insert_rows(connection, alert_matches, "url_id, alert", [(copy, name) for copy in copies for name in names])
    if names:
        places = connection.execute(select(alert_queue).where(alert_queue.c.url_id == url_id)).all()
        rows = [(place.alert, place.number, copy) for copy in copies for place in places]
        insert_rows(connection, alert_queue, "alert, number, url_id", rows)


def count_waiting(connection: Connection, target: Row[Any]) -> int:
    return connection.scalar(select(func.count(_kept.c.id.distinct())).select_from(_WAITING).where(_for(target))) or 0


def waiting(connection: Connection, target: Row[Any], most: int) -> Sequence[Any]:
    """The id, url and title of the articles that have waited longest."""
    query = select(_kept.c.id, _kept.c.url, _kept.c.title, _kept.c.first_seen).select_from(_WAITING).where(_for(target))
    return connection.execute(query.distinct().order_by(_kept.c.first_seen, _kept.c.id).limit(most)).all()


def strike_off(connection: Connection, target: Row[Any], told: Sequence[int]) -> None:
    """Also drops what is no longer an article."""
    untold = select(_kept.c.id).where(urls.c.id == alert_queue.c.url_id, _IS_KEPT, _kept.c.id.not_in(told))
    connection.execute(delete(alert_queue).where(_for(target), alert_queue.c.url_id.in_(told) | ~untold.exists()))


def change_target(connection: Connection, target: Row[Any], **values: Any) -> None:
    is_it = (alert_targets.c.alert == target.alert) & (alert_targets.c.number == target.number)
    connection.execute(update(alert_targets).where(is_it).values(values))


def _for(target: Row[Any]) -> ColumnElement[bool]:
    return and_(alert_queue.c.alert == target.alert, alert_queue.c.number == target.number)
