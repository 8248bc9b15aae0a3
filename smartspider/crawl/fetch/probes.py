"""Asks each server once for a page that cannot exist, to learn what its missing pages look like."""

import asyncio
import logging
import re
from typing import TYPE_CHECKING

from scrapy.crawler import Crawler
from scrapy.http import Response

from smartspider.crawl.component import CrawlComponent
from smartspider.crawl.fetch.failures import Postponed, cause_of_status
from smartspider.crawl.fetch.requests import REDIRECTS, errand, location
from smartspider.pages import extract_article, parse_html
from smartspider.pages.empty import Likeness
from smartspider.pages.walls import find_wall
from smartspider.store import sites
from smartspider.visits.outcomes import Cause

if TYPE_CHECKING:
    from smartspider.crawl.render.renderer import Renderer

PROBE_PATH = "/smartspider-asks-for-a-page-that-does-not-exist"
_MOST_HOPS = 3
# A redirect to anywhere else may lead to a real page, such as the front page, which must not count as missing.
_STILL_MISSING = re.compile(rf"{PROBE_PATH[1:]}|\b404\b|not.?found|error|tidak.?ditemukan", re.IGNORECASE)

logger = logging.getLogger(__name__)


class MissingPageProbes(CrawlComponent):
    def __init__(self, crawler: Crawler, renderer: "Renderer | None" = None) -> None:
        super().__init__(crawler)
        self._renderer = renderer
        self._probes: dict[str, asyncio.Task[Likeness | None]] = {}

    def likeness(self, origin: str, site: str) -> asyncio.Task[Likeness | None]:
        if origin not in self._probes:
            self._probes[origin] = asyncio.create_task(self._recall_or_ask(origin, site))
        return self._probes[origin]

    async def _recall_or_ask(self, origin: str, site: str) -> Likeness | None:
        stored, name = None, f"{origin} rendered" if self._renderer else origin
        if not self.crawl.options.refresh:
            stored = await self.crawl.transact(lambda connection: sites.missing_page(connection, name))
        if stored is None and (stored := await self._ask(origin, site)) is not None:
            await self.crawl.transact(lambda connection: sites.save_missing_page(connection, name, stored))
        return Likeness.from_json(stored) if stored else None

    async def _ask(self, origin: str, site: str) -> str | None:
        try:
            response = await self._download(origin, site)
            if cause_of_status(response.status) == Cause.TEMPORARY:
                return None
            if self._renderer and self._renderer.is_for(response):
                rendered = await self._renderer.render(response, site)
                if rendered.worth_retrying:
                    return None
                response = rendered.response
            if response.status != 200:
                return ""
            document = parse_html(response.body, response.url)
            if find_wall(response.body, document):
                return None
            return Likeness.of(document, extract_article(document)).to_json()
        except Postponed:
            raise  # a page that is judged without the answer might be kept by mistake
        except Exception:
            logger.debug("No answer about missing pages from %s", origin, exc_info=True)
            return None

    async def _download(self, origin: str, site: str) -> Response:
        url = origin + PROBE_PATH
        for _ in range(_MOST_HOPS):
            request = errand(self.crawl, url, site)
            request.meta["dont_retry"] = True
            response = await self.crawler.engine.download_async(request)
            url = location(response) if response.status in REDIRECTS else ""
            if not url.startswith(origin + "/") or not _STILL_MISSING.search(url, len(origin)):
                break
        return response
