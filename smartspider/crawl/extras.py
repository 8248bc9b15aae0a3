"""The parts of a crawl that exist only when asked for: a renderer and an archive. Otherwise neither is imported."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from smartspider.base.errors import UserError
from smartspider.collection import queueing
from smartspider.crawl.component import RUNS
from smartspider.crawl.options import CrawlOptions

if TYPE_CHECKING:
    from smartspider.crawl.fetch.archive import Archive
    from smartspider.crawl.render.renderer import Renderer


class Extras:
    def __init__(self, options: CrawlOptions) -> None:
        """Raises UserError for an absent renderer or an unusable archive, before anything is fetched."""
        self.renderer: Renderer | None = None
        self._archive: Archive | None = None
        if options.render != "off":
            from smartspider.crawl import render

            self.renderer = render.choose_renderer(options)
        if options.warc:
            from smartspider.crawl.fetch import archive

            self._archive = archive.Archive(options.warc, options)

    def connect(self, crawler: Crawler) -> None:
        self._crawler = crawler
        if self.renderer:
            crawler.signals.connect(self._start_rendering, signals.spider_opened)
            crawler.signals.connect(self.renderer.close, signals.spider_closed)
        if self._archive:
            crawler.signals.connect(self._keep, signals.response_downloaded)
            crawler.signals.connect(self._archive.close, signals.engine_stopped)

    async def _start_rendering(self) -> None:
        assert self.renderer
        self.renderer.open(self._crawler)
        crawl = RUNS[self._crawler]
        crawl.feeder.offer(await crawl.transact(partial(queueing.retry_shells, of_sites=crawl.sites)) or [])

    def _keep(self, request: Request, response: Response) -> None:
        assert self._archive
        try:
            self._archive.add(request, response)
        except UserError as error:
            RUNS[self._crawler].fail(error)
