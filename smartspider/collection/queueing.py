"""Which URLs are due: those that are met for the first time, and the known ones as a run begins."""

from collections.abc import Sequence
from typing import Any

from smartspider.base.phrases import cleaned, phrase, to_json
from smartspider.collection import pagination
from smartspider.collection.reasons import Reason, because
from smartspider.collection.retries import MOST_FAILED_RUNS
from smartspider.store import Connection, frontier, links, revisits, shapes, sites
from smartspider.store.statements import storable
from smartspider.urls.shape import shape_of
from smartspider.visits.outcomes import BY_OPTIONS, DISCOVERY, Cause, Kind, Status
from smartspider.visits.scope import Scope, Target

REFRESH_RESUMES_FOR = 7 * 24 * 3600
_CROWD = 3
_WAITING = phrase("queue.waiting")

QUEUE_AGAIN = because(_WAITING, status=Status.QUEUED, cause=None, due=True)


def exclusion(cause: Cause, reason: str) -> dict[str, Any]:
    return because(reason, status=Status.EXCLUDED, cause=cause, due=False)


def add(connection: Connection, targets: Sequence[tuple[Target, str]], run: int | None = None) -> dict[str, int]:
    """Gives each target, with its kind, a row if it has none. Returns the id of every key."""
    known = frontier.known(connection, [target.key for target, _ in targets])
    new = [(target, kind) for target, kind in targets if target.key not in known]
    frontier.insert(connection, [(*_new_row(target, kind), run if target.site else None) for target, kind in new])
    for target, _ in targets:
        row = known.get(target.key)
        # Another crawl, with other seeds or patterns, met it first.
        if row and row.cause in BY_OPTIONS and row.run_id is None and not target.cause:
            _admit(connection, row.id, target)
    known |= frontier.known(connection, [target.key for target, _ in new])
    return {key: row.id for key, row in known.items()}


def plant_seeds(connection: Connection, seeds: Sequence[Target]) -> list[int]:
    """A seed that was never read is always tried again, and so is the address that it redirects to."""
    ids = list(add(connection, [(seed, Kind.PAGE) for seed in seeds]).values())
    revisits.make_seeds(connection, ids, retried=[Cause.ROBOTS, Cause.PRIVATE])
    links.shorten_depths(connection, ids)
    return ids


def hold_back(connection: Connection, run: int, origin: str, cause: Cause, reason: str) -> None:
    """Leaves a server's URLs due for the next run. Its seeds have failed, though one that was read loses nothing."""
    reason = cleaned(reason, storable)
    for seed in frontier.hold_back(connection, run, origin, cause, reason):
        if seed.status in (Status.QUEUED, Status.FAILED):
            values = because(reason, status=Status.FAILED, cause=cause, changed_by=run)
        else:
            values = Reason.stored(seed)._replace(failed_check=reason).columns()
        frontier.change(connection, seed.id, seen_by=run, **values)


def apply_scope(connection: Connection, scope: Scope) -> None:
    """Claims the known URLs of this run's sites, and judges those still unfetched by this run's patterns."""
    for origin in sites.known_origins(connection):
        site = scope.site_of(origin)
        if site is None:
            continue
        # An open-ended crawl leaves a stranger's subdomains grouped as their own crawl had them.
        sites.group(connection, origin, site, regroup=site in scope.sites)
        for row in revisits.unfetched(connection, origin, BY_OPTIONS, or_due=scope.has_patterns):
            if row.depth is None and row.cause == Cause.SCOPE:
                continue  # only an imported page links to it, so it waits until a crawl finds it
            target = scope.target(row.url, row.kind not in DISCOVERY and row.depth != 0)
            if target and not target.cause and row.cause in BY_OPTIONS:
                _admit(connection, row.id, target)
            elif target and target.cause and target.cause != row.cause:
                frontier.change(connection, row.id, **exclusion(target.cause, target.reason))


def retry_temporary(connection: Connection, of_sites: Sequence[str] | None) -> None:
    """Passing failures get a few more runs. Private addresses cost no fetch, and the user may have named them since."""
    revisits.retry(connection, of_sites, Cause.TEMPORARY, failures_below=MOST_FAILED_RUNS)
    revisits.retry(connection, of_sites, Cause.PRIVATE)
    revisits.retry_walled(connection, of_sites, failures_below=MOST_FAILED_RUNS)


def retry_overdue(connection: Connection, of_sites: Sequence[str] | None, now: float, before: str) -> None:
    """Those that have had their few runs and their wait, and were last tried `before` that time."""
    waiting = revisits.retries_by_site(connection).keys()
    for site in waiting & set(of_sites or waiting):
        revisits.retry_ripe(connection, site, now, None, before)


def retry_shells(connection: Connection, of_sites: Sequence[str] | None) -> set[str]:
    """For a run that can draw the pages that were empty without their scripts. Returns their sites."""
    return revisits.retry(connection, of_sites, Cause.SCRIPT)


def release_traps(connection: Connection, of_sites: Sequence[str] | None) -> None:
    revisits.change_trapped(connection, of_sites, QUEUE_AGAIN)


def mark_announcers(connection: Connection, run: int, of_sites: Sequence[str] | None) -> None:
    revisits.mark_announcers(connection, of_sites)
    for last_page in pagination.growing_ends(connection, of_sites):
        revisits.turn_pages(connection, run, [last_page], 0)
    retry_blocked(connection, of_sites)


def retry_blocked(connection: Connection, of_sites: Sequence[str] | None) -> None:
    """A block, or a maintenance page that many addresses were sent to, may have been lifted. Traps get new samples."""
    revisits.retry_blocked(connection, of_sites, _CROWD, doubts_below=MOST_FAILED_RUNS)
    shapes.forget_scouting(connection)


def mark_for_refresh(connection: Connection, run: int, of_sites: Sequence[str] | None, before: str | None) -> None:
    """Makes fetched pages due, apart from those that a recent, unfinished refresh has already seen."""
    unfinished = revisits.unfinished_refreshes(connection, REFRESH_RESUMES_FOR)
    for site in of_sites or sites.traffic(connection):
        revisits.begin_refresh(connection, site, unfinished.get(site, run), before)
    shapes.forget_scouting(connection)


def _admit(connection: Connection, url_id: int, target: Target) -> None:
    frontier.change(connection, url_id, site=target.site, shape=shape_of(target.key), **QUEUE_AGAIN)


def _new_row(target: Target, kind: str) -> tuple[Any, ...]:
    identity = target.key, target.url, target.origin, target.site, str(kind)
    if target.cause:
        reason = cleaned(target.reason, storable)
        return *identity, None, Status.EXCLUDED.value, target.cause.value, reason, to_json(reason), False
    return *identity, shape_of(target.key), Status.QUEUED.value, None, _WAITING, QUEUE_AGAIN["reason_code"], True
