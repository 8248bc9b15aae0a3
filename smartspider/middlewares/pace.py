"""Makes each request wait its site's turn, and slows down when the site struggles."""

import asyncio
import time
from collections import defaultdict

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from smartspider.base import console
from smartspider.base.phrases import phrase
from smartspider.crawl.component import CrawlComponent
from smartspider.crawl.fetch.failures import Postponed
from smartspider.crawl.fetch.pace import FAILURES_TO_GIVE_UP, FAILURES_TO_WARN, retry_after
from smartspider.crawl.fetch.requests import header, site_of
from smartspider.store import sites

_OVERLOADED = (408, 429, 502, 503, 504, 520, 521, 522, 523, 524)
_LOOK_UP_SECONDS = 0.2
_LAST_DOWNLOAD_SECONDS = 2.0


class PaceMiddleware(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._warned_of: set[str] = set()

    async def process_request(self, request: Request) -> None:
        site = site_of(request)
        pace = self.crawl.pace(site)
        async with self._turns[site]:
            while True:
                if self.crawl.ending or not self.crawler.engine.running or self.crawl.leave_if_hopeless(site):
                    raise Postponed
                if (wait := pace.wait_left()) <= 0:
                    break
                await asyncio.sleep(min(wait, _LOOK_UP_SECONDS))
            pace.asking()
        until_the_end = max(self.crawl.time_left(), 0) + _LAST_DOWNLOAD_SECONDS
        request.meta["download_timeout"] = min(self.crawl.plan.options_for(site).timeout, until_the_end)
        request.meta["asked_at"] = time.monotonic()

    async def process_response(self, request: Request, response: Response) -> Response:
        if "asked_at" not in request.meta:  # a middleware of the user's has answered, and the site was not asked
            return response
        request.meta["seconds"] = time.monotonic() - request.meta["asked_at"]
        request.meta["size"] = len(response.body)
        site = site_of(request)
        pace = self.crawl.pace(site)
        self.crawl.tally.busy_replies += response.status in (429, 503)
        if response.status in _OVERLOADED or response.status >= 500 or response.status == 403:
            self._failed(request, whole_site=response.status in _OVERLOADED)
        else:
            pace.answered(request.meta.get("download_latency", 0.0))
        if response.status >= 400 and (wait := retry_after(header(response, "Retry-After"), header(response, "Date"))):
            pace.pause(wait)
            await self.crawl.transact(lambda connection: sites.pause(connection, site, pace.pause_left()))
            if self.crawl.leave_if_hopeless(site):
                raise Postponed
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        if isinstance(exception, IgnoreRequest | DownloadCancelledError):
            return
        if self.crawl.time_left() <= 0:
            raise Postponed from exception
        if "asked_at" in request.meta:
            request.meta["seconds"] = time.monotonic() - request.meta["asked_at"]
        # A dead subdomain or a closed https port fails at its robots.txt, and says nothing of the rest of the site.
        if "lease" in request.meta:
            self._failed(request, whole_site=True)

    def _failed(self, request: Request, whole_site: bool) -> None:
        pace = self.crawl.pace(site := site_of(request))
        pace.failed(request.url, whole_site=whole_site)
        if pace.seems_down and site not in self._warned_of:
            self._warned_of.add(site)
            console.say(phrase("notice.seems_down", site=site, n=FAILURES_TO_WARN, most=FAILURES_TO_GIVE_UP))
