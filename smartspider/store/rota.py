"""The queues in which a site's listings, feeds and sitemaps wait for a round. Only a survey reads them whole."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, null, select

from smartspider.store.frontier import change_all
from smartspider.store.schema import links, urls
from smartspider.store.statements import in_chunks
from smartspider.visits.outcomes import DISCOVERY, TEMPORARY_REDIRECTS, Kind, Relation

LIVELY_TURNS = 4
PROVEN_TURNS = 100


class Lane(StrEnum):
    LIVELY = "lively"  # gave news within its last LIVELY_TURNS
    PROVEN = "proven"  # or within its last PROVEN_TURNS
    NEAR = "near"  # a seed links to it
    FAR = "far"
    ARCHIVE = "archive"  # later pages, and sitemaps


_other = urls.alias("other")
# Such a redirect may lead to a new listing each day.
_LEADS_TO_LISTING = (
    urls.c.http_status.in_(TEMPORARY_REDIRECTS)
    & select(_other.c.id).where(_other.c.id == urls.c.redirect_to, _other.c.kind == Kind.LISTING).exists()
)
_ANNOUNCES = (urls.c.kind != Kind.PAGE) | urls.c.continues | (urls.c.depth == 0) | _LEADS_TO_LISTING
_BY_PLACE = case(
    (urls.c.idle_turns < LIVELY_TURNS, Lane.LIVELY.value),
    (urls.c.idle_turns < PROVEN_TURNS, Lane.PROVEN.value),
    (urls.c.continues | (urls.c.kind == Kind.SITEMAP), Lane.ARCHIVE.value),
    (urls.c.depth <= 1, Lane.NEAR.value),
    else_=Lane.FAR.value,
)
_LANE = case((_ANNOUNCES & urls.c.run_id.is_not(None), _BY_PLACE), else_=null())
_ENROLLED = urls.c.lane.is_not(None)


def enrol(connection: Connection, run: int, ids: Sequence[int]) -> None:
    """Puts those that were just read at the back of their lanes."""
    _change(connection, ids, lane=_LANE, asked_in=run)


def enrol_site(connection: Connection, site: str) -> None:
    misplaced = (urls.c.site == site) & urls.c.lane.is_distinct_from(_LANE)
    change_all(connection, misplaced, {"lane": _LANE, "asked_in": func.coalesce(urls.c.asked_in, urls.c.run_id)})


def waiting(connection: Connection, site: str, lane: Lane, most: int) -> Sequence[int]:
    """Those that have waited longest come first."""
    query = select(urls.c.id).where(_ENROLLED, urls.c.site == site, urls.c.lane == lane, ~urls.c.due)
    return connection.scalars(query.order_by(urls.c.asked_in, urls.c.id).limit(most)).all()


def count_turn(connection: Connection, run: int, ids: Sequence[int]) -> None:
    _change(connection, ids, asked_in=run, idle_turns=func.coalesce(urls.c.idle_turns + 1, PROVEN_TURNS))


def credit(connection: Connection, ids: Iterable[int], *, if_asked: bool = False) -> None:
    """They gave news. `if_asked` leaves out those that never had a turn, as on a first crawl all is news."""
    which = _ENROLLED & urls.c.idle_turns.is_not(None) if if_asked else _ENROLLED
    for chunk in in_chunks(sorted(ids)):
        change_all(connection, urls.c.id.in_(chunk) & which, {"idle_turns": 0, "lane": Lane.LIVELY})


def favour(connection: Connection, ids: Sequence[int]) -> None:
    """They are likely to give news."""
    for chunk in in_chunks(ids):
        which = urls.c.id.in_(chunk) & (urls.c.lane != Lane.LIVELY)
        change_all(connection, which, {"idle_turns": LIVELY_TURNS, "lane": Lane.PROVEN})


def announced_by(connection: Connection, pages: Sequence[int]) -> Sequence[Any]:
    """The working feeds and sitemaps that these pages, or their robots.txt, name."""
    named: ColumnElement[bool] = links.c.source_id.in_(pages) & (links.c.relation == Relation.LISTED.value)
    query = select(urls.c.id, urls.c.key, urls.c.kind, urls.c.site).select_from(links)
    query = query.join(_other, _other.c.id == links.c.target_id)
    query = query.join(urls, urls.c.id == func.coalesce(_other.c.redirect_to, _other.c.id))
    working = urls.c.kind.in_(DISCOVERY) & urls.c.http_status.in_([200, 304])
    return connection.execute(query.where(named, working).distinct().order_by(urls.c.id)).all()


def ends_of_undated_indexes(connection: Connection, site: str) -> list[int]:
    """The first and last sitemap of each index that does not say which of them has changed."""
    query = select(func.min(urls.c.id), func.max(urls.c.id)).join_from(links, urls, urls.c.id == links.c.target_id)
    indexes = select(_other.c.id).where(_other.c.site == site, _other.c.kind == Kind.SITEMAP)
    query = query.where(links.c.source_id.in_(indexes), urls.c.kind == Kind.SITEMAP).group_by(links.c.source_id)
    undated = func.min(links.c.anchor) == func.max(links.c.anchor)
    return [url_id for ends in connection.execute(query.having(undated)) for url_id in ends]


def _change(connection: Connection, ids: Sequence[int], **values: Any) -> None:
    for chunk in in_chunks(ids):
        change_all(connection, urls.c.id.in_(chunk), values)
