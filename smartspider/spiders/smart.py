"""The spider: asks for what the frontier leases to it, and parses each reply once."""

import os
import sys
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import Any, Self

import certifi
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider, StopDownload
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings
from twisted.python.failure import Failure

from smartspider.base import console
from smartspider.base.article import page_fields
from smartspider.base.errors import UsageError, UserError
from smartspider.base.phrases import joined, phrase
from smartspider.collection.rules import Rules, Stage
from smartspider.crawl.component import RUNS
from smartspider.crawl.fetch import discovery
from smartspider.crawl.fetch.diversions import Diversions
from smartspider.crawl.fetch.failures import (
    Postponed,
    Refusal,
    Unreachable,
    Unrendered,
    describe_exception,
    describe_excess,
)
from smartspider.crawl.fetch.probes import MissingPageProbes
from smartspider.crawl.fetch.replies import ReplyReader
from smartspider.crawl.fetch.requests import header, page_request
from smartspider.crawl.fetch.seed_sizes import SeedSizes
from smartspider.crawl.gathering import Gate
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.patches import accept_long_headers, import_tls_quickly
from smartspider.crawl.scrapy_settings import configure, options_under
from smartspider.crawl.session import Crawl
from smartspider.crawl.stages import do_stage, give_up_reading
from smartspider.crawl.summary import report
from smartspider.extensions import OpenPages
from smartspider.items import PageItem
from smartspider.middlewares.robots import RobotsMiddleware
from smartspider.pages import Document
from smartspider.pages.empty import DRAWN, NEEDS_JAVASCRIPT, is_advert_shell, looks_empty, needs_scripts, says_little
from smartspider.pipelines import FeedPipeline, leading_stages, stages_in
from smartspider.store.frontier import is_stored
from smartspider.urls import parse_address
from smartspider.urls.sites import site_name
from smartspider.visits.outcomes import DISCOVERY, Cause, Ending, Kind, Status
from smartspider.visits.scope import Scope, Target
from smartspider.visits.visit import Fetch, Lease, Visit

_MOST_SELF_REDIRECTS = 4
_MEDIA = (b"image/", b"audio/", b"video/", b"font/")


class SmartSpider(Spider):
    name = "smart"
    open_pages: OpenPages | None = None  # None outside a run, as under `scrapy parse`

    @classmethod
    def from_crawler(cls, crawler: Crawler, crawl: Crawl | None = None, **arguments: Any) -> Self:
        """Takes a run that has begun, or the options of `smartspider crawl` as `-a` arguments."""
        if not crawl and not arguments.keys() & {"seed", "seeds"}:
            return super().from_crawler(crawler, **arguments)
        spider = super().from_crawler(crawler)
        spider._join(crawl or begin_run(options_from(arguments), crawler.settings), reports=not crawl)
        return spider

    def _join(self, crawl: Crawl, reports: bool) -> None:
        crawler, options = self.crawler, crawl.options
        self.crawl = RUNS[crawler] = crawl
        self.open_pages = self._pages = OpenPages(crawler)
        self._reports = reports
        self._replies = ReplyReader.following(crawl.plan)
        self._probes = MissingPageProbes(crawler, crawl.extras.renderer)
        self._diversions = Diversions(crawler)
        self._seed_sizes = SeedSizes(crawler, options.max_size)
        self._guessed = {seed.address.url for seed in crawl.seeds if seed.scheme_guessed}
        self._gate = Gate()
        self._workers = None
        if options.workers > 1:
            from smartspider.crawl.workers import start_workers

            self._workers = start_workers(crawl, leading_stages(crawler.settings))
        configure(crawler.settings, options)
        if Stage.STORAGE not in stages_in(crawler.settings):
            crawler.settings["ITEM_PIPELINES"][FeedPipeline] = sys.maxsize
        crawler.signals.connect(self._refuse_media, signals.headers_received)
        crawler.signals.connect(self._end_run, signals.spider_closed)
        crawl.extras.connect(crawler)
        console.hush_libraries()
        accept_long_headers()
        import_tls_quickly()

    async def start(self) -> AsyncIterator[Request]:
        if not self.open_pages:
            raise UsageError("no seed was given; name a site to start from, as in -a seed=https://example.com/")
        try:
            async for lease in self.crawl.leases():
                yield self._request(lease, lease.url)
        except Exception as error:
            self.crawl.fail(error)  # Scrapy would log it, and then call the crawl finished
        raise CloseSpider(self.crawl.ending or Ending.FINISHED)

    def parse(self, response: Response) -> Iterator[dict[str, Any] | Request]:
        """For a reply that no lease stands behind, as under `scrapy parse`: its article, and the links on its site."""
        if address := parse_address(response.url):
            lease = Lease(0, address.url, site_name(address), 0, Kind.PAGE)
            visit = self._visit(lease, lease.url, None)
            document = ReplyReader(Scope([address]), lambda site: False).read(visit, lease, response, [])
            do_stage(Stage.CLEANING, visit, Rules(), document, None)
            if visit.article and not visit.status:
                yield {"url": lease.url, **page_fields(visit.article)}
            yield from (Request(lead.target.url, self.parse) for lead in visit.leads if not lead.target.cause)

    async def on_reply(self, response: Response) -> PageItem | Request | None:
        lease: Lease = response.meta["lease"]
        validators = header(response, "ETag") or None, header(response, "Last-Modified") or None
        fetch = Fetch(response.status, response.meta.get("seconds", 0.0), response.meta.get("size", 0), *validators)
        item = PageItem(visit := self._visit(lease, response.url, fetch), response)
        try:
            # The front page is what many servers send for a missing one, so it is never judged by likeness.
            if response.status == 200 and lease.depth and lease.kind not in DISCOVERY and not _is_front(visit.target):
                item.missing_page = await self._probes.likeness(visit.target.origin, lease.site)
            await self._read(item, lease, response)
            await self._diversions.check(item.visit)
        except Unrendered as error:
            visit.decide(Status.FAILED, error.reason, error.cause)
        except Postponed:
            self.crawl.postpone(lease)
            return None
        except Exception as error:
            give_up_reading(visit, error)
        if item.visit.redirect and item.visit.redirect.key == visit.target.key:
            return self._follow_to_itself(item, lease, response.meta.get("self_redirects", 0))
        return self._pages.add(item)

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
            visit.decide(Status.REDIRECTED, phrase("redirect.http_tried"))
        elif isinstance(error, Postponed):
            self.crawl.postpone(lease)
            return None
        elif isinstance(error, Refusal):
            visit.decide(Status.EXCLUDED, error.reason, error.cause)
        else:
            limit = f"{discovery.MOST_BYTES >> 20} MB" if lease.kind in DISCOVERY else None
            cause, reason = describe_exception(error, self.crawl.plan.options_for(lease.site), limit)
            visit.fetch = Fetch(seconds=request.meta.get("seconds", 0.0))
            visit.decide(Status.EXCLUDED if cause == Cause.DROPPED else Status.FAILED, reason, cause)
        return self._pages.add(PageItem(visit))

    def _end_run(self, reason: str) -> None:
        self.crawl.finish(by_extension=reason != "shutdown")
        if self._workers:
            self._workers.close()
        if self._reports:
            try:
                with self.crawl.database:
                    report(self.crawl)
            except UserError as error:
                console.say(f"smartspider: {error}")

    async def _read(self, item: PageItem, lease: Lease, response: Response) -> None:
        visit, rendered, sent = item.visit, None, response.body
        renderer = self.crawl.extras.renderer if self.crawl.plan.options_for(lease.site).render != "off" else None
        if self._seed_sizes.is_too_large(lease, response):
            visit.decide(Status.FAILED, describe_excess(self.crawl.options), Cause.LIMIT)
            return
        if renderer and lease.kind not in DISCOVERY and renderer.is_for(response):
            rendered = await renderer.render(response, lease.site)
            response = rendered.response
        sitemaps = self._sitemaps(visit.target, lease)
        if (
            self._workers
            and not rendered
            and (judged := await self._workers.read(visit, response, sitemaps, item.missing_page))
        ):
            item.visit, item.done = judged, self._workers.stages
            return
        await self._gate.wait(len(response.body))
        item.document = self._replies.read(visit, lease, response, sitemaps)
        if rendered:
            visit.note = visit.note or rendered.note
        if visit.status or not isinstance(item.document, Document):
            return
        if not renderer and looks_empty(sent, item.document):
            is_unreadable = needs_scripts(sent, item.document)
            # An advert's description may replace an earlier description, but not what scripts drew.
            if await self.crawl.transact(
                partial(is_stored, key=visit.target.key, noted="" if is_unreadable else DRAWN)
            ):
                visit.decide(Status.FAILED, NEEDS_JAVASCRIPT, Cause.LIMIT)  # which spares what an earlier run drew
                item.document = None
            elif is_unreadable:
                visit.decide(Status.NO_CONTENT, NEEDS_JAVASCRIPT, Cause.SCRIPT)
        elif rendered and rendered.worth_retrying and says_little(item.document):
            item.document = None
            visit.decide(Status.FAILED, phrase("render.stayed_empty"), Cause.TEMPORARY)
        elif rendered and is_advert_shell(sent, item.document.url) and not says_little(item.document):
            visit.note = joined("; ", [visit.note, DRAWN])

    def _request(self, lease: Lease, url: str) -> Request:
        request = page_request(self.crawl, lease, url, self.settings.getint("DEPTH_PRIORITY"))
        request.callback, request.errback = self.on_reply, self.on_failure
        return request

    def _sitemaps(self, target: Target, lease: Lease) -> list[str]:
        robots = None if lease.depth else self.crawler.get_downloader_middleware(RobotsMiddleware)
        return robots.sitemaps(target.origin) if robots else []

    def _follow_to_itself(self, item: PageItem, lease: Lease, times: int) -> PageItem | Request:
        """A site does this to set a cookie or a session id."""
        assert item.visit.redirect
        if times >= _MOST_SELF_REDIRECTS:
            item.visit.redirect = None
            item.visit.decide(Status.FAILED, phrase("redirect.to_itself"), Cause.LOOP)
            return self._pages.add(item)
        request = self._request(lease, item.visit.redirect.url)
        request.meta["self_redirects"] = times + 1
        return request

    @staticmethod
    def _visit(lease: Lease, url: str, fetch: Fetch | None) -> Visit:
        address, asked = parse_address(lease.url), parse_address(url) if url != lease.url else None
        assert address, "only well-formed addresses enter the frontier"
        if asked and asked.key == address.key:  # a middleware of the user's may have sent the request elsewhere
            address = asked
        return Visit(Target(address.url, address.key, address.origin, lease.site), lease, fetch, kind=Kind(lease.kind))

    def _refuse_media(self, headers: Headers, request: Request) -> None:
        lease = request.meta.get("lease")
        if lease and lease.kind not in DISCOVERY and (headers.get("Content-Type") or b"").lower().startswith(_MEDIA):
            raise StopDownload(fail=False)


def begin_run(options: CrawlOptions, settings: BaseSettings) -> Crawl:
    """Raises UserError for whatever is wrong, before anything is fetched."""
    if sys.platform != "linux":
        # OpenSSL does not know where Windows and macOS keep their trusted certificates.
        os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    return Crawl(options_under(settings, options), stages_in(settings))


def options_from(arguments: dict[str, Any]) -> CrawlOptions:
    # Scrapyd adds arguments of its own, such as _job.
    return CrawlOptions.from_spider_arguments({name: v for name, v in arguments.items() if not name.startswith("_")})


def _is_front(target: Target) -> bool:
    return target.key == target.origin + "/"
