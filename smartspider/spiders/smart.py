"""The spider: asks for what the frontier leases to it, and parses each reply once."""

from collections.abc import AsyncIterator
from functools import cached_property, partial
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, StopDownload
from scrapy.http import Headers, Response
from twisted.python.failure import Failure
from twisted.web._newclient import HTTPClientParser

from smartspider.base.console import hush_libraries
from smartspider.crawl.extras import Extras
from smartspider.crawl.fetch import discovery
from smartspider.crawl.fetch.failures import Postponed, Refusal, Unreachable, Unrendered, describe_exception
from smartspider.crawl.fetch.probes import MissingPageProbes
from smartspider.crawl.fetch.replies import ReplyReader
from smartspider.crawl.fetch.requests import header, page_request, user_agent
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.session import Crawl
from smartspider.items import PageItem
from smartspider.middlewares.robots import RobotsMiddleware
from smartspider.pages import Document
from smartspider.pages.shells import NEEDS_JAVASCRIPT, looks_empty, says_little
from smartspider.store.frontier import is_stored
from smartspider.urls import parse_address
from smartspider.visits.outcomes import DISCOVERY, Cause, Kind, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Fetch, Lease, Visit

_MOST_SELF_REDIRECTS = 4
_LONGEST_HEADER = 2**18
_MEDIA = (b"image/", b"audio/", b"video/", b"font/")


class SmartSpider(Spider):
    name = "smart"

    def __init__(self, crawl: Crawl | None = None, extras: Extras | None = None, **arguments: Any) -> None:
        """Takes a prepared crawl, or the options of `smartspider crawl` as `-a` arguments."""
        super().__init__()
        self.crawl = crawl or Crawl(options_from(arguments))
        self._extras = extras or Extras(self.crawl.options)
        self._replies = ReplyReader(self.crawl.scope, find_listings=not self.crawl.options.no_sitemaps)
        self._workers = None
        if self.crawl.options.workers > 1:
            from smartspider.crawl.workers import Workers

            self._workers = Workers(self.crawl)
        self._guessed = {seed.address.url for seed in self.crawl.seeds if seed.scheme_guessed}

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        options = spider.crawl.options
        settings = {
            "USER_AGENT": user_agent(options.contact),
            "CONCURRENT_REQUESTS_PER_DOMAIN": options.concurrency,
            "DOWNLOAD_MAXSIZE": int(options.max_size * 2**20),
            "DOWNLOAD_VERIFY_CERTIFICATES": not options.insecure,
        }
        crawler.settings.setdict(settings, priority="spider")
        crawler.signals.connect(spider._refuse_media, signals.headers_received)
        spider._extras.connect(crawler)
        hush_libraries()
        # Twisted gives up on a header line of 16 KB, which a content security policy can pass.
        HTTPClientParser.MAX_LENGTH = _LONGEST_HEADER
        return spider

    async def start(self) -> AsyncIterator[Request]:
        try:
            async for lease in self.crawl.leases():
                yield self._request(lease, lease.url)
        except Exception as error:
            self.crawl.fail(error)  # Scrapy would log it, and then call the crawl finished
        raise CloseSpider(self.crawl.ending or "finished")

    async def parse(self, response: Response) -> PageItem | Request | None:
        lease: Lease = response.meta["lease"]
        validators = header(response, "ETag") or None, header(response, "Last-Modified") or None
        fetch = Fetch(response.status, response.meta["seconds"], response.meta["size"], *validators)
        item = PageItem(visit := self._visit(lease, response.url, fetch))
        try:
            # The front page is what many servers send for a missing one, so it is never judged by likeness.
            if response.status == 200 and lease.depth and lease.kind not in DISCOVERY and not _is_front(visit.target):
                item.missing_page = await self._probes.likeness(visit.target.origin, lease.site)
            await self._read(item, lease, response)
        except Unrendered as error:
            visit.decide(Status.FAILED, error.reason, error.cause)
        except Postponed:
            self.crawl.postpone(lease)
            return None
        except Exception as error:
            self.logger.debug("Could not read %s", response.url, exc_info=True)
            visit.decide(Status.FAILED, f"could not be read: {error!r:.200}", Cause.LIMIT)
        if item.visit.redirect and item.visit.redirect.key == visit.target.key:
            return self._follow_to_itself(item, lease, response.meta.get("self_redirects", 0))
        return item

    def on_failure(self, failure: Failure) -> PageItem | None:
        request: Request = failure.request  # type: ignore[attr-defined]
        lease: Lease = request.meta["lease"]
        error = failure.value
        assert error is not None
        visit = self._visit(lease, request.url, None)
        if isinstance(error, Unreachable) and error.nothing_listens and lease.url in self._guessed:
            self.crawl.tally.held_back.pop(visit.target.origin, None)
            visit.fetch = Fetch()  # as for any redirect, so that the target inherits the seed's depth
            visit.redirect = self.crawl.scope.target(lease.url.replace("https:", "http:", 1), False)
            visit.decide(Status.REDIRECTED, "the seed named no scheme and https did not answer, so http was tried")
        elif isinstance(error, Postponed):
            self.crawl.postpone(lease)
            return None
        elif isinstance(error, Refusal):
            visit.decide(Status.EXCLUDED, error.reason, error.cause)
        else:
            limit = f"{discovery.MOST_BYTES >> 20} MB" if lease.kind in DISCOVERY else None
            cause, reason = describe_exception(error, self.crawl.options, limit)
            visit.fetch = Fetch(seconds=request.meta.get("seconds", 0.0))
            visit.decide(Status.FAILED, reason, cause)
        return PageItem(visit)

    def closed(self, reason: str) -> None:
        self.crawl.finish()
        if self._workers:
            self._workers.close()

    @cached_property
    def _probes(self) -> MissingPageProbes:
        return MissingPageProbes(self.crawler, self._extras.renderer)

    async def _read(self, item: PageItem, lease: Lease, response: Response) -> None:
        visit, renderer, rendered = item.visit, self._extras.renderer, None
        if renderer and lease.kind not in DISCOVERY and renderer.is_for(response):
            rendered = await renderer.render(response, lease.site)
            response = rendered.response
        sitemaps = self._sitemaps(visit.target, lease)
        if (
            self._workers
            and not rendered
            and (judged := await self._workers.read(visit, response, sitemaps, item.missing_page))
        ):
            item.visit, item.is_judged = judged, True
            return
        item.document = self._replies.read(visit, lease, response, sitemaps)
        if rendered:
            visit.note = visit.note or rendered.note
        if visit.status or not isinstance(item.document, Document):
            return
        if not renderer and looks_empty(response.body, item.document):
            if await self.crawl.transact(partial(is_stored, key=visit.target.key)):
                visit.decide(Status.FAILED, NEEDS_JAVASCRIPT, Cause.LIMIT)  # which spares what an earlier run drew
                item.document = None
            else:
                visit.decide(Status.NO_CONTENT, NEEDS_JAVASCRIPT, Cause.SCRIPT)
        elif rendered and rendered.worth_retrying and says_little(item.document):
            item.document = None
            visit.decide(Status.FAILED, "it stayed empty", Cause.TEMPORARY)

    def _request(self, lease: Lease, url: str) -> Request:
        request = page_request(self.crawl, lease, url, self.settings.getint("DEPTH_PRIORITY"))
        request.callback, request.errback = self.parse, self.on_failure
        return request

    def _sitemaps(self, target: Target, lease: Lease) -> list[str]:
        robots = None if lease.depth else self.crawler.get_downloader_middleware(RobotsMiddleware)
        return robots.sitemaps(target.origin) if robots else []

    def _follow_to_itself(self, item: PageItem, lease: Lease, times: int) -> PageItem | Request:
        """A site does this to set a cookie or a session id."""
        assert item.visit.redirect
        if times >= _MOST_SELF_REDIRECTS:
            item.visit.redirect = None
            item.visit.decide(Status.FAILED, "a redirect loop: it keeps redirecting to itself", Cause.LOOP)
            return item
        request = self._request(lease, item.visit.redirect.url)
        request.meta["self_redirects"] = times + 1
        return request

    @staticmethod
    def _visit(lease: Lease, url: str, fetch: Fetch | None) -> Visit:
        address = parse_address(url)
        assert address, "only well-formed addresses enter the frontier"
        return Visit(Target(address.url, address.key, address.origin, lease.site), lease, fetch, kind=Kind(lease.kind))

    def _refuse_media(self, headers: Headers, request: Request) -> None:
        lease = request.meta.get("lease")
        if lease and lease.kind not in DISCOVERY and (headers.get("Content-Type") or b"").lower().startswith(_MEDIA):
            raise StopDownload(fail=False)


def options_from(arguments: dict[str, Any]) -> CrawlOptions:
    # Scrapyd adds arguments of its own, such as _job.
    return CrawlOptions.from_spider_arguments({name: v for name, v in arguments.items() if not name.startswith("_")})


def _is_front(target: Target) -> bool:
    return target.key == target.origin + "/"
