"""`smartspider run`."""

import argparse
import signal

from smartspider.cli import crawl, index


def add_arguments(parser: argparse.ArgumentParser) -> None:
    crawl.add_arguments(parser)
    index.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """An interrupted crawl is indexed too: Ctrl-C is how a crawl without limits usually ends."""
    index.check(arguments)  # A mistyped file must not wait for the end of the crawl.
    code = crawl.crawl(arguments)
    # Scrapy leaves its own handlers behind.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    return index.run(arguments) or code
