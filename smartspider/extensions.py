"""Settles each page's lease, whatever becomes of its item."""

import asyncio
from collections.abc import Mapping
from typing import Any

from scrapy import signals
from scrapy.crawler import Crawler
from twisted.python.failure import Failure

from smartspider.base.phrases import phrase
from smartspider.crawl.component import CrawlComponent
from smartspider.items import PageItem
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.visit import Outcome, Visit

_SWEEP_SECONDS = 1.0


class OpenPages(CrawlComponent):
    """The pages that are on their way through the pipelines. The spider turns this on, as no run can end without it."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._pages: dict[int, PageItem] = {}  # by identity
        self._sweeper: asyncio.Task[None] | None = None
        crawler.signals.connect(self._scraped, signals.item_scraped)
        crawler.signals.connect(self._dropped, signals.item_dropped)
        crawler.signals.connect(self._failed, signals.item_error)
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def add(self, page: PageItem) -> PageItem:
        page.show()
        self._pages[id(page)] = page
        return page

    def find(self, item: Any) -> PageItem | None:
        """The page that an item is, or that a pipeline has passed on a copy of."""
        if item is None:
            raise TypeError("a pipeline returned nothing; its process_item must return the item")
        if (page := self._pages.get(id(item))) is None and isinstance(item, Mapping):
            page = next((page for page in self._pages.values() if _is_copy(item, page)), None)
            if page is not None:
                page.clear()
                page.update(item)
        return page

    async def settle(self, page: PageItem) -> tuple[Visit, Outcome | None]:
        """Records the page with its links, which ends its lease. There is no outcome if the database failed."""
        del self._pages[id(page)]
        visit, *others = page.visits()
        commit = self.crawl.commit
        outcome = (await asyncio.gather(*map(commit, (visit, *others))))[0] if others else await commit(visit)
        if outcome:
            self.crawler.stats.inc_value(f"smartspider/{outcome.status if outcome.changed else 'unchanged'}")
        return visit, outcome

    async def _scraped(self, item: Any) -> None:
        await self._unstored(item, Status.EXCLUDED, phrase("stage.no_storage"), Cause.LEFT_OUT)

    async def _dropped(self, item: Any, exception: Exception) -> None:
        await self._unstored(item, Status.EXCLUDED, phrase("stage.dropped", error=str(exception)[:500]), Cause.DROPPED)

    async def _failed(self, item: Any, failure: Failure) -> None:
        await self._unstored(
            item, Status.FAILED, phrase("stage.failed", error=repr(failure.value)[:500]), Cause.TEMPORARY
        )

    async def _unstored(self, item: Any, status: Status, reason: str, cause: Cause) -> None:
        """A page that had no article to lose keeps its own outcome."""
        if (page := self._pages.get(id(item))) is None:
            return
        if page.visit.status in (None, Status.OFF_TOPIC) and not page.visit.unchanged:
            page.visit.turn_away(status, reason, cause)
        await self.settle(page)

    async def _sweep(self) -> None:
        """No signal tells of an item that a spider middleware kept back."""
        lost = Status.EXCLUDED, phrase("stage.lost"), Cause.DROPPED
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            if (scraper := self.crawler.engine.scraper.slot) and scraper.is_idle():
                await asyncio.gather(*(self._unstored(page, *lost) for page in list(self._pages.values())))

    def _start(self) -> None:
        self._sweeper = asyncio.create_task(self._sweep())

    def _stop(self) -> None:
        if self._sweeper:
            self._sweeper.cancel()


def _is_copy(item: Mapping[str, Any], page: PageItem) -> bool:
    """A copy that has another address still holds the very same string."""
    return item.get("url") == page.get("url") or (bool(item.get("text")) and item["text"] is page.get("text"))
