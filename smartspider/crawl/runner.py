"""Runs a crawl to its end and reports it, for `smartspider crawl` and `scrapy crawl` alike."""

import gc
import os
import sys

import certifi
from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcessBase
from scrapy.settings import Settings

from smartspider import console
from smartspider.crawl.extras import Extras
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.session import Crawl
from smartspider.crawl.summary import summarise
from smartspider.errors import UserError
from smartspider.spiders.smart import SmartSpider

INTERRUPTED = 130


def run_crawl(options: CrawlOptions, process: CrawlerProcessBase | None = None) -> int:
    """Returns the exit code, or raises UserError. Scrapy allows this once in a process."""
    if sys.platform != "linux":
        # OpenSSL does not know where Windows and macOS keep their trusted certificates.
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    extras = Extras(options)
    crawl = Crawl(options)
    with crawl.database:
        process = process or AsyncCrawlerProcess(project_settings())
        process.crawl(SmartSpider, crawl=crawl, extras=extras)
        gc.freeze()  # what has been imported is never garbage
        process.start()
        if crawl.error:
            raise crawl.error
        if process.bootstrap_failed:
            raise UserError("Scrapy could not start the crawl; its log above says why")
        crawl.stop("interrupted")
        lines, failure = summarise(crawl)
    if failure:
        raise UserError(failure)
    for line in lines:
        console.say(line)
    return INTERRUPTED if crawl.ending == "interrupted" else 0


def project_settings() -> Settings:
    """Not from scrapy.cfg, so that the command works in any folder."""
    settings = Settings()
    settings.setmodule("smartspider.settings", priority="project")
    return settings
