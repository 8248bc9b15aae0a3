"""The feeder for --order best-first: the most promising URLs of the most promising sites, a few at a time."""

import heapq
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from smartspider.base import console
from smartspider.base.phrases import phrase
from smartspider.collection import runs
from smartspider.collection.followed import Followed
from smartspider.crawl.frontier.feeder import LEFTOVERS_AT_ONCE, MOST_SITES_AT_ONCE, PAGES_BETWEEN_SITEMAPS, Feeder
from smartspider.crawl.frontier.priorities import Ranking
from smartspider.crawl.options import CrawlOptions
from smartspider.store import Connection, Database, frontier
from smartspider.visits.visit import Lease, Visit

# A site waits while its best URL has less than this share of the best site's priority.
_SHARE_OF_BEST = 0.5
_PATIENCE_SECONDS = 3.0  # that share halves in this time while nothing is leased, so a slow site cannot stall the rest
_PAGES_PER_EXTRA_LEASE = 100
_WEAK = 0.3  # when the best links are worse than this, sitemaps are read sooner
_WEAK_PAGES_BETWEEN_SITEMAPS = 5
_QUIET_SECONDS = 2.0


class BestFirstFeeder(Feeder):
    def __init__(self, run: int, options: CrawlOptions, topics: Sequence[Followed]) -> None:
        super().__init__(run, options.concurrency, options.max_pages, options.max_depth)
        # With few sites and no page budget, a poor site's fetches take nothing from a good one.
        self._sites_compete = options.follow_external or options.max_pages is not None
        # From the writer's thread: a site, a priority, and whether that is known to be the site's highest.
        self._news: deque[tuple[str, float, bool]] = deque()
        self._ranking = Ranking(topics, options.max_depth, lambda site, best: self._news.append((site, best, False)))
        self._best: dict[str, float] = {}  # no URL that a site has waiting is better than this
        self._flying: dict[str, float] = {}  # the best priority in each site's latest lease
        self._heap: list[tuple[float, str]] = []  # the waiting sites, best first, among entries that are out of date
        self._in_heap: dict[str, float] = {}
        self._leased: Counter[str] = Counter()
        self._last_lease = time.monotonic()
        self._floors: dict[str, float] = {}
        self._rested: set[str] = set()

    def prepare(self, database: Database, sites: Sequence[str] | None) -> None:
        """In many short transactions, so that other commands can still write, and an interruption loses little."""
        speak_at = time.monotonic() + _QUIET_SECONDS
        with database.write() as connection:
            self._ranking.resume(connection)
        for step in (self._ranking.take_over, self._ranking.rate_due):
            after: int | None = 0
            while after is not None:
                with database.write() as connection:
                    runs.keep_alive(connection, self._run)
                    after = step(connection, after)
                if time.monotonic() > speak_at:
                    console.say(phrase("notice.ranking_links"))
                    speak_at = float("inf")
        self._news.clear()
        with database.read() as connection:
            for site in sites or frontier.sites_with_work(connection):
                self._best[site] = frontier.best_priority(connection, site, self.max_depth_of(site))

    def observe(self, connection: Connection, visits: Sequence[Visit]) -> None:
        self._ranking.observe(connection, visits)

    def offer(self, sites: Iterable[str]) -> None:
        for site in sites:
            super().offer([site])
            self._line_up(site)

    def wanted(self, is_paused: Callable[[str], bool]) -> dict[str, int]:
        self._read_news()
        if self.budget_spent:
            return {}
        active = {
            site: max(self._best.get(site, 0.0), self._flying.get(site, 0.0))
            for site in self._out
            if not is_paused(site) and site not in self._closed
        }
        top = max(active.values(), default=0.0)
        newcomers = self._best_waiting(MOST_SITES_AT_ONCE - len(active), top, is_paused)
        standing = active | newcomers
        top = max(standing.values(), default=0.0)
        floor = self._floor(top)
        self._floors = {site: 0.0 if priority == top else floor for site, priority in standing.items()}
        ready = [site for site in active if site in self._refillable and self._best.get(site, 0) >= self._floors[site]]
        wanted = {site: room for site in (*ready, *newcomers) if (room := self._allowance(site) - self._out[site]) > 0}
        self._rested = set(newcomers)
        for site in wanted:
            self._refillable.discard(site)
            self._waiting.pop(site, None)
        return wanted

    def lease(self, connection: Connection, wanted: dict[str, int]) -> list[Lease]:
        by_site = [self._lease_from(connection, site, count) for site, count in wanted.items()]
        return [lease for turn in zip_longest(*by_site) for lease in turn if lease]

    def took(self, leases: Iterable[Lease], *, free: bool = False) -> None:
        leases = list(leases)
        super().took(leases, free=free)
        if leases and not free:
            self._last_lease = time.monotonic()
            self._leased.update(lease.site for lease in leases)
        self._read_news()

    def _allowance(self, site: str) -> int:
        """A leased URL is deaf to new evidence. That matters most while little is known, so leases start small."""
        leased = self._leased[site]
        return min(1 + leased // 2, self._lease_size + leased // _PAGES_PER_EXTRA_LEASE, max(24, 3 * self._lease_size))

    def _floor(self, top: float) -> float:
        patience: float = 0.5 ** ((time.monotonic() - self._last_lease) // _PATIENCE_SECONDS)
        return _SHARE_OF_BEST * min(top, 1.0) * patience if self._sites_compete else 0.0

    def _best_waiting(self, room: int, top: float, is_paused: Callable[[str], bool]) -> dict[str, float]:
        chosen: dict[str, float] = {}
        paused = []
        while self._heap and len(chosen) < room and -self._heap[0][0] >= self._floor(top):
            negated, site = heapq.heappop(self._heap)
            if self._in_heap.get(site) != -negated:
                continue
            del self._in_heap[site]
            if is_paused(site):
                paused.append(site)
            elif site in self._waiting:
                chosen[site] = -negated
                top = max(top, -negated)
        for site in paused:
            self._line_up(site)
        return chosen

    def _line_up(self, site: str) -> None:
        priority = self._best.get(site, 0.0)
        if site in self._waiting and self._in_heap.get(site) != priority:
            self._in_heap[site] = priority
            heapq.heappush(self._heap, (-priority, site))

    def _read_news(self) -> None:
        while self._news:
            site, priority, is_highest = self._news.popleft()
            self._best[site] = priority if is_highest else max(priority, self._best.get(site, 0.0))
            if is_highest and priority:
                self.offer([site])
            self._line_up(site)

    def _lease_from(self, connection: Connection, site: str, count: int) -> list[Lease]:
        run, depth = self._run, self.max_depth_of(site)
        best = frontier.best_priority(connection, site, depth)
        if best:
            pages = frontier.lease_best(connection, run, site, count, self._floors[site], depth)
        else:  # such as those that a breadth-first process has just found
            pages = frontier.lease_pages(connection, run, site, count, depth)
        self._flying[site] = best if pages else self._flying.get(site, 0.0) * (site not in self._rested)
        left = frontier.best_priority(connection, site, depth) if pages else best
        self._news.append((site, left, True))

        weight = PAGES_BETWEEN_SITEMAPS // _WEAK_PAGES_BETWEEN_SITEMAPS if left < _WEAK else 1
        self._since_sitemap[site] += weight * len(pages)
        if not (best or pages) or self._since_sitemap[site] >= PAGES_BETWEEN_SITEMAPS:
            del self._since_sitemap[site]
            pages += frontier.lease_sitemap(connection, run, site, depth)
        if not (best or pages) and site in self._rested:
            pages += frontier.lease_leftovers(connection, run, site, LEFTOVERS_AT_ONCE, depth)
        return pages
