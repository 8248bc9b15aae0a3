"""What an archive says of pages that it holds no text of: that they redirect, or had not changed."""

from typing import NamedTuple

from smartspider.collection.page_writer import MOST_HOPS
from smartspider.store import Connection, frontier, options
from smartspider.visits.outcomes import READ, Cause


class Redirect(NamedTuple):
    key: str
    to_key: str


class Revisit(NamedTuple):
    key: str
    at: str
    same_as_at: str | None = None  # when the reply that it repeats was fetched


def note_redirects(connection: Connection, redirects: list[Redirect]) -> None:
    """A link to such an address counts for the page at its end. The address stays unread, for a crawl to ask itself."""
    leads_to, changed = dict(redirects), False
    for key in leads_to:
        row = frontier.find(connection, key)
        if not row or row.cause != Cause.SCOPE or row.run_id is not None:
            continue
        landing = _landing(connection, key, leads_to)
        if landing not in (None, row.id, row.redirect_to):
            frontier.change(connection, row.id, redirect_to=landing)
            changed = True
    if changed:
        options.count_change(connection)


def _landing(connection: Connection, key: str, leads_to: dict[str, str]) -> int | None:
    for _ in range(MOST_HOPS):
        row = frontier.find(connection, key := leads_to[key])
        if key not in leads_to or (row and row.status in READ):
            return (row.redirect_to or row.id) if row else None
    return None


def note_revisits(connection: Connection, revisits: list[Revisit]) -> int:
    """Returns how many were of a page that we hold. A text older than the repeated reply may be another text."""
    held = 0
    for key, at, same_as_at in sorted(revisits, key=lambda revisit: revisit.at):
        row = frontier.find(connection, key)
        if row and row.status in READ and row.fetched_at and row.fetched_at >= (same_as_at or ""):
            frontier.change(connection, row.id, fetched_at=max(at, row.fetched_at))
            held += 1
    return held
