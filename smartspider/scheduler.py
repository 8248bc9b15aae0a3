"""The priority queue of Scrapy's scheduler: one of Scrapy's own for each site, and the sites in turn."""

from collections import Counter, deque
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.pqueues import DownloaderAwarePriorityQueue, QueueProtocol, ScrapyPriorityQueue

from smartspider.crawl.component import RUNS
from smartspider.crawl.fetch.requests import site_of


class SiteTurnsQueue:
    """Hands out a request only when its site has a free connection, so the order is decided here."""

    def __init__(self, crawler: Crawler, queue_class: type[QueueProtocol]) -> None:
        self._crawler = crawler
        self._queue_class = queue_class
        self._feeder = RUNS[crawler].feeder
        self._options_for = RUNS[crawler].plan.options_for
        self._sites: dict[str, ScrapyPriorityQueue] = {}  # the next to be served comes first
        self._over_budget: deque[Request] = deque()

    @classmethod
    def from_crawler(
        cls, crawler: Crawler, downstream_queue_cls: type[QueueProtocol], *others: Any, **named: Any
    ) -> Self | DownloaderAwarePriorityQueue:
        if crawler in RUNS:
            return cls(crawler, downstream_queue_cls)
        return DownloaderAwarePriorityQueue.from_crawler(crawler, downstream_queue_cls, *others, **named)

    def push(self, request: Request) -> None:
        site = site_of(request)
        if site not in self._sites:
            self._sites[site] = ScrapyPriorityQueue(self._crawler, self._queue_class, "")
        self._sites[site].push(request)

    def pop(self) -> Request | None:
        # The budget comes back when a page turns out not to have been asked for.
        while self._over_budget and not self._feeder.budget_spent:
            self.push(self._over_budget.popleft())
        while request := self._next_in_turn():
            if "lease" not in request.meta or self._feeder.start(request.meta["lease"]):
                return request
            self._over_budget.append(request)
        return None

    def close(self) -> list[int]:
        return []

    def __len__(self) -> int:
        return sum(map(len, self._sites.values()))

    def _next_in_turn(self) -> Request | None:
        if not self._sites:
            return None
        busy = Counter(map(site_of, self._crawler.engine.downloader.active))
        site = next((site for site in self._sites if busy[site] < self._options_for(site).concurrency), None)
        if site is None:
            return None
        queue = self._sites.pop(site)
        request = queue.pop()
        if len(queue):
            self._sites[site] = queue
        return request
