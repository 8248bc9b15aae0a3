"""How Scrapy's components reach the run that they belong to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, cast

if TYPE_CHECKING:
    from scrapy.crawler import Crawler

    from smartspider.crawl.session import Crawl


def crawl_of(crawler: Crawler) -> Crawl:
    return cast("Crawl", getattr(crawler.spider, "crawl", None))


class CrawlComponent:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.crawl = crawl_of(crawler)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
