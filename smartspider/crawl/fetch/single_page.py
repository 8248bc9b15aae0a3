"""Fetches the one page that a user names, outside any crawl."""

import http.client
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPCookieProcessor, HTTPRedirectHandler, Request, build_opener

from smartspider.base.errors import UserError
from smartspider.crawl.fetch.discovery import unpacked
from smartspider.crawl.fetch.failures import describe_status
from smartspider.crawl.fetch.requests import user_agent
from smartspider.crawl.options import DEFAULT_TIMEOUT
from smartspider.urls import parse_address
from smartspider.urls.resolving import redirect_target
from smartspider.urls.sites import is_within, site_name


class _OnSiteRedirects(HTTPRedirectHandler):
    def redirect_request(self, req: Request, fp: Any, code: int, msg: str, headers: Any, newurl: str) -> Request | None:
        newurl = redirect_target(req.full_url, headers.get("Location", newurl).encode("latin-1")) or newurl
        source, target = parse_address(req.full_url), parse_address(newurl)
        if not source or not target or not is_within(target, site_name(source)):
            raise UserError(f"{req.full_url} redirects to another site; inspect {newurl} itself if you want it")
        return super().redirect_request(req, fp, code, msg, headers, target.url)


def fetch_page(url: str, most_bytes: int) -> tuple[bytes, str, str | None]:
    """The body, cut a little after `most_bytes`; the address after redirects; and the content type."""
    address = parse_address(url)
    if not address:
        raise UserError(f"{url!r} is not a web address such as https://example.com/page")
    request = Request(address.url, headers={"User-Agent": user_agent(None)})
    deadline = time.monotonic() + DEFAULT_TIMEOUT
    try:
        with build_opener(_OnSiteRedirects, HTTPCookieProcessor).open(request, timeout=DEFAULT_TIMEOUT) as reply:
            body = bytearray()
            while len(body) <= most_bytes and (part := reply.read1(2**16)):
                body += part
                if time.monotonic() > deadline:
                    raise TimeoutError(f"it took over {DEFAULT_TIMEOUT:g} s")
            packed = reply.headers.get("Content-Encoding") == "gzip"
            content = unpacked(bytes(body), most_bytes) if packed else bytes(body)
            return content, reply.url, reply.headers.get("Content-Type")
    except HTTPError as error:
        raise UserError(f"cannot fetch {url}: {describe_status(error.code)}; check the address") from None
    except (OSError, http.client.HTTPException) as error:
        raise UserError(f"cannot fetch {url}: {getattr(error, 'reason', error)}; check the address") from None
