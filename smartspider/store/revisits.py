"""The selections of known URLs that a run can make due again."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, bindparam, case, func, select, update

from smartspider.store.frontier import DUE, TRAPPED, among, change_all, change_and_name_sites
from smartspider.store.schema import links as link_table
from smartspider.store.schema import runs, sites, urls
from smartspider.store.statements import clock, in_chunks
from smartspider.visits.outcomes import DISCOVERY, PASSING_WALLS, READ, TEMPORARY_REDIRECTS, WALLS, Cause, Kind, Status

_AFRESH = {"due": True, "hops": 0}
_NOT_FORGOTTEN = urls.c.cause.is_(None) | (urls.c.cause != Cause.FORGOTTEN)
_NEWEST_ID = select(func.max(urls.alias("other").c.id)).scalar_subquery()
_NOTE_LISTING = update(urls).where(urls.c.id == bindparam("url_id")).values(known_up_to=_NEWEST_ID)


def make_seeds(connection: Connection, ids: Sequence[int], retried: Sequence[Cause]) -> None:
    """Makes due those that have no links yet, and those that failed or end in a failure, or in one of `retried`."""
    for chunk in in_chunks(ids):
        change_all(connection, urls.c.id.in_(chunk) & urls.c.run_id.is_(None), {"due": True})
        change_all(connection, urls.c.id.in_(chunk), {"depth": 0})
        landings = select(urls.c.redirect_to).where(urls.c.id.in_(chunk))
        unread = urls.c.status.in_([Status.FAILED, Status.GONE]) | urls.c.cause.in_(retried)
        _make_due(connection, (urls.c.id.in_(chunk) | urls.c.id.in_(landings)) & unread)


def unfetched(connection: Connection, origin: str, causes: Sequence[Cause], or_due: bool) -> Sequence[Any]:
    wanted = urls.c.cause.in_(causes) | DUE if or_due else urls.c.cause.in_(causes)
    query = select(urls.c.id, urls.c.url, urls.c.kind, urls.c.depth, urls.c.cause)
    return connection.execute(query.where(urls.c.origin == origin, wanted, urls.c.run_id.is_(None))).all()


def retry(
    connection: Connection, of_sites: Sequence[str] | None, cause: Cause, failures_below: int | None = None
) -> set[str]:
    chosen = among(of_sites) & (urls.c.cause == cause)
    if failures_below:
        chosen &= urls.c.failures < failures_below
    return change_and_name_sites(connection, chosen, _AFRESH)


def retry_walled(connection: Connection, of_sites: Sequence[str] | None, failures_below: int) -> None:
    """Those that met a wall, or were redirected to one. They come last, so that a bounded run still gets on."""
    wall = urls.alias("wall")
    may_be_gone = wall.c.cause.in_(PASSING_WALLS) | (wall.c.failures < failures_below) | (wall.c.depth == 0)
    walls = select(wall.c.id).where(wall.c.cause.in_(WALLS), may_be_gone)
    chosen = among(of_sites) & (urls.c.id.in_(walls) | urls.c.redirect_to.in_(walls)) & urls.c.run_id.is_not(None)
    _make_due(connection, chosen, turn=case((urls.c.depth == 0, 0), else_=urls.c.run_id))


def retry_ripe(connection: Connection, site: str, now: float, most: int | None, before: str | None = None) -> None:
    """Failed pages whose wait is over, if last tried `before` that, and those that were sent to them for the time."""
    ripe = select(urls.c.id).where(urls.c.site == site, urls.c.retry_at <= now, ~urls.c.due)
    ripe = ripe.where(urls.c.fetched_at < before) if before else ripe
    for chunk in in_chunks(connection.scalars(ripe.order_by(urls.c.retry_at).limit(most)).all()):
        sent = select(urls.c.id).where(urls.c.redirect_to.in_(chunk), urls.c.http_status.in_(TEMPORARY_REDIRECTS))
        sent = sent.order_by(urls.c.run_id).limit(most).correlate(None)
        for which in (urls.c.id.in_(chunk), urls.c.id.in_(sent)):
            _make_due(connection, which, turn=func.coalesce(urls.c.run_id, 0))


def retries_by_site(connection: Connection) -> dict[str, Any]:
    """Each has `pages`, and the `soonest` of their times."""
    query = select(urls.c.site, func.count().label("pages"), func.min(urls.c.retry_at).label("soonest"))
    return {
        row.site: row for row in connection.execute(query.where(urls.c.retry_at.is_not(None)).group_by(urls.c.site))
    }


def ask_again(connection: Connection, ids: Sequence[int], *, up_to_date: bool = False) -> None:
    """With `up_to_date`, no URL known by now is news to them, unless their last turn came to nothing."""
    was_read = ~urls.c.due & urls.c.failed_check.is_(None)
    known = {"known_up_to": case((was_read, _NEWEST_ID), else_=urls.c.known_up_to)} if up_to_date else {}
    for chunk in in_chunks(ids):
        _make_due(connection, urls.c.id.in_(chunk), turn=0, **known)


def change_trapped(connection: Connection, of_sites: Sequence[str] | None, values: Mapping[str, Any]) -> None:
    change_all(connection, TRAPPED & among(of_sites), values)


def mark_announcers(connection: Connection, of_sites: Sequence[str] | None) -> None:
    # The later pages of a listing wait for `turn_pages`, unless it led to one that could not be read.
    listed = case((urls.c.continues, urls.c.failed_check.is_not(None)), else_=urls.c.kind == Kind.LISTING)
    announces = listed | (urls.c.depth == 0) | urls.c.kind.in_(DISCOVERY)
    # Otherwise each daily run would read all that earlier ones had sampled of an endless calendar.
    trapped = select(urls.c.shape).where(TRAPPED, urls.c.shape.is_not(None)).correlate(None)
    worthwhile = urls.c.fruitful | (urls.c.depth <= 1) | urls.c.kind.in_(DISCOVERY) | urls.c.shape.not_in(trapped)
    other = urls.alias("other")
    # Such a redirect may lead to a new listing each day.
    announces |= urls.c.redirect_to.in_(select(other.c.id).where(other.c.kind == Kind.LISTING, ~other.c.continues))
    dormant = urls.c.id.in_(_indexed_sitemaps(select(other.c.id).where(other.c.kind == Kind.SITEMAP), changed=False))
    # A bounded run reads the likeliest places first, then new pages, then the listings that have waited longest.
    likeliest = (urls.c.depth == 0) | urls.c.kind.in_(DISCOVERY) | (urls.c.fruitful & (urls.c.depth <= 1))
    chosen = among(of_sites) & announces & worthwhile & ~dormant & urls.c.run_id.is_not(None)
    _make_due(connection, chosen, turn=case((likeliest, 0), else_=urls.c.run_id))


def note_listings(connection: Connection, ids: Sequence[int], later_pages: set[int]) -> None:
    """For listings that were just read: nothing that is known by now will be news to them."""
    connection.execute(_NOTE_LISTING, [{"url_id": url_id, "continues": url_id in later_pages} for url_id in ids])


def later_pages(connection: Connection, of_sites: Sequence[str] | None) -> Iterable[Any]:
    query = select(urls.c.id, urls.c.key, urls.c.parent_id)
    return connection.execute(query.where(urls.c.continues, urls.c.status.in_(READ), among(of_sites)))


def turn_pages(connection: Connection, run: int, ids: Sequence[int], known_up_to: int) -> set[str]:
    """Makes later pages of listings due. One that an earlier run left unread keeps its own idea of what is new."""
    if not ids:
        return set()
    is_behind = ~urls.c.due & urls.c.failed_check.is_(None) & (urls.c.known_up_to < known_up_to)
    values = _AFRESH | {"turn": 0, "known_up_to": case((is_behind, known_up_to), else_=urls.c.known_up_to)}
    return change_and_name_sites(connection, urls.c.id.in_(ids) & (urls.c.run_id < run) & _NOT_FORGOTTEN, values)


def retry_blocked(connection: Connection, of_sites: Sequence[str] | None, crowd: int, doubts_below: int) -> None:
    """Those that got HTTP 403, and those of which at least `crowd` were sent to one page for the time being."""
    other = urls.alias("other")
    diverted = select(other.c.redirect_to).where(
        other.c.http_status.in_(TEMPORARY_REDIRECTS), other.c.redirect_to.is_not(None)
    )
    crowded = urls.c.redirect_to.in_(diverted.group_by(other.c.redirect_to).having(func.count() >= crowd))
    blocked = among(of_sites) & (crowded | ((urls.c.cause == Cause.REFUSED) & (urls.c.http_status == 403)))
    _make_due(connection, blocked & (urls.c.doubts < doubts_below), doubts=urls.c.doubts + 1, turn=urls.c.run_id)


def follow_announcements(
    connection: Connection, run: int, sitemaps: Sequence[int], newly_named: Sequence[int]
) -> set[str]:
    """Makes due these sitemaps, and missing pages that are named anew."""
    conditions: list[ColumnElement[bool]] = [urls.c.id.in_(chunk) for chunk in in_chunks(sitemaps)]
    conditions += [urls.c.id.in_(chunk) & (urls.c.cause == Cause.MISSING) for chunk in in_chunks(newly_named)]
    earlier = update(urls).where(urls.c.run_id < run).values(due=True).returning(urls.c.site)
    return {site for condition in conditions for site in connection.scalars(earlier.where(condition))}


def changed_sitemaps(connection: Connection, indexes: Sequence[int]) -> Sequence[Any]:
    """Those that may have changed since they were read, the latest first, with their links' source and anchor."""
    query = _indexed_sitemaps(indexes, changed=True).add_columns(link_table.c.source_id, link_table.c.anchor)
    return connection.execute(query.order_by(link_table.c.anchor.desc(), link_table.c.target_id.desc())).all()


def _indexed_sitemaps(indexes: Select[Any] | Sequence[int], *, changed: bool) -> Select[Any]:
    """The anchor of an index's link to a sitemap starts with the last day on which it may have changed, if any."""
    sitemap = urls.alias("sitemap")
    query = select(sitemap.c.id).join_from(link_table, sitemap, sitemap.c.id == link_table.c.target_id)
    query = query.where(link_table.c.source_id.in_(indexes), sitemap.c.kind == Kind.SITEMAP, link_table.c.anchor != "")
    since_read = link_table.c.anchor >= func.substr(sitemap.c.fetched_at, 1, 10)
    return query.where(since_read if changed else ~since_read)


def unfinished_refreshes(connection: Connection, seconds: float) -> dict[str, int]:
    """By site, the run that began one within so many seconds."""
    recent = (runs.c.id == sites.c.refresh_run) & (runs.c.started > clock(connection) - seconds)
    return dict(connection.execute(select(sites.c.name, runs.c.id).join_from(sites, runs, recent)).all())


def begin_refresh(connection: Connection, site: str, run: int, before: str | None) -> None:
    """Makes due what was fetched before that run and that time, and what robots.txt barred."""
    stale = (urls.c.run_id < run) & (urls.c.fetched_at <= before) if before else urls.c.run_id < run
    _make_due(connection, (urls.c.site == site) & (stale | (urls.c.cause == Cause.ROBOTS)))
    connection.execute(update(sites).where(sites.c.name == site).values(refresh_run=run))


def finish_refresh(connection: Connection, of_sites: Sequence[str] | None) -> None:
    statement = update(sites).values(refresh_run=None)
    connection.execute(statement.where(sites.c.name.in_(of_sites)) if of_sites else statement)


def _make_due(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    change_all(connection, which & _NOT_FORGOTTEN, _AFRESH | values)
