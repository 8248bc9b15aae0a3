"""Scrapy's cookies, with the user's own, and without its download of the public suffix list."""

from scrapy import Request
from scrapy.downloadermiddlewares import cookies

from smartspider.crawl.patches import keep_cookies_offline


class OfflineCookiesMiddleware(cookies.CookiesMiddleware):
    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        keep_cookies_offline()

    def process_request(self, request: Request) -> None:  # type: ignore[override]
        """The user's cookies stay out of the jar, which would hand them to the host's other ports."""
        super().process_request(request)
        if given := request.meta.get("given_cookies"):
            pairs = (
                pair.strip() for pair in b";".join([given.encode(), *request.headers.getlist("Cookie")]).split(b";")
            )
            # A value that the site has set since, such as a renewed session, replaces the given one.
            request.headers["Cookie"] = b"; ".join({pair.partition(b"=")[0]: pair for pair in pairs if pair}.values())
