"""What one run has done so far."""

import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from smartspider.store import Connection, sites
from smartspider.visits.outcomes import DISCOVERY, READ, UNCHANGED, Cause, Status
from smartspider.visits.visit import Outcome, Visit


@dataclass
class Tally:
    started: float = field(default_factory=time.monotonic)
    fetched: int = 0
    answered: int = 0  # pages, sitemaps and feeds that could be read, or had not changed
    busy_replies: int = 0
    # As each page was first judged, for the progress line, until the summary puts the final outcomes here.
    statuses: Counter[str] = field(default_factory=Counter)
    setbacks: Counter[tuple[Status, str | None]] = field(default_factory=Counter)  # by status and cause
    examples: dict[tuple[Status, str | None], str] = field(default_factory=dict)
    seed_problems: dict[str, str] = field(default_factory=dict)  # by key
    held_back: dict[str, str] = field(default_factory=dict)  # why, by origin or site

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started

    def count(self, visit: Visit, outcome: Outcome) -> None:
        self.answered += visit.unchanged or visit.status is None or visit.status in READ
        self.answered += visit.cause in (Cause.DROPPED, Cause.LEFT_OUT)
        if visit.kind in DISCOVERY:
            return
        if visit.status == Status.FAILED and visit.lease and visit.lease.depth == 0:
            self.seed_problems[visit.target.key] = visit.reason
        self.fetched += visit.fetch is not None
        # A stored article outlives a failed check, but the check still failed.
        status = visit.status if visit.cause and not outcome.changed and visit.status else outcome.status
        if not outcome.changed and not visit.cause:
            self.statuses[UNCHANGED] += 1
            return
        self.statuses[status] += 1
        if status != Status.KEPT:
            self.setbacks[status, visit.cause] += 1
            self.examples.setdefault((status, visit.cause), visit.reason if visit.cause else outcome.reason)


class TrafficLog:
    """Adds each batch's downloads to their sites' totals."""

    def __init__(self) -> None:
        self._last_seen: dict[str, float] = {}

    def opened(self, site: str) -> None:
        self._last_seen.setdefault(site, time.monotonic())

    def write(self, connection: Connection, visits: Sequence[Visit]) -> None:
        by_site = defaultdict(list)
        for visit in visits:
            if visit.fetch and visit.lease:
                by_site[visit.lease.site].append(visit.fetch)
        now = time.monotonic()
        for site, fetches in by_site.items():
            sites.add_traffic(
                connection,
                site,
                fetches=len(fetches),
                bytes=sum(fetch.size for fetch in fetches),
                fetch_seconds=sum(fetch.seconds for fetch in fetches),
                crawl_seconds=now - self._last_seen.get(site, now),
            )
            self._last_seen[site] = now
