"""Chooses the feeder for a run's --order."""

from smartspider.crawl.best_first import BestFirstFeeder
from smartspider.crawl.feeder import Feeder
from smartspider.crawl.options import CrawlOptions
from smartspider.errors import UsageError
from smartspider.rules import Rules


def feeder_for(options: CrawlOptions, run: int, rules: Rules) -> Feeder:
    if options.order == "bfs":
        # Worker processes need pages in hand while a batch is written.
        lease_size = max(24 * min(options.workers, 4), 3 * options.concurrency)
        return Feeder(run, lease_size, options.max_pages, options.max_depth)
    if not rules.topic or not rules.scorer:
        raise UsageError("--order best-first needs a topic to steer by; give one with --topic or --keywords")
    return BestFirstFeeder(run, options, rules.topic, rules.scorer)
