"""`smartspider crawl`."""

import argparse

from smartspider import console
from smartspider.crawl.options import CrawlOptions, add_crawl_arguments

add_arguments = add_crawl_arguments


def crawl(arguments: argparse.Namespace) -> int:
    options = CrawlOptions.from_arguments(arguments)
    from smartspider.crawl.runner import run_crawl

    return run_crawl(options)


def run(arguments: argparse.Namespace) -> int:
    code = crawl(arguments)
    console.suggest("index", arguments.data)
    return code
