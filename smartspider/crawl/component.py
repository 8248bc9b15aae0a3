"""How Scrapy's components find the run that they belong to. Under a user's own spider there is none."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

from scrapy.exceptions import NotConfigured

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from smartspider.crawl.session import Crawl

RUNS: WeakKeyDictionary[Crawler, Crawl] = WeakKeyDictionary()


class CrawlComponent:
    """A component that has a job only in a run."""

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.crawl = RUNS[crawler]

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        if crawler not in RUNS:
            raise NotConfigured
        return cls(crawler)
