"""robots.txt as RFC 9309 has it, and its Crawl-delay."""

import asyncio
import re
import time
from dataclasses import dataclass, field
from typing import Any

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from indexer.io.decoding import decode_text
from smartspider.base.phrases import phrase
from smartspider.crawl.component import RUNS, CrawlComponent
from smartspider.crawl.fetch.failures import (
    Postponed,
    Refusal,
    Unreachable,
    cause_of_status,
    describe_exception,
    describe_status,
    nothing_listens,
)
from smartspider.crawl.fetch.requests import REDIRECTS, errand, header, location, origin_of, site_of
from smartspider.crawl.patches import rank_rules_as_written
from smartspider.urls import parse_address
from smartspider.urls.resolving import Resolver
from smartspider.visits.directives import PRODUCT
from smartspider.visits.outcomes import Cause

MOST_BYTES = 512 * 1024  # section 2.5
MOST_REDIRECTS = 5  # section 2.3.1.2
FRESH_SECONDS = 24 * 3600  # section 2.4

_LARGEST_DOWNLOAD = 50 * 2**20  # --max-size is for pages
_AGENT_LINE = re.compile(r"^([ \t]*user[- ]?agent[ \t]*:[ \t]*)([\w-]+).*", re.IGNORECASE | re.MULTILINE)


def parse_robots(body: bytes) -> Protego:
    if len(body) > MOST_BYTES:
        body = body[:MOST_BYTES].rpartition(b"\n")[0]
    text = "\n".join(decode_text(body).splitlines())
    # Section 2.2.1 compares whole product tokens. Protego takes "Smart" for us, and misses "SmartSpider/1.0".
    text = _AGENT_LINE.sub(lambda line: line[1] + (PRODUCT if line[2].lower() == PRODUCT else "other"), text)
    return rank_rules_as_written(Protego.parse(text))


@dataclass
class _Rules:
    parser: Protego | None = None  # None: there is no robots.txt, so all is allowed
    obstacle: Exception | None = None
    read_at: float = field(default_factory=time.monotonic)


class RobotsMiddleware(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._rules: dict[str, asyncio.Task[_Rules]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Any:
        """Outside a run, Scrapy's own does the job."""
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        return cls(crawler) if crawler in RUNS else RobotsTxtMiddleware.from_crawler(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return
        rules = await self._rules_of(origin_of(request.url), site_of(request))
        if rules.obstacle:
            raise rules.obstacle.with_traceback(None)
        if rules.parser and not rules.parser.can_fetch(request.url, PRODUCT):
            raise Refusal(Cause.ROBOTS, phrase("robots.disallowed"))

    def sitemaps(self, origin: str) -> list[str]:
        """Those named by a robots.txt that has already been read."""
        reading = self._rules.get(origin)
        parser = reading.result().parser if reading and reading.done() else None
        return list(filter(None, map(Resolver(origin).resolve, parser.sitemaps))) if parser else []

    def _rules_of(self, origin: str, site: str) -> asyncio.Task[_Rules]:
        reading = self._rules.get(origin)
        if not reading or (reading.done() and time.monotonic() - reading.result().read_at > FRESH_SECONDS):
            reading = self._rules[origin] = asyncio.create_task(self._read(origin, site))
        return reading

    async def _read(self, origin: str, site: str) -> _Rules:
        try:
            response = await self._fetch(f"{origin}/robots.txt", site)
        except (Postponed, Refusal) as obstacle:
            return _Rules(obstacle=obstacle)
        except Exception as error:
            cause, why = describe_exception(error, self.crawl.options, f"{_LARGEST_DOWNLOAD >> 20} MB")
            return await self._keep_out(origin, why, nothing_listens(error), answered=cause == Cause.LIMIT)
        if cause_of_status(response.status) == Cause.TEMPORARY:
            return await self._keep_out(origin, describe_status(response.status), False)
        if not 200 <= response.status < 300:
            return _Rules()
        parser = parse_robots(response.body)
        pace = self.crawl.pace(site)
        pace.crawl_delay = max(pace.crawl_delay, parser.crawl_delay(PRODUCT) or 0.0)
        return _Rules(parser)

    async def _fetch(self, url: str, site: str) -> Response:
        for _ in range(1 + MOST_REDIRECTS):
            request = errand(self.crawl, url, site)
            request.meta.update(dont_obey_robotstxt=True, download_maxsize=_LARGEST_DOWNLOAD)
            response = await self.crawler.engine.download_async(request)
            moved = response.status in REDIRECTS and header(response, "Location")
            if not moved or not (target := parse_address(location(response))):
                break
            url = target.url
        return response

    async def _keep_out(self, origin: str, why: str, silent: bool, answered: bool = True) -> _Rules:
        reason = phrase("robots.unread" if answered else "robots.no_answer", origin=origin, reason=why)
        if self.crawl.scope.site_of(origin):  # others only serve a rendered page's scripts
            await self.crawl.hold_back(origin, reason)
        return _Rules(obstacle=Unreachable(silent))
