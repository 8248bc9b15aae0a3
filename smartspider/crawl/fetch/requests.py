"""Building Scrapy's requests, and reading the headers of its responses."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from scrapy import Request
from scrapy.http import Response

from smartspider.crawl.fetch.discovery import MOST_BYTES
from smartspider.crawl.options import is_secret
from smartspider.urls import parse_address
from smartspider.urls.resolving import redirect_target
from smartspider.urls.sites import site_name
from smartspider.visits.outcomes import DISCOVERY
from smartspider.visits.visit import Lease

if TYPE_CHECKING:
    from smartspider.crawl.session import Crawl

REDIRECTS = (301, 302, 303, 307, 308)
SERVED_IN = "served in "  # starts the flag that names the encoding of a page before it was drawn


def user_agent(contact: str | None) -> str:
    return f"SmartSpider/{version('smartspider-search')} ({'+' + contact if contact else 'topical search crawler'})"


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def site_of(request: Request) -> str:
    """The site whose pace it keeps. One that a user's component has made names none."""
    if "download_slot" not in request.meta:
        address = parse_address(request.url)
        request.meta["download_slot"] = site_name(address) if address else ""
    return str(request.meta["download_slot"])


def errand(crawl: Crawl, url: str, site: str, *, with_secrets: bool = True) -> Request:
    """A request that has no row in the frontier, such as for robots.txt. It keeps the pace of `site`."""
    meta: dict[str, Any] = {"download_slot": site, "verbatim_url": True}
    if crawl.options.proxy:
        meta["proxy"] = crawl.options.proxy
    headers = _extra_headers(crawl, origin_of(url), with_secrets)
    meta["given_cookies"] = ";".join(value for name, value in headers if name.lower() == "cookie")
    return Request(url, meta=meta, headers=dict(headers), dont_filter=True)


def _extra_headers(crawl: Crawl, origin: str, with_secrets: bool) -> Sequence[tuple[str, str]]:
    """They may hold credentials, so they go neither to other sites nor from https down to http."""
    headers = crawl.options.header
    if not headers or (with_secrets and crawl.scope.may_hold_secrets(origin)):
        return headers
    own = crawl.scope.site_of(origin) in crawl.scope.sites
    return [(name, value) for name, value in headers if own and not is_secret(name)]


def page_request(crawl: Crawl, lease: Lease, url: str, depth_priority: int) -> Request:
    request = errand(crawl, url, lease.site)
    request.meta.update(lease=lease, depth=lease.depth)
    # Scrapy's DepthMiddleware does this only for requests that a callback returns.
    # Best-first leases come in the order in which they are to be fetched.
    request.priority = -lease.depth * depth_priority if crawl.options.order == "bfs" else 0
    if lease.kind in DISCOVERY:
        request.meta["download_maxsize"] = MOST_BYTES
    elif lease.depth == 0:  # a seed may turn out to be a sitemap; SeedSizes holds any other to --max-size
        request.meta["download_maxsize"] = max(MOST_BYTES, int(crawl.options.max_size * 2**20))
    if lease.kind not in DISCOVERY and crawl.plan.options_for(lease.site).render != "off":
        return request  # what its scripts draw can change while the page itself does not
    for name, value in (("If-None-Match", lease.etag), ("If-Modified-Since", lease.last_modified)):
        if value:
            request.headers[name] = value.encode("latin-1")
    return request


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("latin-1").replace("\x00", "")


def served_in(response: Response) -> str | None:
    return next((flag.removeprefix(SERVED_IN) for flag in response.flags if flag.startswith(SERVED_IN)), None)


def location(response: Response) -> str:
    return redirect_target(response.url, response.headers.get("Location") or b"")
