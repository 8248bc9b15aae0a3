"""Runs a crawl to its end and reports it, for `scrapy crawl` and `smartspider crawl` alike."""

import argparse
import gc
import os
import sys
from pathlib import Path

import certifi
from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcessBase
from scrapy.settings import Settings

from indexer.io.tuning import tune_process
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.advice import suggest_next
from smartspider.crawl.extras import Extras
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.session import Crawl
from smartspider.crawl.summary import summarise
from smartspider.spiders.smart import SmartSpider, options_from

INTERRUPTED = 130


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        tune_process()
        if args != [SmartSpider.name]:
            super().run(args, opts)
            return
        if self.settings and (log := self.settings.get("LOG_FILE")):  # as under Scrapyd, where it is the job's log
            console.copy_to(Path(log))
        try:
            options = options_from(opts.spargs)
            self.exitcode = run_crawl(options, self.crawler_process)
            suggest_next("index", options.data)
        except UserError as error:
            console.say(f"smartspider: {error}")
            self.exitcode = 2 if isinstance(error, UsageError) else 1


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
