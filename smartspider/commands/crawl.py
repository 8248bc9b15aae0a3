"""Runs a crawl to its end and reports it, for `scrapy crawl` and `smartspider crawl` alike."""

import argparse
import gc
import os
from pathlib import Path

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess, CrawlerProcessBase
from scrapy.settings import Settings

from indexer.io.program import tune_process
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.advice import suggest_next
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.summary import Report, report
from smartspider.spiders.smart import SmartSpider, begin_run, options_from
from smartspider.visits.outcomes import Ending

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
            self.exitcode = INTERRUPTED if run_crawl(options, self.crawler_process).ending == Ending.INTERRUPTED else 0
            suggest_next("index", options.data)
        except UserError as error:
            console.say(f"smartspider: {error}")
            self.exitcode = 2 if isinstance(error, UsageError) else 1


def run_crawl(options: CrawlOptions, process: CrawlerProcessBase | None = None) -> Report:
    """Raises UserError. Scrapy allows this once in a process."""
    settings = process.settings if process else project_settings()
    crawl = begin_run(options, settings)
    with crawl.database:
        process = process or AsyncCrawlerProcess(settings)
        process.crawl(SmartSpider, crawl=crawl)
        gc.freeze()  # what has been imported is never garbage
        process.start()
        if process.bootstrap_failed:
            raise crawl.error or UserError("Scrapy could not start the crawl; its log above says why")
        return report(crawl)


def project_settings() -> Settings:
    """Not from scrapy.cfg, so that it works in any folder. The variable counts unless it is another project's."""
    settings = Settings()
    if module := os.environ.get("SCRAPY_SETTINGS_MODULE"):
        try:
            settings.setmodule(module, priority="project")
        except ImportError as error:
            raise UserError(
                f"$SCRAPY_SETTINGS_MODULE cannot be imported: {error}; add its folder to $PYTHONPATH"
            ) from None
    if "smartspider.spiders" not in settings.getlist("SPIDER_MODULES"):
        settings = Settings()
        settings.setmodule("smartspider.settings", priority="project")
    return settings
