"""`scrapy parse`, which shows what the spider `smart` reads from a page that no other spider claims."""

import argparse
import warnings

from scrapy import Request
from scrapy.commands import parse

from smartspider.spiders.smart import SmartSpider


class Command(parse.Command):
    def set_spidercls(self, url: str, opts: argparse.Namespace) -> None:
        assert self.crawler_process
        warnings.filterwarnings("ignore", ".* returned a Deferred")  # said of the command's own callback
        if not opts.spider and not self.crawler_process.spider_loader.find_by_request(Request(url)):
            opts.spider = SmartSpider.name
        if opts.spider == SmartSpider.name:
            opts.spargs.pop("seed", None)  # which would begin a run
        super().set_spidercls(url, opts)
