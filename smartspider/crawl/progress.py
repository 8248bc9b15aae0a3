"""Shows a crawl at work: a live line on a terminal, a plain one now and then elsewhere."""

import sys

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.utils.asyncio import create_looping_call

from smartspider.base import console
from smartspider.base.phrases import phrase
from smartspider.crawl.component import CrawlComponent
from smartspider.crawl.summary import counts_line

_LIVE_SECONDS, _PLAIN_SECONDS = 0.25, 10.0


class Progress(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._ticker = create_looping_call(self._show)
        self._status = None
        if sys.stderr.isatty():
            from rich.console import Console

            self._status = Console(stderr=True).status("Starting")
        crawler.signals.connect(self._start, signals.spider_opened)
        crawler.signals.connect(self._stop, signals.spider_closed)

    def _start(self) -> None:
        sites = self.crawl.scope.sites
        named = ", ".join(sites[:3])
        if len(sites) > 3:
            named = phrase("list.more", items=named, n=len(sites) - 3)
        names = [repr(followed.key or followed.topic.name) for followed in self.crawl.rules.topics]
        code = "notice.crawling_for" if names else "notice.crawling"
        console.say(phrase(code, sites=named, n=len(names), topics=", ".join(names)))
        if self._status:
            self._status.start()
        self._ticker.start(_LIVE_SECONDS if self._status else _PLAIN_SECONDS, now=False)

    def _show(self) -> None:
        line = counts_line(self.crawl.tally)
        if not self.crawler.engine.running:
            line = phrase("notice.stopping", counts=line)
        if self._status:
            self._status.update(line)
        else:
            console.say(line)

    def _stop(self) -> None:
        if self._ticker.running:
            self._ticker.stop()
        if self._status:
            self._status.stop()
