"""Shares a page budget between the seeds of one site, which take turns to lease the pages that each leads to."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from smartspider.store import Connection, links
from smartspider.visits.visit import Lease


@dataclass(order=True)
class _Share:
    pages: int  # leased so far
    seed: int
    ahead: deque[int] = field(compare=False)  # breadth-first
    out: list[int] = field(default_factory=list, compare=False)  # whose links are yet to come


class SeedShares:
    """A page that several seeds lead to counts for the first to reach it. One that runs dry leaves its share."""

    def __init__(self, site: str, seeds: Iterable[int]) -> None:
        self._site = site
        self._seeds = set(seeds)
        self._reached: set[int] = set()
        self._ready = [_Share(0, seed, deque([seed])) for seed in sorted(self._seeds)]  # a heap

    @property
    def is_spent(self) -> bool:
        return not self._ready

    def lease(
        self, connection: Connection, count: int, budget: int, out: set[int], take: Callable[[int], list[Lease]]
    ) -> list[Lease]:
        """`out` has the URLs that are on their way, and gains these. `take` leases one if it is due."""
        leases: list[Lease] = []
        waiting: list[_Share] = []  # for the links of pages that are on their way
        lead = budget // (2 * len(self._ready))  # that a seed may gain over one whose pages are slow
        while self._ready and len(leases) < count and not (waiting and self._ready[0].pages > waiting[0].pages + lead):
            share = heapq.heappop(self._ready)
            if taken := self._next(connection, share, out, take):
                leases += taken
                share.pages += 1
                share.out.append(taken[0].id)
                out.add(taken[0].id)
                heapq.heappush(self._ready, share)
            elif share.out:
                waiting.append(share)
        for share in waiting:
            heapq.heappush(self._ready, share)
        return leases

    def _next(
        self, connection: Connection, share: _Share, out: set[int], take: Callable[[int], list[Lease]]
    ) -> list[Lease]:
        """Passes through the pages that are read already, so a run that continues another is shared too."""
        while True:
            while share.ahead:
                if (url_id := share.ahead.popleft()) not in self._reached:
                    self._reached.add(url_id)
                    if taken := take(url_id):
                        return taken
                    share.out.append(url_id)
            if not (done := [url_id for url_id in share.out if url_id not in out]):
                return []
            share.out = [url_id for url_id in share.out if url_id in out]
            share.ahead.extend(each for each in links.targets(connection, done, self._site) if each not in self._seeds)
