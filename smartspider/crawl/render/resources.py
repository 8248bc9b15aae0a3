"""Fetches what a page's scripts ask for, through the middlewares that every other request passes."""

import asyncio
import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from smartspider.base.phrases import phrase
from smartspider.crawl.component import RUNS
from smartspider.crawl.fetch.addresses import refuse_private
from smartspider.crawl.fetch.failures import Postponed, Refusal, cause_of_status, describe_exception, describe_status
from smartspider.crawl.fetch.requests import REDIRECTS, errand, header, location
from smartspider.urls import parse_address
from smartspider.urls.sites import site_name
from smartspider.visits.outcomes import Cause

MOST_REQUESTS = 100
MOST_POLLS = 10  # of addresses that differ only in a long number, such as the time
_MOST_REDIRECTS = 5
_CACHE_BYTES = 50 * 2**20
_LONG_NUMBER = re.compile(r"\d{13,}")
# These are the crawler's to set.
_OWN_HEADERS = re.compile(r"host|cookie|user-agent|connection|accept-encoding|content-length|(sec|proxy|if)-.*", re.I)
_TRANSPORT_HEADERS = (b"content-length", b"content-encoding", b"transfer-encoding", b"connection")


class Wish(NamedTuple):
    url: str
    is_script: bool
    method: str = "GET"
    body: bytes = b""
    headers: Mapping[str, str] = {}


def reply_headers(response: Response) -> dict[str, str]:
    """Those that still hold once the body is unpacked."""
    return {
        name.decode("latin-1").lower(): (b"\n" if name == b"Set-Cookie" else b", ").join(values).decode("latin-1")
        for name, values in response.headers.items()
        if name.lower() not in _TRANSPORT_HEADERS
    }


class ScriptCache:
    """A site's pages share their scripts, so each is fetched once in a run."""

    def __init__(self) -> None:
        self.fetches: dict[tuple[str, str], asyncio.Task[Response]] = {}  # by the asking site and the address
        self._size = 0

    def settle(self, key: tuple[str, str], fetch: asyncio.Task[Response]) -> None:
        if fetch.cancelled() or fetch.exception() or cause_of_status(fetch.result().status) == Cause.TEMPORARY:
            self.fetches.pop(key, None)
            return
        self._size += len(fetch.result().body)
        if self._size > _CACHE_BYTES:
            self.fetches, self._size = {}, 0


class PageResources:
    def __init__(self, crawler: Crawler, page_url: str, site: str, scripts: ScriptCache) -> None:
        self._crawler, self._crawl = crawler, RUNS[crawler]
        self._page_url, self._origin, self._site = page_url, _origin(page_url), site
        self._scripts = scripts
        self._asked: Counter[str] = Counter()
        self.pending = 0
        self.postponed = self.worth_retrying = False
        self.note = ""

    async def fetch(self, wish: Wish) -> Response | None:
        """None if it was refused or failed; `note` then tells of the first such request."""
        self.pending += 1
        try:
            self._count(wish)
            response = await (self._script(wish) if wish.is_script else self._follow(wish))
            if response.status >= 400:
                self._lacks(wish, cause_of_status(response.status), describe_status(response.status))
            if not wish.is_script:
                self._check_sharing(response)
            return response
        except Refusal as refusal:
            self._lacks(wish, refusal.cause, refusal.reason)
        except Postponed:
            ending = self._crawl.ending or self._crawl.time_left() <= 0 or not self._crawler.engine.running
            self.postponed |= bool(ending) or _origin(wish.url) == self._origin
            self._lacks(wish, Cause.TEMPORARY, phrase("render.unreachable"))
        except Exception as error:
            self._lacks(wish, *describe_exception(error, self._crawl.options))
        finally:
            self.pending -= 1
        return None

    def _lacks(self, wish: Wish, cause: Cause, why: str) -> None:
        self.worth_retrying |= cause == Cause.TEMPORARY
        self.note = self.note or phrase("render.without", url=wish.url[:200], reason=why)

    def _count(self, wish: Wish) -> None:
        likeness = _LONG_NUMBER.sub("", f"{wish.url} {wish.body!r}")
        if self._asked[likeness] >= MOST_POLLS:
            raise Refusal(Cause.LIMIT, phrase("render.polled", n=MOST_POLLS))
        if self._asked.total() >= MOST_REQUESTS:
            raise Refusal(Cause.LIMIT, phrase("render.many_requests", n=MOST_REQUESTS))
        self._asked[likeness] += 1

    def _check_sharing(self, response: Response) -> None:
        """CORS, which neither renderer applies to a reply that it is handed."""
        shared_with = header(response, "Access-Control-Allow-Origin").strip()
        if _origin(response.url) != self._origin and shared_with not in ("*", self._origin):
            raise Refusal(Cause.REFUSED, phrase("render.not_shared"))

    async def _script(self, wish: Wish) -> Response:
        key = self._site, wish.url
        if not (fetch := self._scripts.fetches.get(key)):
            fetch = self._scripts.fetches[key] = asyncio.create_task(self._follow(wish))
            fetch.add_done_callback(lambda done: self._scripts.settle(key, done))
        return await asyncio.shield(fetch)

    async def _follow(self, wish: Wish) -> Response:
        for _ in range(1 + _MOST_REDIRECTS):
            response = await self._crawler.engine.download_async(await self._request(wish))
            if response.status not in REDIRECTS or not (url := location(response)):
                return response
            if response.status not in (307, 308):
                wish = wish._replace(method="GET", body=b"")
            wish = wish._replace(url=url, headers=wish.headers if _origin(url) == _origin(wish.url) else {})
        raise Refusal(Cause.LOOP, phrase("render.many_redirects"))

    async def _request(self, wish: Wish) -> Request:
        address, target = parse_address(wish.url), self._crawl.scope.target(wish.url, False)
        if not address or not target or wish.method not in ("GET", "HEAD", "POST"):
            raise Refusal(Cause.REFUSED, phrase("render.not_a_read"))
        if target.cause == Cause.PATTERN:
            raise Refusal(target.cause, target.reason)
        at_home = target.site == self._site
        # A seed names one site. That does not open its host's other ports, or the seed itself, to any page's scripts.
        if not at_home and address.host not in self._crawl.options.allow_host:
            await refuse_private(address.host, may_be_unknown=True)
        request = errand(self._crawl, address.url, target.site or site_name(address), with_secrets=at_home)
        request.meta.update(dont_retry=True, dont_merge_cookies=not at_home)
        for name, value in wish.headers.items():
            if not _OWN_HEADERS.fullmatch(name):
                request.headers.setdefault(name, value)
        request.headers.setdefault("Accept", "*/*")
        request.headers["Referer"] = self._page_url if address.origin == self._origin else self._origin + "/"
        if not wish.is_script and (address.origin != self._origin or wish.method == "POST"):
            request.headers["Origin"] = self._origin
        return request.replace(method=wish.method, body=wish.body)


def _origin(url: str) -> str:
    address = parse_address(url)
    return address.origin if address else ""
