"""The kept articles by when they were first seen, for the digest. Times are ISO 8601 in UTC, or a start of that."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, exists, func, select

from smartspider.store.schema import articles, tags, urls
from smartspider.store.statements import EACH, rows_for
from smartspider.visits.outcomes import Status


def _kept(topic: str | None) -> ColumnElement[bool]:
    kept = urls.c.status == Status.KEPT
    return kept if topic is None else and_(kept, exists().where(tags.c.url_id == urls.c.id, tags.c.topic == topic))


def first_sights(connection: Connection, since: str, topic: str | None) -> Sequence[Row[Any, Any]]:
    """`id` and `first_seen`, the newest first."""
    wanted = select(urls.c.id, urls.c.first_seen).where(urls.c.first_seen >= since, _kept(topic))
    return connection.execute(wanted.order_by(urls.c.first_seen.desc(), urls.c.id.desc())).all()


def latest_sight(connection: Connection, topic: str | None) -> str | None:
    latest: str | None = connection.scalar(select(func.max(urls.c.first_seen)).where(_kept(topic)))
    return latest


def openings(connection: Connection, ids: Sequence[int], length: int) -> list[Row[Any]]:
    """Each article with the first `length` characters of its text, in the order of storing."""
    wanted = select(
        *urls.c["id", "url", "site", "first_seen"],
        *articles.c["title", "language", "published"],
        func.substr(articles.c.text, 1, length).label("opening"),
    ).join_from(urls, articles, articles.c.url_id == urls.c.id)
    return rows_for(connection, wanted.where(urls.c.id.in_(EACH)).order_by(urls.c.id), sorted(ids))


def copies_of(connection: Connection, ids: Sequence[int]) -> dict[int, list[Row[Any]]]:
    wanted = select(*urls.c["duplicate_of", "url", "site"]).where(urls.c.status == Status.DUPLICATE)
    copies = defaultdict(list)
    for row in rows_for(connection, wanted.where(urls.c.duplicate_of.in_(EACH)).order_by(urls.c.id), ids):
        copies[row.duplicate_of].append(row)
    return copies


def topics_of(connection: Connection, ids: Sequence[int]) -> dict[int, list[str]]:
    topics = defaultdict(list)
    for row in rows_for(connection, select(tags.c.url_id, tags.c.topic).where(tags.c.url_id.in_(EACH)), ids):
        topics[row.url_id].append(row.topic)
    return topics
