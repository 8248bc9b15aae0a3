"""Chooses the feeder for a run's --order."""

from smartspider.crawl.feeder import Feeder
from smartspider.crawl.options import CrawlOptions
from smartspider.rules import Rules


def feeder_for(options: CrawlOptions, run: int, rules: Rules) -> Feeder:
    return Feeder(run, max(24, 3 * options.concurrency), options.max_pages, options.max_depth)
