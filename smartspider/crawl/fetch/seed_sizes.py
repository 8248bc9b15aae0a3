"""Holds a seed to --max-size unless it is a sitemap or a feed, which only its bytes can tell."""

from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from smartspider.crawl.fetch.discovery import is_listing
from smartspider.visits.outcomes import DISCOVERY
from smartspider.visits.visit import Lease


class SeedSizes:
    def __init__(self, crawler: Crawler, megabytes: float) -> None:
        self._most_bytes = int(megabytes * 2**20)
        self._received: WeakKeyDictionary[Request, bytearray] = WeakKeyDictionary()
        crawler.signals.connect(self._begin, signals.headers_received)
        crawler.signals.connect(self._stop_a_large_page, signals.bytes_received)

    def is_too_large(self, lease: Lease, response: Response) -> bool:
        return _may_be_a_page(lease) and len(response.body) > self._most_bytes and not is_listing(response.body)

    def _begin(self, headers: Headers, request: Request) -> None:
        lease = request.meta.get("lease")
        if lease and _may_be_a_page(lease) and "Content-Encoding" not in headers:
            self._received[request] = bytearray()

    def _stop_a_large_page(self, data: bytes, request: Request) -> None:
        if (received := self._received.get(request)) is None:
            return
        received += data
        if len(received) > self._most_bytes and not is_listing(bytes(self._received.pop(request))):
            raise StopDownload(fail=False)


def _may_be_a_page(lease: Lease) -> bool:
    return lease.depth == 0 and lease.kind not in DISCOVERY
