"""Scrapy's cookies, without its download of the public suffix list."""

from scrapy.downloadermiddlewares import cookies
from tldextract import TLDExtract


class OfflineCookiesMiddleware(cookies.CookiesMiddleware):
    def __init__(self, debug: bool = False) -> None:
        super().__init__(debug)
        # Scrapy has no setting for this. With no URLs, tldextract reads the snapshot that it ships.
        cookies._split_domain = TLDExtract(cache_dir=None, suffix_list_urls=(), include_psl_private_domains=True)
