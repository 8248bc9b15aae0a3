"""Questions that people ask of a collection."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, case, func, select

from smartspider.store.frontier import DUE, IS_PAGE, TRAPPED, among
from smartspider.store.schema import links, urls
from smartspider.visits.outcomes import READ, STORED, UNCHANGED, WALLS, Cause, Relation, Status

_COUNT = select(func.count()).select_from(urls)
_LISTED = select(urls.c.id, urls.c.url, urls.c.title, urls.c.status, urls.c.reason)
_PAGES_SAMPLED = 20_000
Listed = Row[Any, Any, Any, Any, Any]


def has_kept(connection: Connection) -> bool:
    return connection.scalar(select(urls.c.id).where(urls.c.status == Status.KEPT).limit(1)) is not None


def count_kept(connection: Connection) -> int:
    return connection.scalar(_COUNT.where(urls.c.status == Status.KEPT)) or 0


def count_outdated(connection: Connection) -> int:
    """The kept articles whose verdict is from before the topic or its scoring changed."""
    return connection.scalar(_COUNT.where(urls.c.status == Status.KEPT, urls.c.outdated)) or 0


def count_due_at(connection: Connection, place: str) -> int:
    """Of an origin or a site."""
    return connection.scalar(_COUNT.where(DUE, IS_PAGE, (urls.c.origin == place) | (urls.c.site == place))) or 0


def count_due(connection: Connection, of_sites: Sequence[str] | None) -> int:
    """Without the seeds that could not be reached, which count as failed."""
    unreached = (urls.c.status == Status.FAILED) & urls.c.cause.is_not_distinct_from(Cause.UNREACHABLE)
    return connection.scalar(_COUNT.where(DUE, IS_PAGE, ~unreached, among(of_sites))) or 0


def outcomes_of(connection: Connection, mark: int) -> Counter[str]:
    """How the URLs of one crawl or import stand now. A stored page outlives a failed check, but that check failed."""
    outcome = case(
        ((urls.c.changed_by == mark) | (urls.c.status == Status.EXCLUDED), urls.c.status),
        (urls.c.failed_check.is_not(None), Status.FAILED.value),
        else_=UNCHANGED,
    )
    touched = (urls.c.seen_by == mark) | (urls.c.changed_by == mark)
    is_counted = touched & IS_PAGE & among(None) & (urls.c.status != Status.QUEUED)
    each = select(outcome.label("outcome")).where(is_counted).subquery()
    counts = select(each.c.outcome, func.count()).group_by(each.c.outcome).order_by(each.c.outcome)
    return Counter(dict(connection.execute(counts).all()))


def count_sent_to_login(connection: Connection, mark: int) -> int:
    """The pages of one crawl that redirect to a site's log-in page."""
    login = urls.alias("login")
    pages = select(login.c.id).where(login.c.status == Status.EXCLUDED, login.c.cause == Cause.LOGIN)
    touched = (urls.c.seen_by == mark) | (urls.c.changed_by == mark)
    return connection.scalar(_COUNT.where(touched, urls.c.redirect_to.in_(pages))) or 0


def count_barred_by_patterns(connection: Connection, of_sites: Sequence[str] | None) -> int:
    return connection.scalar(_COUNT.where(urls.c.cause == Cause.PATTERN, among(of_sites))) or 0


def traps(connection: Connection, of_sites: Sequence[str] | None = None) -> list[tuple[str, int]]:
    query = select(urls.c.shape, func.count()).where(TRAPPED, among(of_sites)).group_by(urls.c.shape)
    return [(shape, count) for shape, count in connection.execute(query.order_by(func.count().desc()))]


def outcomes_by_site(connection: Connection) -> dict[str, dict[str, int]]:
    counts: dict[str, dict[str, int]] = {}
    by_site = select(urls.c.site, urls.c.status, func.count()).where(among(None), IS_PAGE)
    for site, status, count in connection.execute(by_site.group_by(urls.c.site, urls.c.status)):
        counts.setdefault(site, {status.value: 0 for status in Status})[status] = count
    return counts


def broken_links(connection: Connection, reason_of: Callable[[Row[Any]], str]) -> list[dict[str, Any]]:
    """Each dead address with the pages that hold a link to it, directly or through a redirect."""
    is_walled = func.coalesce(urls.c.cause, "").in_([wall for wall in WALLS if wall != Cause.PARKED])
    dead = (urls.c.status.in_([Status.FAILED, Status.GONE]) & ~is_walled) | (urls.c.cause == Cause.UNREACHABLE)
    broken = {
        row.id: {"url": row.url, "status": row.status, "reason": reason_of(row), "linked_from": []}
        for row in connection.execute(select(urls).where(dead).order_by(urls.c.key))
    }
    source, linked = urls.alias("source"), urls.alias("linked")
    landing = func.coalesce(linked.c.redirect_to, linked.c.id)
    holders = (
        select(landing, source.c.url)
        .select_from(
            links.join(linked, linked.c.id == links.c.target_id).join(source, source.c.id == links.c.source_id)
        )
        .where(landing.in_(select(urls.c.id).where(dead)), source.c.status != Status.REDIRECTED)
    )
    for url_id, holder in connection.execute(holders.distinct().order_by(source.c.url)):
        broken[url_id]["linked_from"].append(holder)
    return list(broken.values())


def linked_from(connection: Connection, url_id: int, limit: int) -> list[str]:
    query = select(urls.c.url).join_from(links, urls, urls.c.id == links.c.source_id).where(links.c.target_id == url_id)
    nearest = query.where(links.c.relation != Relation.SAME_DEPTH.value).order_by(urls.c.depth, urls.c.id)
    return list(connection.scalars(nearest.limit(limit)))


def copies_of(connection: Connection, url_id: int) -> list[str]:
    return list(connection.scalars(select(urls.c.url).where(urls.c.duplicate_of == url_id).order_by(urls.c.id)))


class CopyGroup(NamedTuple):
    kept: Listed
    copies: int
    first_copies: Sequence[Listed]


def site_urls(connection: Connection, site: str, status: Status | None, after: int, limit: int) -> Sequence[Row[Any]]:
    """In the order in which they were found. Paging goes by id, so a late page costs no more than the first."""
    query = select(urls).where(urls.c.site == site, IS_PAGE, urls.c.id > after)
    query = query.where(urls.c.status == status) if status else query
    return connection.execute(query.order_by(urls.c.id).limit(limit)).all()


def urls_with(
    connection: Connection, status: Status, but_sites: Sequence[str], after: int, limit: int
) -> Sequence[Row[Any]]:
    """As `site_urls`, over all the other sites."""
    query = select(urls).where(among(None), urls.c.site.not_in(but_sites), IS_PAGE, urls.c.status == status)
    return connection.execute(query.where(urls.c.id > after).order_by(urls.c.id).limit(limit)).all()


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
