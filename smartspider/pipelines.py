"""The stages of a page: cleaning, relevance, near-duplicates and storage."""

import asyncio
import logging
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from scrapy.exceptions import DropItem

from smartspider.crawl.component import CrawlComponent
from smartspider.items import PageItem
from smartspider.pages import File
from smartspider.store.records import visit_record
from smartspider.visits.cleaning import clean, read_file
from smartspider.visits.outcomes import Cause, Status

logger = logging.getLogger(__name__)

# A PDF can take seconds, in which the crawl goes on.
_FILE_READERS = ThreadPoolExecutor(2, "read-file")


class _MarkingPipeline(CrawlComponent, ABC):
    @abstractmethod
    def mark(self, item: PageItem) -> None: ...

    async def process_item(self, item: PageItem) -> PageItem:
        return self._marked(item)

    def _marked(self, item: PageItem) -> PageItem:
        if item.is_judged:
            return item
        try:
            self.mark(item)
        except Exception as error:
            # The page still needs an outcome, or every later run would stumble on it too.
            logger.debug("Could not read %s", item.visit.target.url, exc_info=True)
            item.visit.decide(Status.FAILED, f"could not be read: {error!r:.200}", Cause.LIMIT)
        return item


class CleaningPipeline(_MarkingPipeline):
    async def process_item(self, item: PageItem) -> PageItem:
        if isinstance(item.document, File):
            return await asyncio.wrap_future(_FILE_READERS.submit(self._marked, item))
        return self._marked(item)

    def mark(self, item: PageItem) -> None:
        document, item.document = item.document, None
        if isinstance(document, File):
            read_file(item.visit, document)
        elif document:
            clean(item.visit, document, item.missing_page)


class RelevancePipeline(_MarkingPipeline):
    def mark(self, item: PageItem) -> None:
        self.crawl.rules.judge_relevance(item.visit)


class DuplicatesPipeline(_MarkingPipeline):
    """Takes the fingerprint. The decision is made inside the write transaction, where no other crawl can race it."""

    def mark(self, item: PageItem) -> None:
        self.crawl.rules.fingerprint(item.visit)


class StoragePipeline(CrawlComponent):
    async def process_item(self, item: PageItem) -> dict[str, Any]:
        outcome = await self.crawl.commit(item.visit)
        if not outcome:
            raise DropItem("the database could not be written")
        self.crawler.stats.inc_value(f"smartspider/{outcome.status if outcome.changed else 'unchanged'}")
        visit = item.visit
        if outcome.is_part:
            if not outcome.whole:
                raise DropItem("one page of a split article")
            visit, outcome = outcome.whole
        if outcome.status != Status.KEPT or not outcome.changed:
            raise DropItem(outcome.reason)
        return visit_record(visit, outcome)
