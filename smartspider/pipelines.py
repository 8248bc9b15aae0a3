"""The stages of a page: cleaning, relevance, near-duplicates and storage."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import takewhile
from typing import Any, ClassVar, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem
from scrapy.settings import BaseSettings
from scrapy.utils.conf import build_component_list
from scrapy.utils.misc import load_object

from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.collection.rules import Rules, Stage
from smartspider.crawl.own_spiders import OwnArticles
from smartspider.crawl.stages import do_stage
from smartspider.extensions import OpenPages
from smartspider.items import PageItem, fields_of
from smartspider.pages import File
from smartspider.store.records import visit_record
from smartspider.visits.outcomes import Cause, Status
from smartspider.visits.visit import Visit

# A PDF can take seconds, in which the crawl goes on.
_FILE_READERS = ThreadPoolExecutor(2, "read-file")
_ENCODING = ThreadPoolExecutor(1, "judge-meaning")  # the encoder has threads of its own


class _Pipeline:
    """Works on the pages of a run. The articles of a user's own spider wait for storage, which does every stage."""

    stage: ClassVar[Stage | None] = None

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self._pages: OpenPages | None = getattr(crawler.spider, "open_pages", None)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_item(self, item: Any) -> Any:
        if self._pages and (page := self._pages.find(item)) is not None:
            return await self._process_page(page, self._pages)
        if {"url", "text"} <= (record := dict(fields_of(item))).keys():
            try:
                self._process_article(record)
            except ValueError as error:
                raise DropItem(f"it is not an article: {error}", log_level="WARNING") from None
        return item

    def _process_article(self, record: dict[str, Any]) -> None:
        pass

    def _own_articles(self) -> OwnArticles:
        return OwnArticles(
            self.crawler.spider, stages_in(self.crawler.settings), self._pages.crawl.options if self._pages else None
        )

    async def _process_page(self, page: PageItem, pages: OpenPages) -> Any:
        if self.stage and self.stage not in page.done:
            page.take_edits()
            await _do(self.stage, page.visit, pages.crawl.rules)
            page.show()
        return page


async def _do(stage: Stage, visit: Visit, rules: Rules) -> None:
    if stage is Stage.RELEVANCE and visit.article and rules.may_encode(visit.article):
        await asyncio.wrap_future(_ENCODING.submit(do_stage, stage, visit, rules, None, None))
    else:
        do_stage(stage, visit, rules, None, None)


class CleaningPipeline(_Pipeline):
    stage = Stage.CLEANING

    async def _process_page(self, page: PageItem, pages: OpenPages) -> PageItem:
        document, page.document = page.document, None
        work = Stage.CLEANING, page.visit, pages.crawl.rules, document, page.missing_page
        if isinstance(document, File):
            await asyncio.wrap_future(_FILE_READERS.submit(do_stage, *work))
        else:
            do_stage(*work)
        page.take_edits()  # what an earlier pipeline has set stands
        page.show()
        return page


class RelevancePipeline(_Pipeline):
    stage = Stage.RELEVANCE

    def open_spider(self) -> None:
        self._others = None if Stage.STORAGE in stages_in(self.crawler.settings) else self._own_articles()

    def _process_article(self, record: dict[str, Any]) -> None:
        if self._others and (objection := self._others.objection(record)):
            raise DropItem(objection)


class DuplicatesPipeline(_Pipeline):
    """Takes the fingerprint. The decision is made inside the write transaction, where no other crawl can race it."""

    stage = Stage.DUPLICATES


class StoragePipeline(_Pipeline):
    """Commits the page. Only a kept article that is new or has changed goes on, as a record, to the feeds."""

    stage = Stage.STORAGE

    def open_spider(self) -> None:
        self._others = self._own_articles()

    def close_spider(self) -> None:
        self._others.close()

    def _process_article(self, record: dict[str, Any]) -> None:
        if (outcome := self._others.add(record)).status != Status.KEPT:
            raise DropItem(outcome.reason)

    async def _process_page(self, page: PageItem, pages: OpenPages) -> dict[str, Any]:
        page.take_edits()
        visit = page.visit
        if not (visit.status or visit.article or visit.unchanged):
            visit.turn_away(Status.EXCLUDED, phrase("stage.no_cleaning"), Cause.LEFT_OUT)
        # For a text that a pipeline gave it after those stages. The rules of a stage that is left out do nothing.
        if not visit.reason:
            await _do(Stage.RELEVANCE, visit, pages.crawl.rules)
        if not visit.fingerprint:
            do_stage(Stage.DUPLICATES, visit, pages.crawl.rules, None, None)
        visit, outcome = await pages.settle(page)
        if not outcome:
            raise DropItem("the database could not be written")
        if outcome.is_part:
            if not outcome.whole:
                raise DropItem("one page of a split article")
            visit, outcome = outcome.whole
        if outcome.status != Status.KEPT or not outcome.changed:
            raise DropItem(outcome.reason)
        record = visit_record(visit, outcome)
        return record | {name: value for name, value in page.items() if name not in record}


class FeedPipeline(_Pipeline):
    """Stands last where storage is left out, so that the feeds still get only the articles that are on topic."""

    async def _process_page(self, page: PageItem, pages: OpenPages) -> PageItem:
        page.take_edits()
        if page.visit.status or page.visit.unchanged:
            if page.visit.status == Status.OFF_TOPIC:
                page.visit.turn_away(Status.EXCLUDED, page.visit.reason, Cause.LEFT_OUT)
            raise DropItem(page.visit.reason)
        return page


def stages_in(settings: BaseSettings) -> frozenset[Stage]:
    return frozenset(one.stage for one in _pipelines(settings) if _is_ours(one) and one.stage)


def leading_stages(settings: BaseSettings) -> tuple[Stage, ...]:
    """Those that come before storage and before any pipeline of the user's, which is all that a worker may do."""
    stock = {one: one.stage for one in (CleaningPipeline, RelevancePipeline, DuplicatesPipeline)}
    return tuple(stock[one] for one in takewhile(stock.__contains__, _pipelines(settings)))


def _is_ours(pipeline: Any) -> bool:
    return isinstance(pipeline, type) and issubclass(pipeline, _Pipeline)


def _pipelines(settings: BaseSettings) -> list[Any]:
    try:
        return list(
            map(load_object, build_component_list(settings.get_component_priority_dict_with_base("ITEM_PIPELINES")))
        )
    except (ImportError, NameError, ValueError) as error:
        raise UserError(f"a pipeline in ITEM_PIPELINES cannot be loaded: {error}; check its path") from None
