"""Chromium, through scrapy-playwright."""

import asyncio
import contextlib
import itertools
import logging
import os
import shutil
from collections.abc import Coroutine
from typing import Any, TypeVar

from playwright.async_api import Page, Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy_playwright._loop import _ThreadedLoopAdapter  # type: ignore[import-untyped, unused-ignore]
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler  # type: ignore[import-untyped, unused-ignore]

from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.crawl.fetch.failures import Postponed, Unrendered
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.render.renderer import DRAWN_SIZE, HTML, MOST_TICKS, QUIET_TICKS, TICK_SECONDS, Drawing, Renderer
from smartspider.crawl.render.resources import PageResources, Wish, reply_headers
from smartspider.visits.outcomes import Cause

T = TypeVar("T")

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
# What cannot be intercepted, such as a WebSocket or a preconnect, finds no address. That holds for IP numbers too.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]
_CLOSING_SECONDS = 5.0


def find_chromium() -> str | None:
    named = os.environ.get("SMARTSPIDER_CHROMIUM")
    return next(filter(None, map(shutil.which, [named] if named else _NAMES)), None)


def _is_not_about_the_driver(record: logging.LogRecord) -> bool:
    """Ctrl-C ends Playwright's own process too, which leaves its calls unanswered."""
    return "while reading from the driver" not in record.getMessage()


async def _on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, T]) -> T:
    """Awaits `work` on the loop that owns its objects. Cancelling reaches it there."""
    if loop is asyncio.get_running_loop():
        return await work
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class BrowserRenderer(Renderer):
    def __init__(self, options: CrawlOptions) -> None:
        super().__init__(options)
        self._program = find_chromium()
        if not self._program:
            named = os.environ.get("SMARTSPIDER_CHROMIUM")
            where = f"at {named}" if named else "on PATH"
            raise UserError(f"Chromium was not found {where}; install it, or set SMARTSPIDER_CHROMIUM to its path")
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
        self._sandbox = not is_root and os.environ.get("SMARTSPIDER_CHROMIUM_SANDBOX") != "0"
        self._numbers = itertools.count()

    def open(self, crawler: Crawler) -> None:
        super().open(crawler)
        logging.getLogger("scrapy-playwright").setLevel(logging.CRITICAL)
        logging.getLogger("asyncio").addFilter(_is_not_about_the_driver)
        # Not one of Scrapy's download handlers, as the page has been downloaded already.
        self._handler = ScrapyPlaywrightDownloadHandler.from_crawler(crawler)
        config = self._handler.config
        config.launch_options = {
            "executable_path": self._program,
            "args": _NO_NETWORK,
            "chromium_sandbox": self._sandbox,
            "timeout": 60_000,
        }
        config.max_pages_per_context, config.target_closed_max_retries = 1, 0
        config.restart_disconnected_browser = False
        # On Windows Scrapy's loop cannot start a process, so Playwright lives on a loop and a thread of its own.
        self._own_loop = _ThreadedLoopAdapter._loop if config.use_threaded_loop else None

    async def _in_browser(self, work: Coroutine[Any, Any, T]) -> T:
        return await _on(self._own_loop or asyncio.get_running_loop(), work)

    async def close(self) -> None:
        with contextlib.suppress(Exception):  # it may have died
            await asyncio.wait_for(self._handler.close(), _CLOSING_SECONDS)

    async def draw(self, page: Response, html: bytes, resources: PageResources) -> Drawing:
        tab, name = _Tab(page, html, resources), f"page {next(self._numbers)}"
        work = asyncio.create_task(self._in_browser(self._load(tab, name)))
        try:
            spent = 0.0
            while not tab.moved_to and not (await asyncio.wait([work], timeout=TICK_SECONDS))[0]:
                self.check_running()
                # Starting the browser, and waiting for a site's turn, are not the page's doing.
                spent += TICK_SECONDS if tab.served and not resources.pending else 0
                if spent > self.options.timeout:
                    raise self.too_slow()
            return Drawing(moved_to=tab.moved_to) if tab.moved_to else Drawing(work.result())
        except (Postponed, Unrendered):
            raise
        except Exception as error:
            raise await self._in_browser(self._blame(error)) from error
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            if wrapper := self._handler.context_wrappers.get(name):
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(self._in_browser(wrapper.context.close()), _CLOSING_SECONDS)

    async def _load(self, tab: "_Tab", name: str) -> str:
        meta = {
            "playwright": True,
            # A context of its own: closing it ends a script that would never end.
            "playwright_context": name,
            "playwright_context_kwargs": {
                "user_agent": self.crawler.settings["USER_AGENT"],
                "service_workers": "block",
                "accept_downloads": False,
            },
            "playwright_include_page": True,
            "playwright_page_init_callback": tab.attach,
            "playwright_page_goto_kwargs": {"wait_until": "commit", "timeout": 0},
        }
        request = Request(tab.url, meta=meta)
        # download_request would hand it to this loop once more, in a way that cannot be cancelled.
        await self._handler._download_request(request)
        return await tab.when_drawn(request.meta["playwright_page"])

    async def _blame(self, error: Exception) -> Exception:
        what = str(error).partition("\n")[0][:200]
        if not (browser := getattr(self._handler, "browser", None)):
            remedy = "; where it can have no sandbox, set SMARTSPIDER_CHROMIUM_SANDBOX=0" * self._sandbox
            return UserError(f"{self._program} did not start ({what}); check that it is a working Chromium{remedy}")
        try:
            await asyncio.wait_for((await asyncio.wait_for(browser.new_context(), 30)).close(), 30)
        except Exception:
            return UserError("Chromium stopped in the middle of the crawl; the same command carries on")
        return Unrendered(Cause.TEMPORARY, phrase("render.browser_failed", error=what))


class _Tab:
    """Answers every request of one page. It is made on the crawl's loop, and works on the browser's."""

    def __init__(self, page: Response, html: bytes, resources: PageResources) -> None:
        self.url = page.url
        self._html, self._resources = html, resources
        self._cookies = {name: value for name, value in reply_headers(page).items() if name == "set-cookie"}
        self._crawl_loop = asyncio.get_running_loop()
        self.served = False
        self.moved_to: str | None = None

    async def attach(self, page: Page, request: Request) -> None:
        self._frame = page.main_frame
        await page.route("**", self._answer)

    async def when_drawn(self, page: Page) -> str:
        await page.wait_for_load_state("domcontentloaded", timeout=0)
        size = quiet = ticks = 0
        while quiet < QUIET_TICKS and ticks < MOST_TICKS:
            await asyncio.sleep(TICK_SECONDS)
            before, size = size, await page.evaluate(DRAWN_SIZE)
            quiet = quiet + 1 if size and size == before and not self._resources.pending else 0
            ticks += not self._resources.pending
        return await page.content()

    async def _answer(self, route: Route) -> None:
        with contextlib.suppress(Exception):  # the page may have been closed meanwhile
            asked = route.request
            if asked.is_navigation_request():
                await self._navigate(route)
            elif asked.resource_type == "stylesheet":  # some scripts wait for one
                await route.fulfill(content_type="text/css", body="")
            elif asked.resource_type not in ("script", "xhr", "fetch"):
                await route.abort()
            else:
                is_script = asked.resource_type == "script"
                wish = Wish(asked.url, is_script, asked.method, asked.post_data_buffer or b"", asked.headers)
                if reply := await _on(self._crawl_loop, self._resources.fetch(wish)):
                    await route.fulfill(status=reply.status, headers=reply_headers(reply), body=reply.body)
                else:
                    await route.abort()

    async def _navigate(self, route: Route) -> None:
        asked = route.request
        if not self.served:
            self.served = True
            await route.fulfill(content_type=HTML, headers=self._cookies, body=self._html)
            return
        if asked.frame == self._frame and asked.method == "GET" and asked.url != self.url:
            self.moved_to = self.moved_to or asked.url
        await route.fulfill(status=204)  # which leaves the page where it is
