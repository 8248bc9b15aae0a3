"""`crawl`, `index`, `run` and `watch`."""

import argparse

from indexer import command as indexing
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.keywords import keywords_in
from smartspider.collection.advice import suggest_next
from smartspider.crawl.options import CrawlOptions, add_crawl_arguments
from smartspider.monitoring.options import add_watch_arguments

_INTERRUPTED = 130


def crawl(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("seed", nargs="*", metavar="SEED", help="an address to start from (the remembered ones)")
    add_crawl_arguments(parser)
    parser.set_defaults(run=_crawl)


def _crawl(arguments: argparse.Namespace) -> int:
    code = _fetch(arguments)
    suggest_next("index", arguments.data, arguments.database)
    return code


def index(parser: argparse.ArgumentParser) -> None:
    indexing.add_arguments(parser)
    parser.set_defaults(run=_index)


def _index(arguments: argparse.Namespace) -> int:
    console.note_progress(stage="indexing")
    indexed = Collection(arguments.data, arguments.database).index(**keywords_in(arguments, indexing.add_arguments))
    console.note_progress(stage="finished")
    console.suggest('search "your words"' if indexed else "status", arguments.data, arguments.database)
    return 0


def run(parser: argparse.ArgumentParser) -> None:
    crawl(parser)
    indexing.add_arguments(parser, has_meaning=True)  # the crawl's --meaning serves the two
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> int:
    """An interrupted crawl is indexed too: Ctrl-C is how a crawl without limits usually ends."""
    with indexing.beside_a_crawl(arguments):
        code = _fetch(arguments)
    _index(arguments)
    Collection(arguments.data, arguments.database).send_alerts()
    return code


def watch(parser: argparse.ArgumentParser) -> None:
    add_watch_arguments(parser)
    run(parser)
    parser.set_defaults(run=_watch)


def _watch(arguments: argparse.Namespace) -> int:
    from smartspider.api import watching

    watching.watch(CrawlOptions.from_arguments(arguments), arguments, arguments.every, arguments.rounds)
    return 0


def _fetch(arguments: argparse.Namespace) -> int:
    crawled = Collection(arguments.data, arguments.database).crawl_here(CrawlOptions.from_arguments(arguments))
    return _INTERRUPTED if crawled.ending == "interrupted" else 0
