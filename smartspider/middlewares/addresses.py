"""Keeps a crawl away from private networks, unless the user named the host."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.utils.httpobj import urlparse_cached

from smartspider.crawl.component import CrawlComponent
from smartspider.crawl.fetch.addresses import refuse_private


class PrivateAddressMiddleware(CrawlComponent):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._named = {host.strip("[]") for host in (*self.crawl.scope.named_hosts, *self.crawl.options.allow_host)}

    async def process_request(self, request: Request) -> None:
        host = urlparse_cached(request).hostname or ""
        if host not in self._named:
            # Behind a proxy, it is the proxy that can resolve outside names.
            await refuse_private(host, may_be_unknown=bool(request.meta.get("proxy")))
