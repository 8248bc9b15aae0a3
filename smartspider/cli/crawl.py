"""`smartspider crawl`."""

import argparse

from smartspider.collection.advice import suggest_next
from smartspider.crawl.options import CrawlOptions, add_crawl_arguments
from smartspider.visits.outcomes import Ending

add_arguments = add_crawl_arguments


def crawl(arguments: argparse.Namespace) -> int:
    options = CrawlOptions.from_arguments(arguments)
    from smartspider.commands.crawl import run_crawl

    return 130 if run_crawl(options).ending == Ending.INTERRUPTED else 0


def run(arguments: argparse.Namespace) -> int:
    code = crawl(arguments)
    suggest_next("index", arguments.data)
    return code
