"""Removing pages and sites for good, and allowing them again."""

from collections.abc import Sequence

from smartspider.base.phrases import phrase
from smartspider.collection.copies import Copies
from smartspider.collection.queueing import exclusion
from smartspider.collection.reasons import FORGOTTEN, because
from smartspider.duplicates import Detector
from smartspider.store import Connection, examples, frontier, links, marks, options, parts, reserve, sites
from smartspider.store.statements import in_chunks
from smartspider.urls import Address, parse_address
from smartspider.urls.sites import is_within
from smartspider.visits.outcomes import STORED, Cause, Status

_WIPED = (
    "title",
    "score",
    "duplicate_of",
    "redirect_to",
    "canonical_key",
    "etag",
    "last_modified",
    "run_id",
    "lane",
    "retry_at",
    "first_seen",
    "first_url",
)


def forget(connection: Connection, detector: Detector | None, ids: Sequence[int]) -> tuple[int, list[str]]:
    """Only the address stays, as the mark that keeps it from being fetched.

    Returns how many texts went, and the copies elsewhere that took their place.
    """
    ids = list(dict.fromkeys([*ids, *parts.joined_to(connection, ids)]))
    copies = Copies(connection, detector)
    orphans, removed = [], 0
    for chunk in in_chunks(ids):
        stored = [row.id for row in frontier.rows(connection, chunk).values() if row.status in STORED]
        removed += len(stored)
        orphans += [orphan for url_id in stored for orphan in copies.withdraw(url_id)]
        for url_id in marks.with_text(connection, chunk):
            removed += url_id not in stored
            copies.withdraw(url_id)
        marks.forget(connection, chunk)
        frontier.change_many(connection, chunk, dict.fromkeys(_WIPED) | exclusion(Cause.FORGOTTEN, FORGOTTEN))
        parts.remove(connection, chunk)
        reserve.remove(connection, chunk)
        examples.remove_urls(connection, chunk)
        links.remove_from(connection, chunk)
        # The text of a link is often the headline of the page that it leads to.
        links.blank_to(connection, chunk)
    survivors = sorted(set(orphans).difference(ids))
    copies.promote(survivors)
    options.count_change(connection)
    return removed, [row.url for row in frontier.rows(connection, survivors).values() if row.status == Status.KEPT]


def covering(connection: Connection, address: Address) -> str | None:
    """The forgotten site or URL that `address` falls under."""
    site = next((site for site in sites.forgotten(connection) if is_within(address, site)), None)
    row = None if site else frontier.find(connection, address.key)
    return site or (row.url if row and row.cause == Cause.FORGOTTEN else None)


def ids_of_site(connection: Connection, site: str) -> list[int]:
    return [url_id for origin in _origins(connection, site) for url_id in sites.ids_at(connection, origin)]


def mark_site(connection: Connection, site: str, forgotten: bool) -> None:
    sites.change(connection, site, forgotten=forgotten)
    # What a server sends for a missing page is often its front page.
    for origin in _origins(connection, site):
        sites.drop_missing_page(connection, origin)


def allow_again(connection: Connection, url_id: int) -> bool:
    """The next crawl of its site judges it by its own scope and patterns, like any address that is new to it."""
    if frontier.row(connection, url_id).cause != Cause.FORGOTTEN:
        return False
    reason = phrase("forget.undone")
    frontier.change(connection, url_id, **because(reason, cause=Cause.SCOPE))
    return True


def _origins(connection: Connection, site: str) -> list[str]:
    known = sites.known_origins(connection)
    return [origin for origin in known if (address := parse_address(origin)) and is_within(address, site)]
