"""`scrapy crawl`, with the plain errors, summary and exit codes of `smartspider crawl`."""

import argparse
from pathlib import Path

from scrapy.commands import crawl

from indexer.analysis.tuning import tune_process
from smartspider import console
from smartspider.advice import suggest_next
from smartspider.errors import UsageError, UserError


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        tune_process()
        from smartspider.crawl.runner import run_crawl
        from smartspider.spiders.smart import SmartSpider, options_from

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
