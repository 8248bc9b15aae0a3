"""Removing pages for good."""

from collections.abc import Sequence

from sqlalchemy import Connection, update

from smartspider.collection.copies import Copies
from smartspider.collection.recorder import FORGOTTEN
from smartspider.duplicates import Detector
from smartspider.store import examples, frontier, links, options, parts, reserve
from smartspider.store.schema import links as links_table
from smartspider.store.schema import urls
from smartspider.store.statements import in_chunks
from smartspider.visits.outcomes import STORED, Cause, Status

_WIPED = ("title", "score", "duplicate_of", "redirect_to", "canonical_key", "etag", "last_modified", "run_id")


def forget(connection: Connection, detector: Detector | None, ids: Sequence[int]) -> tuple[int, list[str]]:
    """Only the address stays, as the mark that keeps it from being fetched.

    Returns how many texts went, and the copies elsewhere that took their place.
    """
    ids = list(dict.fromkeys([*ids, *parts.joined_to(connection, ids)]))
    copies = Copies(connection, detector)
    mark = {"status": Status.EXCLUDED, "cause": Cause.FORGOTTEN, "reason": FORGOTTEN, "due": False}
    orphans, removed = [], 0
    for chunk in in_chunks(ids):
        stored = [row.id for row in frontier.rows(connection, chunk).values() if row.status in STORED]
        removed += len(stored)
        orphans += [orphan for url_id in stored for orphan in copies.withdraw(url_id)]
        connection.execute(update(urls).where(urls.c.id.in_(chunk)).values(dict.fromkeys(_WIPED) | mark))
        parts.remove(connection, chunk)
        reserve.remove(connection, chunk)
        examples.remove_urls(connection, chunk)
        links.remove_from(connection, chunk)
        # The text of a link is often the headline of the page that it leads to.
        connection.execute(update(links_table).where(links_table.c.target_id.in_(chunk)).values(anchor=""))
    survivors = sorted(set(orphans).difference(ids))
    copies.promote(survivors)
    options.count_change(connection)
    return removed, [row.url for row in frontier.rows(connection, survivors).values() if row.status == Status.KEPT]
