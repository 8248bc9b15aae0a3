"""A collection one screen at a time. Paging goes by id, so that a late page costs no more than the first."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, case, func, select

from smartspider.store.frontier import IS_PAGE
from smartspider.store.schema import urls
from smartspider.visits.outcomes import READ, STORED, Status

_LISTED = select(urls.c.id, urls.c.url, urls.c.title, urls.c.status, urls.c.reason)
_PAGES_SAMPLED = 20_000
Listed = Row[Any, Any, Any, Any, Any]


class CopyGroup(NamedTuple):
    kept: Listed
    copies: int
    first_copies: Sequence[Listed]


def site_urls(connection: Connection, site: str, status: Status | None, after: int, limit: int) -> Sequence[Listed]:
    """In the order in which they were found."""
    query = _LISTED.where(urls.c.site == site, IS_PAGE, urls.c.id > after)
    query = query.where(urls.c.status == status) if status else query
    return connection.execute(query.order_by(urls.c.id).limit(limit)).all()


def copy_groups(connection: Connection, after: int, limit: int, copies_named: int) -> list[CopyGroup]:
    original = urls.c.duplicate_of
    sizes = select(original, func.count()).where(original.is_not(None), original > after).group_by(original)
    return [
        CopyGroup(
            connection.execute(_LISTED.where(urls.c.id == kept)).one(),
            copies,
            connection.execute(_LISTED.where(original == kept).order_by(urls.c.id).limit(copies_named)).all(),
        )
        for kept, copies in connection.execute(sizes.order_by(original).limit(limit)).all()
    ]


def harvest_over_time(connection: Connection, pages_read: int, slices: int) -> list[float]:
    """The share on topic in equal slices of the pages read, oldest first. A large collection is sampled."""
    step = pages_read // _PAGES_SAMPLED + 1
    sliced = select(
        func.ntile(slices).over(order_by=(urls.c.fetched_at, urls.c.id)).label("slice"),
        case((urls.c.status.in_(STORED), 1.0), else_=0.0).label("on_topic"),
    )
    sample = sliced.where(urls.c.id % step == 0, urls.c.status.in_(READ), IS_PAGE).subquery()
    shares = select(func.avg(sample.c.on_topic)).group_by(sample.c.slice).order_by(sample.c.slice)
    return [float(share) for share in connection.scalars(shares)]
