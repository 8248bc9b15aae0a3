"""Deciding, as a run begins, which known URLs are due."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, func, select, update

from smartspider.store import frontier, links
from smartspider.store.frontier import DUE, QUEUE_AGAIN
from smartspider.store.schema import links as link_table
from smartspider.store.schema import runs, shapes, sites, urls
from smartspider.store.shapes import TRAPPED
from smartspider.store.statements import clock, in_chunks
from smartspider.visits.outcomes import BY_OPTIONS, DISCOVERY, STORED, Cause, Kind, Status
from smartspider.visits.scope import Scope, Target

MOST_FAILED_RUNS = 3
_CROWD = 3
REFRESH_RESUMES_FOR = 7 * 24 * 3600

_NOT_FORGOTTEN = urls.c.cause.is_(None) | (urls.c.cause != Cause.FORGOTTEN)


def plant_seeds(connection: Connection, seeds: Sequence[Target]) -> None:
    """A seed that was never read is always tried again, and so is the address that it redirects to."""
    ids = list(frontier.add(connection, [(seed, Kind.PAGE) for seed in seeds]).values())
    for chunk in in_chunks(ids):
        # An imported page has no links yet.
        connection.execute(update(urls).where(urls.c.id.in_(chunk), urls.c.run_id.is_(None)).values(due=True))
        connection.execute(update(urls).where(urls.c.id.in_(chunk)).values(depth=0))
        landings = select(urls.c.redirect_to).where(urls.c.id.in_(chunk))
        unread = urls.c.status.in_([Status.FAILED, Status.GONE]) | urls.c.cause.in_([Cause.ROBOTS, Cause.PRIVATE])
        _make_due(connection, (urls.c.id.in_(chunk) | urls.c.id.in_(landings)) & unread)
    links.shorten_depths(connection, ids)


def apply_scope(connection: Connection, scope: Scope) -> None:
    """Claims the known URLs of this run's sites, and judges those still unfetched by this run's patterns."""
    for origin in connection.scalars(select(urls.c.origin).distinct()).all():
        site = scope.site_of(origin)
        if site is None:
            continue
        here = urls.c.origin == origin
        # An open-ended crawl leaves a stranger's subdomains grouped as their own crawl had them.
        unclaimed = urls.c.site.is_distinct_from(site) if site in scope.sites else urls.c.site.is_(None)
        connection.execute(update(urls).where(here, unclaimed).values(site=site))
        in_question = urls.c.cause.in_(BY_OPTIONS) | DUE if scope.has_patterns else urls.c.cause.in_(BY_OPTIONS)
        columns = urls.c.id, urls.c.url, urls.c.kind, urls.c.depth, urls.c.cause
        for row in connection.execute(select(*columns).where(here, in_question, urls.c.run_id.is_(None))).all():
            target = scope.target(row.url, row.kind not in DISCOVERY and row.depth != 0)
            if target and not target.cause and row.cause in BY_OPTIONS:
                frontier.admit(connection, row.id, target)
            elif target and target.cause and target.cause != row.cause:
                excluded = {"status": Status.EXCLUDED, "cause": target.cause, "reason": target.reason}
                frontier.change(connection, row.id, due=False, **excluded)


def retry_temporary(connection: Connection, of_sites: Sequence[str] | None) -> None:
    """Passing failures get a few more runs. Private addresses cost no fetch, and the user may have named them since."""
    passing = (urls.c.cause == Cause.TEMPORARY) & (urls.c.failures < MOST_FAILED_RUNS)
    _make_due(connection, among(of_sites) & (passing | (urls.c.cause == Cause.PRIVATE)))


def release_traps(connection: Connection, of_sites: Sequence[str] | None) -> None:
    connection.execute(update(urls).where(TRAPPED, among(of_sites)).values(QUEUE_AGAIN))


def mark_announcers(connection: Connection, of_sites: Sequence[str] | None) -> None:
    announces = (urls.c.depth == 0) | urls.c.kind.in_([Kind.LISTING, *DISCOVERY])
    # Otherwise each daily run would read all that earlier ones had sampled of an endless calendar.
    trapped = select(urls.c.shape).where(TRAPPED, urls.c.shape.is_not(None)).correlate(None)
    worthwhile = urls.c.fruitful | (urls.c.depth <= 1) | urls.c.kind.in_(DISCOVERY) | urls.c.shape.not_in(trapped)
    other = urls.alias("other")
    # Such a redirect may lead to a new listing each day.
    announces |= urls.c.redirect_to.in_(select(other.c.id).where(other.c.kind == Kind.LISTING))
    dormant = urls.c.id.in_(_indexed_sitemaps(select(other.c.id).where(other.c.kind == Kind.SITEMAP), changed=False))
    # A bounded run reads the likeliest places first, then new pages, then the listings that have waited longest.
    likeliest = (urls.c.depth == 0) | urls.c.kind.in_(DISCOVERY) | (urls.c.fruitful & (urls.c.depth <= 1))
    chosen = among(of_sites) & announces & worthwhile & ~dormant & urls.c.run_id.is_not(None)
    _make_due(connection, chosen, turn=case((likeliest, 0), else_=urls.c.run_id))

    # A block, or a maintenance page that many addresses were sent to, may have been lifted.
    diverted = select(other.c.redirect_to).where(
        other.c.http_status.in_([302, 303, 307]), other.c.redirect_to.is_not(None)
    )
    crowded = urls.c.redirect_to.in_(diverted.group_by(other.c.redirect_to).having(func.count() >= _CROWD))
    blocked = among(of_sites) & (crowded | ((urls.c.cause == Cause.REFUSED) & (urls.c.http_status == 403)))
    _make_due(connection, blocked & (urls.c.doubts < MOST_FAILED_RUNS), doubts=urls.c.doubts + 1, turn=urls.c.run_id)
    connection.execute(update(shapes).values(scouted=0))


def follow_announcements(
    connection: Connection, run: int, reread: Sequence[int], newly_named: Sequence[int]
) -> set[str]:
    """Makes due the sitemaps that their index says have changed, and missing pages that are named anew."""
    conditions: list[ColumnElement[bool]] = [
        urls.c.id.in_(_indexed_sitemaps(chunk, changed=True)) for chunk in in_chunks(reread)
    ]
    conditions += [urls.c.id.in_(chunk) & (urls.c.cause == Cause.MISSING) for chunk in in_chunks(newly_named)]
    earlier = update(urls).where(urls.c.run_id < run).values(due=True).returning(urls.c.site)
    return {site for condition in conditions for site in connection.scalars(earlier.where(condition))}


def _indexed_sitemaps(indexes: Select[Any] | Sequence[int], *, changed: bool) -> Select[Any]:
    """The anchor of an index's link to a sitemap is the last day on which it may have changed, or empty."""
    sitemap = urls.alias("sitemap")
    query = select(sitemap.c.id).join_from(link_table, sitemap, sitemap.c.id == link_table.c.target_id)
    query = query.where(link_table.c.source_id.in_(indexes), sitemap.c.kind == Kind.SITEMAP, link_table.c.anchor != "")
    since_read = link_table.c.anchor >= func.substr(sitemap.c.fetched_at, 1, 10)
    return query.where(since_read if changed else ~since_read)


def mark_for_refresh(connection: Connection, run: int, of_sites: Sequence[str] | None, before: str | None) -> None:
    """Makes fetched pages due, apart from those that a recent, unfinished refresh has already seen."""
    recent = (runs.c.id == sites.c.refresh_run) & (runs.c.started > clock(connection) - REFRESH_RESUMES_FOR)
    unfinished = dict(connection.execute(select(sites.c.name, runs.c.id).join_from(sites, runs, recent)).all())
    for site in of_sites or connection.scalars(select(sites.c.name)).all():
        first_run = unfinished.get(site, run)
        stale = urls.c.run_id < first_run
        if before:
            stale &= urls.c.fetched_at <= before
        _make_due(connection, (urls.c.site == site) & (stale | (urls.c.cause == Cause.ROBOTS)))
        connection.execute(update(sites).where(sites.c.name == site).values(refresh_run=first_run))
    connection.execute(update(shapes).values(scouted=0))


def finish_refresh(connection: Connection, of_sites: Sequence[str] | None) -> None:
    statement = update(sites).values(refresh_run=None)
    connection.execute(statement.where(sites.c.name.in_(of_sites)) if of_sites else statement)


def among(of_sites: Sequence[str] | None) -> ColumnElement[bool]:
    """None stands for every site."""
    return urls.c.site.in_(of_sites) if of_sites else urls.c.site.is_not(None)


def _make_due(connection: Connection, which: ColumnElement[bool], **values: Any) -> None:
    connection.execute(update(urls).where(which, _NOT_FORGOTTEN).values(due=True, hops=0, **values))


def is_stored(connection: Connection, key: str) -> bool:
    row = frontier.find(connection, key)
    return bool(row and row.status in STORED)


def queue_shells_again(connection: Connection, of_sites: Sequence[str] | None) -> set[str]:
    """Makes due the shells that earlier runs met, and returns their sites."""
    shells = update(urls).where(among(of_sites), urls.c.cause == Cause.SCRIPT)
    return set(connection.scalars(shells.values(due=True, hops=0).returning(urls.c.site)))
