"""The only uses of private parts of Scrapy and Twisted. Neither has a setting for these."""

from scrapy.downloadermiddlewares import cookies
from twisted.web._newclient import HTTPClientParser

from smartspider.urls.sites import domain_splitter


def keep_cookies_offline() -> None:
    """Scrapy would download the public suffix list."""
    cookies._split_domain = domain_splitter()


def accept_long_headers() -> None:
    """Twisted gives up on a header line of 16 KB, which a content security policy can pass."""
    HTTPClientParser.MAX_LENGTH = 2**18
