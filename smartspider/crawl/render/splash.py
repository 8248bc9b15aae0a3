"""Splash, through scrapy-splash.

Splash cannot call back, so a page is drawn in rounds: each names what the scripts asked for in vain, and the next
brings it along.
"""

import asyncio
import base64
import json
from http.client import HTTPException
from importlib.resources import files
from typing import Any
from urllib.parse import unquote, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, DownloadTimeoutError
from scrapy.http import Response
from w3lib.encoding import html_to_unicode
from w3lib.http import basic_auth_header

from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.crawl.fetch.failures import Unrendered, describe_exception
from smartspider.crawl.fetch.requests import header
from smartspider.crawl.options import DEFAULT_SPLASH_URL, CrawlOptions
from smartspider.crawl.render.renderer import DRAWN_SIZE, MOST_TICKS, QUIET_TICKS, TICK_SECONDS, Drawing, Renderer
from smartspider.crawl.render.resources import PageResources, Wish, reply_headers
from smartspider.crawl.render.splash_fixes import SLOT_POLICY, SplashMiddleware, SplashRequest
from smartspider.visits.outcomes import Cause

MOST_ROUNDS = 10
_LONGEST_ROUND = 60.0  # Splash refuses a timeout above its --max-timeout
_PING_SECONDS = 5.0
_LUA, _XHR = (files(__package__).joinpath(name).read_text("utf-8") for name in ("splash_page.lua", "splash_xhr.js"))


class SplashRenderer(Renderer):
    if_blank = phrase("render.blank_in_splash")

    def __init__(self, options: CrawlOptions) -> None:
        super().__init__(options)
        parts = urlsplit(options.splash_url or DEFAULT_SPLASH_URL)
        self._url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}/"
        self._auth = parts.username and basic_auth_header(unquote(parts.username), unquote(parts.password or ""))
        # Splash runs all scripts in one thread. One round at a time shows which page has blocked it.
        self._turn = asyncio.Lock()
        if problem := self._ping():
            raise UserError(f"no Splash answers at {self._url} ({problem}); start one, or correct --splash-url")

    def open(self, crawler: Crawler) -> None:
        super().open(crawler)
        # Not among the downloader's middlewares: Splash is no site, so robots.txt, pace and proxy are not for it.
        self._middleware = SplashMiddleware(crawler, self._url, SLOT_POLICY, False, self._auth or None)

    async def close(self) -> None:
        """Splash keeps nothing between rounds."""

    async def draw(self, page: Response, html: bytes, resources: PageResources) -> Drawing:
        scripts: dict[str, str] = {}
        replies: dict[str, Any] = {}
        for rounds_left in reversed(range(MOST_ROUNDS)):
            arguments = {"html": html.decode(errors="replace"), "scripts": scripts, "last": not rounds_left}
            result = await self._round(page.url, arguments | {"xhr": f"({_XHR})({json.dumps(replies)})"})
            wanted = {
                key: Wish(ask["url"], ask["script"], ask["method"], ask["body"].encode(), dict(ask["headers"]))
                for key, ask in dict(result.get("wanted", {})).items()
            }
            if not wanted:
                break
            fetched = await asyncio.gather(*map(resources.fetch, wanted.values()))
            for (key, wish), reply in zip(wanted.items(), fetched, strict=True):
                if wish.is_script:
                    scripts[key] = _as_script(reply)
                else:
                    replies[key] = _as_data(reply)
        return Drawing(result.get("html", ""), result.get("moved_to"))

    async def _round(self, url: str, arguments: dict[str, Any]) -> dict[str, Any]:
        async with self._turn:
            self.check_running()
            try:
                reply = await self._execute(url, arguments)
            except DownloadCancelledError:
                raise self.too_large() from None
            except DownloadTimeoutError:
                if problem := await asyncio.to_thread(self._ping):
                    self.give_up(self._stopped(f"{problem}, while drawing {url}"))
                raise self.too_slow() from None
            except Exception as error:
                problem = await asyncio.to_thread(self._ping)
                raise self._stopped(problem or describe_exception(error, self.options)[1]) from error
        if reply.status == 200:
            return dict(json.loads(reply.body))
        if b"GlobalTimeoutError" in reply.body:
            raise self.too_slow()
        if b"ScriptError" in reply.body:
            raise Unrendered(
                Cause.TEMPORARY, phrase("render.splash_failed", error=str(json.loads(reply.body)["info"])[:200])
            )
        raise self._stopped(f"HTTP {reply.status}")

    async def _execute(self, url: str, arguments: dict[str, Any]) -> Response:
        arguments |= {
            "lua_source": _LUA,
            "timeout": min(self.options.timeout + MOST_TICKS * TICK_SECONDS, _LONGEST_ROUND),
            "agent": self.crawler.settings["USER_AGENT"],
            "drawn_size": DRAWN_SIZE,
            "tick": TICK_SECONDS,
            "quiet_ticks": QUIET_TICKS,
            "most_ticks": MOST_TICKS,
        }
        request = SplashRequest(
            url, endpoint="execute", args=arguments, dont_send_headers=True, slot_policy=SLOT_POLICY
        )
        request.meta.update(download_timeout=arguments["timeout"], download_maxsize=int(self.options.max_size * 2**23))
        call = self._middleware.process_request(request, self.crawler.spider)
        return await self.crawler.engine.downloader.handlers.download_request_async(call)

    def _ping(self) -> str | None:
        """What is wrong, if anything."""
        request = Request(self._url + "_ping", headers={"Authorization": self._auth.decode()} if self._auth else {})
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=_PING_SECONDS) as reply:
                return None if b'"maxrss"' in reply.read(1024) else "something else answers there"
        except (OSError, HTTPException, ValueError) as error:
            reason = getattr(error, "reason", error)
            return str(getattr(reason, "strerror", None) or reason).strip()

    def _stopped(self, problem: str) -> UserError:
        return UserError(f"Splash at {self._url} stopped working ({problem}); restart it and run the same command")


def _text(reply: Response) -> str:
    return html_to_unicode(header(reply, "Content-Type"), reply.body)[1]


def _as_script(reply: Response | None) -> str:
    if not reply or reply.status != 200:
        return ""
    return "data:text/javascript;base64," + base64.b64encode(_text(reply).encode("utf-8-sig")).decode()


def _as_data(reply: Response | None) -> dict[str, Any]:
    if not reply:
        return {"status": 0, "text": "", "headers": {}}
    headers = {name: value for name, value in reply_headers(reply).items() if name != "set-cookie"}
    return {"status": reply.status, "text": _text(reply), "headers": headers}
