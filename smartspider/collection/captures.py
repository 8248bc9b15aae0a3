"""Of an archive's captures of one page, the latest stands, in whatever order they are read."""

from collections.abc import Sequence
from typing import Any

from smartspider.store import Connection, Row, frontier
from smartspider.visits.outcomes import STORED
from smartspider.visits.visit import Visit


def without_outdated(connection: Connection, visits: Sequence[Visit]) -> list[Visit]:
    """A capture that is older than the stored article, or than another of these, leaves its page unchanged."""
    dates = [(visit.target.key, visit.fetched_at) for visit in visits if visit.is_saved_page and visit.fetched_at]
    rows = frontier.by_key(connection, [key for key, _ in dates])
    dates += [(key, row.fetched_at) for key, row in rows.items() if _is_dated_by_its_fetch(row)]
    latest = dict(sorted(dates))
    return [
        Visit(visit.target, unchanged=True, fetched_at=latest[visit.target.key])
        if visit.is_saved_page and visit.fetched_at and visit.fetched_at < latest[visit.target.key]
        else visit
        for visit in visits
    ]


def _is_dated_by_its_fetch(row: Row[Any]) -> bool:
    """Not by its import, as earlier releases dated every page of an archive: reading that again corrects it."""
    return bool(row.status in STORED and row.fetched_at and (row.run_id or row.fetched_at != row.first_seen))
