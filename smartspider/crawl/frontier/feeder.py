"""Takes small leases from the frontier table, site by site, and keeps the run's page budget."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import islice, zip_longest

from smartspider.crawl.frontier.seed_shares import SeedShares
from smartspider.store import Connection, Database, frontier
from smartspider.visits.outcomes import DISCOVERY, Kind
from smartspider.visits.visit import Lease, Visit

MOST_SITES_AT_ONCE = 100
# A news site can have thousands of sitemaps, which must not use up a run before any page is read.
PAGES_BETWEEN_SITEMAPS = 50
LEFTOVERS_AT_ONCE = 4


class Feeder:
    """Used from the event loop alone, apart from `lease` and `observe`, which the writer runs."""

    def __init__(self, run: int, lease_size: int, max_pages: int | None, max_depth: int | None) -> None:
        self._run = run
        self._lease_size = lease_size
        self.max_depth_of: Callable[[str], int | None] = lambda site: max_depth
        self._budget = max_pages
        self._out: Counter[str] = Counter()  # leased, and not yet recorded
        self._refillable: set[str] = set()  # sites in _out that may have more
        self._waiting: dict[str, None] = {}  # the other sites that may have work, in turn
        self._closed: set[str] = set()
        self._started: dict[int, bool] = {}  # by URL id: whether it was charged to the budget
        self._free: set[int] = set()
        self._since_sitemap: Counter[str] = Counter()
        self._out_ids: set[int] = set()
        self._shares: dict[str, SeedShares] = {}  # by site

    @property
    def budget_spent(self) -> bool:
        return self._budget == 0

    @property
    def idle(self) -> bool:
        """Whether nothing is on its way, and nothing more can be started."""
        if self.budget_spent:
            return not self._started and not self._free
        return not self._out and not self._waiting

    def is_fetching(self, site: str) -> bool:
        return site in self._out

    def has_in_line(self, site: str) -> bool:
        return site in self._waiting

    def share_between(self, site: str, seeds: Sequence[int]) -> None:
        """Without a budget, or with one seed, there is nothing to share."""
        if self._budget is not None and len(seeds) > 1:
            self._shares[site] = SeedShares(site, seeds)

    def prepare(self, database: Database, sites: Sequence[str] | None) -> None:
        """Called before the first lease. Breadth-first order needs only the depths, which are always kept."""

    def observe(self, connection: Connection, visits: Sequence[Visit]) -> None:
        """Called in the transaction that has recorded `visits`."""

    def offer(self, sites: Iterable[str]) -> None:
        """These sites may have URLs that are due."""
        for site in sites:
            if site in self._closed:
                continue
            if site in self._out:
                self._refillable.add(site)
            else:
                self._waiting[site] = None

    def close(self, site: str) -> None:
        self._closed.add(site)
        self._refillable.discard(site)
        self._waiting.pop(site, None)

    def wanted(self, is_paused: Callable[[str], bool]) -> dict[str, int]:
        """How many URLs to lease now, by site."""
        if self.budget_spent:
            return {}
        room = max(MOST_SITES_AT_ONCE - sum(not is_paused(site) for site in self._out), 0)
        wanted = dict.fromkeys(islice((site for site in self._waiting if not is_paused(site)), room), self._lease_size)
        # While sites queue for room, the active ones run dry and go to the back.
        if room > len(wanted) or len(wanted) == len(self._waiting):
            low = (site for site in self._refillable if 2 * self._out[site] <= self._lease_size)
            wanted |= {site: self._lease_size - self._out[site] for site in low if not is_paused(site)}
        for site in wanted:
            self._refillable.discard(site)
            self._waiting.pop(site, None)
        return wanted

    def lease(self, connection: Connection, wanted: dict[str, int]) -> list[Lease]:
        """The sites alternate, or the first would spend a small budget before the next had a turn."""
        by_site = []
        for site, count in wanted.items():
            pages = self._lease_pages(connection, site, count)
            by_site.append(pages)
            self._since_sitemap[site] += len(pages)
            if not pages or self._since_sitemap[site] >= PAGES_BETWEEN_SITEMAPS:
                del self._since_sitemap[site]
                pages += frontier.lease_sitemap(connection, self._run, site, self.max_depth_of(site))
            if not pages and count == self._lease_size:
                pages += frontier.lease_leftovers(
                    connection, self._run, site, LEFTOVERS_AT_ONCE, self.max_depth_of(site)
                )
        return [lease for turn in zip_longest(*by_site) for lease in turn if lease]

    def _lease_pages(self, connection: Connection, site: str, count: int) -> list[Lease]:
        shares, max_depth = self._shares.get(site), self.max_depth_of(site)
        if shares and not shares.is_spent:
            take = partial(frontier.lease_page, connection, self._run, site, max_depth)
            unleased = max((self._budget or 0) - len(self._out_ids), 0)
            if (pages := shares.lease(connection, count, unleased, set(self._out_ids), take)) or not shares.is_spent:
                return pages
        return frontier.lease_pages(connection, self._run, site, count, max_depth)

    def took(self, leases: Iterable[Lease], *, free: bool = False) -> None:
        for lease in leases:
            if lease.site in self._waiting:
                del self._waiting[lease.site]
                self._refillable.add(lease.site)
            self._out[lease.site] += 1
            self._out_ids.add(lease.id)
            if free:
                self._free.add(lease.id)
            elif lease.kind != Kind.SITEMAP:
                self.offer([lease.site])

    def start(self, lease: Lease) -> bool:
        """Whether the budget lets this URL be fetched. Charges for it if so, but once only."""
        if lease.id in self._started:
            return True
        free = lease.id in self._free
        if self.budget_spent and not free:
            return False
        self._free.discard(lease.id)
        self._started[lease.id] = charged = not free and lease.kind not in DISCOVERY
        if charged and self._budget is not None:
            self._budget -= 1
        return True

    def settle(self, lease: Lease, *, tried: bool) -> None:
        if self._started.pop(lease.id, False) and not tried and self._budget is not None:
            self._budget += 1
        if lease.kind == Kind.SITEMAP:
            self.offer([lease.site])
        self._out_ids.discard(lease.id)
        self._out[lease.site] -= 1
        if self._out[lease.site] <= 0:
            del self._out[lease.site]
            self._refillable.discard(lease.site)
            self.offer([lease.site])
