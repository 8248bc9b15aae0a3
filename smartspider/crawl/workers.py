"""--workers: other processes read and judge pages. Only this one fetches, so no site is asked for more."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, NamedTuple

from scrapy.http import Response

from indexer.io.program import tune_process
from smartspider.base import console
from smartspider.base.console import hush_libraries
from smartspider.base.phrases import phrase
from smartspider.collection.rules import Rules, Stage, build_rules
from smartspider.crawl.fetch.replies import ReplyReader
from smartspider.crawl.frontier.plan import Plan
from smartspider.crawl.session import Crawl
from smartspider.crawl.stages import do_stage
from smartspider.pages import Document
from smartspider.pages.empty import Likeness, looks_empty
from smartspider.store import options as remembered
from smartspider.visits.visit import Visit


class _Page(NamedTuple):
    visit: Visit
    reply: tuple[str, int, dict[bytes, list[bytes]], bytes]  # the arguments of a Response
    sitemaps: Sequence[str]
    missing_page: Likeness | None


class Workers:
    def __init__(self, crawl: Crawl, stages: tuple[Stage, ...]) -> None:
        self.stages = stages
        with crawl.database.read() as connection:
            setup = crawl.plan, remembered.load(connection), stages
        self._pool: ProcessPoolExecutor | None = ProcessPoolExecutor(
            crawl.options.workers, multiprocessing.get_context("spawn"), _start, setup
        )

    async def read(
        self, visit: Visit, response: Response, sitemaps: Sequence[str], missing_page: Likeness | None
    ) -> Visit | None:
        """Does the work of the spider and of `stages`. None leaves it all to them."""
        if not self._pool or response.status != 200:
            return None
        headers = {name: response.headers.getlist(name) for name in response.headers}
        page = _Page(visit, (response.url, response.status, headers, response.body), sitemaps, missing_page)
        try:
            return await asyncio.wrap_future(self._pool.submit(_read, page))
        except BrokenExecutor:
            if self._pool:
                console.say(phrase("notice.worker_died"))
            self.close()
            return None

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None


def start_workers(crawl: Crawl, stages: tuple[Stage, ...]) -> Workers | None:
    """A parsed page cannot travel between processes, so the worker that parses it must clean it too."""
    if Stage.CLEANING in stages:
        return Workers(crawl, stages)
    console.say(phrase("notice.workers_unused"))
    return None


# Set once in each worker.
_replies: ReplyReader
_rules: Rules
_stages: tuple[Stage, ...]


def _start(plan: Plan, rule_values: dict[str, Any], stages: tuple[Stage, ...]) -> None:
    global _replies, _rules, _stages
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the crawl ends its own workers
    threading.Thread(target=_end_with_the_crawl, daemon=True).start()
    hush_libraries()
    tune_process()
    _replies, _rules = ReplyReader.following(plan), build_rules(rule_values)
    _stages = stages


def _end_with_the_crawl() -> None:
    if crawl := multiprocessing.parent_process():
        crawl.join()
        os._exit(1)


def _read(page: _Page) -> Visit | None:
    """None for the rare replies that need more than this process has: files, empty shells, and errors."""
    visit, response = page.visit, Response(*page.reply)
    assert visit.lease
    try:
        document = _replies.read(visit, visit.lease, response, page.sitemaps)
        if document and (not isinstance(document, Document) or looks_empty(response.body, document)):
            return None
    except Exception:
        return None
    for stage in _stages:
        do_stage(stage, visit, _rules, document, page.missing_page)
    return visit
