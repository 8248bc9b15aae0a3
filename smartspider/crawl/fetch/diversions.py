"""Looks where a stored article now redirects to, before that redirect may take it away."""

import asyncio
import logging
from functools import partial
from urllib.parse import urlsplit

from scrapy.crawler import Crawler

from smartspider.crawl.component import CrawlComponent
from smartspider.crawl.fetch.failures import Postponed
from smartspider.crawl.fetch.requests import REDIRECTS, errand, location
from smartspider.pages import parse_html
from smartspider.pages.walls import Wall, find_wall, wall_at
from smartspider.store.frontier import is_stored
from smartspider.visits.cleaning import stop_at_wall
from smartspider.visits.visit import Visit

_MOST_HOPS = 3

logger = logging.getLogger(__name__)


class Diversions(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._walls: dict[str, asyncio.Task[Wall | None]] = {}

    async def check(self, visit: Visit) -> None:
        to = visit.redirect
        # An article that has moved keeps its name, and is not fetched twice.
        if not to or to.key == visit.target.key or _name(to.url) == _name(visit.target.url) != "":
            return
        if not await self.crawl.transact(partial(is_stored, key=visit.target.key)):
            return
        if to.key not in self._walls:
            self._walls[to.key] = asyncio.create_task(self._wall_behind(to.url))
        if wall := await self._walls[to.key]:
            stop_at_wall(visit, wall, to.url)

    async def _wall_behind(self, url: str) -> Wall | None:
        try:
            for _ in range(_MOST_HOPS):
                target = self.crawl.scope.target(url, False)
                if not target or target.cause or not target.site:
                    break
                response = await self.crawler.engine.download_async(errand(self.crawl, target.url, target.site))
                if response.status in REDIRECTS:
                    url = location(response)
                    continue
                document = parse_html(response.body, response.url)
                wall = find_wall(response.body, document)
                if wall or (response.status == 200 and not document.refresh):
                    return wall
                if not document.refresh:
                    break
                url = document.refresh
        except Postponed:
            raise
        except Exception:
            logger.debug("No answer from %s", url, exc_info=True)
        return wall_at(url)


def _name(url: str) -> str:
    return urlsplit(url).path.rstrip("/").rpartition("/")[2]
