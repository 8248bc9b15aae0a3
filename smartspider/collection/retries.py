"""When a page that failed is asked for again."""

from datetime import datetime
from typing import Any

from smartspider.store import Row
from smartspider.visits.outcomes import PASSING_WALLS, WALLS, Cause
from smartspider.visits.visit import Visit

MOST_FAILED_RUNS = 3  # after which a page waits
_SHORTEST_WAIT, _LONGEST_WAIT = 2, 7 * 24 * 3600


def next_try(visit: Visit, row: Row[Any], now: float, *, is_spared: bool) -> float | None:
    """Each wait is twice the last, so the first ones suit the pace at which runs come. None if it is not retried.

    A page that `is_spared` keeps what it had, and is only missed if it names other pages.
    """
    is_blocked = visit.cause == Cause.REFUSED and visit.fetch and visit.fetch.http_status == 403
    if not (is_blocked or visit.cause in (Cause.TEMPORARY, *WALLS)) or (is_spared and not row.lane):
        return None
    is_early = not row.failed_check if is_spared else row.failures + 1 < MOST_FAILED_RUNS
    if is_early and not is_blocked:
        return now
    if visit.cause in WALLS and visit.cause not in PASSING_WALLS:
        return None
    waited = now - datetime.fromisoformat(row.fetched_at).timestamp() if row.fetched_at else 0
    return now + min(max(2 * waited, _SHORTEST_WAIT), _LONGEST_WAIT)
