"""What the two renderers share: when a page counts as drawn, and what comes of it."""

import asyncio
from abc import ABC, abstractmethod
from typing import NamedTuple

from scrapy.crawler import Crawler
from scrapy.http import Response

from indexer.io.decoding import decode_page
from smartspider.base.errors import UserError
from smartspider.base.phrases import joined, phrase
from smartspider.crawl.component import RUNS
from smartspider.crawl.fetch.discovery import is_listing
from smartspider.crawl.fetch.failures import Postponed, Unrendered
from smartspider.crawl.fetch.requests import SERVED_IN, header
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.render.apps import as_shown, unfollowed_routes
from smartspider.crawl.render.resources import PageResources, ScriptCache
from smartspider.pages import Form, form_of
from smartspider.pages.document import encoding_in_a_browser
from smartspider.pages.empty import has_scripts
from smartspider.pages.walls import is_wall
from smartspider.visits.outcomes import Cause

HTML = "text/html; charset=utf-8"
TICK_SECONDS = 0.1
QUIET_TICKS = 5  # a page is drawn when it has not changed for this long
MOST_TICKS = 30  # a page that stays blank, or never rests, is taken as it is
# 0 while the page is blank. It is ES5, for Splash.
DRAWN_SIZE = """(function (body) {
    return body && (body.innerText.length > 40 || document.links.length) ? body.innerHTML.length : 0;
})(document.body)"""


class Drawing(NamedTuple):
    html: str = ""
    moved_to: str | None = None  # by a script


class Rendered(NamedTuple):
    response: Response  # a redirect, if a script has sent the reader elsewhere
    note: str
    worth_retrying: bool  # a request of its scripts failed for a passing reason


class Renderer(ABC):
    pages_at_once = 4
    if_blank = phrase("render.blank")

    def __init__(self, options: CrawlOptions) -> None:
        self.options = options
        self._places = asyncio.Semaphore(self.pages_at_once)
        self._scripts = ScriptCache()

    def open(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @abstractmethod
    async def close(self) -> None: ...

    @abstractmethod
    async def draw(self, page: Response, html: bytes, resources: PageResources) -> Drawing:
        """Raises Unrendered if the page is at fault, and UserError if the renderer is."""

    @staticmethod
    def is_for(page: Response) -> bool:
        """Only a web page that has scripts gains from being drawn. A wall's scripts are never run."""
        return (
            page.status == 200
            and form_of(page.body, header(page, "Content-Type")) is Form.HTML
            and has_scripts(page.body)
            and not is_listing(page.body)
            and not is_wall(page.body, page.url)
        )

    async def render(self, page: Response, site: str) -> Rendered:
        """Raises Unrendered, or Postponed if the run is ending."""
        resources = PageResources(self.crawler, page.url, site, self._scripts)
        shell = decode_page(page.body).encode()
        async with self._places:
            try:
                self.check_running()
                drawing = await self.draw(page, shell, resources)
            except UserError as error:
                self.give_up(error)
                raise Postponed from error
        if resources.postponed:
            raise Postponed
        if drawing.moved_to:
            moved = Response(page.url, status=302, headers={"Location": drawing.moved_to})
            return Rendered(moved, phrase("render.redirects"), False)
        body = drawing.html.encode(errors="replace")
        if len(body) > self.options.max_size * 2**20:
            raise self.too_large()
        shown = as_shown(shell, body, page.url)
        response = Response(page.url, status=page.status, headers=page.headers, body=shown.html)
        response.headers["Content-Type"] = HTML
        response.flags.append(SERVED_IN + encoding_in_a_browser(page.body, header(page, "Content-Type")))
        note = joined("; ", [resources.note or (self.if_blank if shown.is_blank else None), unfollowed_routes(body)])
        return Rendered(response, note, resources.worth_retrying)

    def give_up(self, error: UserError) -> None:
        self.check_running()  # Ctrl-C reaches the browser too
        RUNS[self.crawler].fail(error)

    def check_running(self) -> None:
        crawl = RUNS[self.crawler]
        if crawl.ending or crawl.time_left() <= 0 or not self.crawler.engine.running:
            raise Postponed

    def too_slow(self) -> Unrendered:
        return Unrendered(Cause.TEMPORARY, phrase("render.timeout", seconds=self.options.timeout))

    def too_large(self) -> Unrendered:
        return Unrendered(Cause.LIMIT, phrase("render.too_large", megabytes=self.options.max_size))
