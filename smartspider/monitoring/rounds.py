"""The crawl of one round of a watch. It runs in a process of its own."""

import time
from dataclasses import replace
from importlib import import_module
from typing import NamedTuple

from smartspider.collection.freshness import due_sites
from smartspider.collection.seeds import by_site, listing
from smartspider.crawl.options import CrawlOptions
from smartspider.store import Database, seeds, watcher
from smartspider.visits.outcomes import Ending, Status

# What a crawl imports only when it comes to need it.
_LATE_IMPORTS = """
    smartspider.scheduler smartspider.crawl.progress scrapy.core.downloader.handlers.http11 scrapy.resolver
    scrapy.squeues scrapy.core.scheduler trafilatura
"""


class Order(NamedTuple):
    options: CrawlOptions
    every: float
    next_round: float
    left_out: frozenset[str]  # the keys of remembered seeds that are not watched
    owed: frozenset[str] | None  # sites to ask even if they are not due; None is all


class Round(NamedTuple):
    watched: frozenset[str]
    asked: frozenset[str] = frozenset()
    pages: int = 0
    articles: int = 0
    is_cut_short: bool = False
    problems: tuple[str, ...] = ()


def warm_up() -> None:
    """Starts no thread and no reactor, as a fork would lose them."""
    from scrapy.settings import Settings
    from scrapy.utils.misc import load_object

    from smartspider.pages.language_model import language_model
    from smartspider.urls.sites import domain_splitter

    for name in ("smartspider.commands.crawl", *_LATE_IMPORTS.split()):
        import_module(name)
    settings = Settings()
    settings.setmodule("smartspider.settings")
    for kind in ("EXTENSIONS", "DOWNLOADER_MIDDLEWARES", "SPIDER_MIDDLEWARES", "ITEM_PIPELINES"):
        for path, order in settings.getwithbase(kind).items():
            if order is not None:
                load_object(path)
    language_model()
    domain_splitter()("example.com")


def crawl_round(order: Order) -> Round:
    from smartspider.commands.crawl import run_crawl
    from smartspider.crawl.summary import NoSeedFetched

    options = order.options
    with Database.open(options.data, url=options.database) as database, database.write() as connection:
        watcher.note_schedule(connection, order.every, order.next_round)
        sites = by_site([seed for seed in seeds.load(connection) if seed.key not in order.left_out])
        due = set(sites)
        if order.owed is not None:
            due &= order.owed.union(due_sites(connection, list(sites), order.every, time.time()))
    # Such a crawl may reach any site, and so must know the scope and the pace of each.
    if any(options.follow_external or seed.options.get("follow_external") for site in due for seed in sites[site]):
        due = set(sites)
    if not due and not options.names_seeds:
        return Round(frozenset(sites))
    keys = frozenset(seed.key for site in due for seed in sites[site])
    try:
        # Seeds that are named may come with new patterns, by which all their known pages must be judged.
        ending, pages, counts, _ = run_crawl(replace(options, only=keys, thrifty=not options.names_seeds))
    except NoSeedFetched:
        ending, pages, counts = Ending.FINISHED, 0, {}
    with Database.open(options.data, url=options.database) as database, database.read() as connection:
        watched = frozenset(by_site([seed for seed in seeds.load(connection) if seed.key not in order.left_out]))
        asked = watched if options.names_seeds else frozenset(due)
        problems = {one["site"]: one["problem"] for one in listing(connection) if one["problem"]}
    failing = tuple(f"{site}: {problem}" for site, problem in problems.items() if site in asked)
    is_cut_short = ending in (Ending.MAX_TIME, Ending.MAX_PAGES)
    return Round(watched, asked, pages, counts.get(Status.KEPT, 0), is_cut_short, failing)
