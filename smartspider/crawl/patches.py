"""The only uses of private parts of Scrapy, Twisted and Protego. None has a setting for these."""

import inspect
import string
import sys
from importlib import import_module
from types import SimpleNamespace
from urllib.parse import quote

from protego import Protego
from scrapy.downloadermiddlewares import cookies
from scrapy.utils import deprecate
from twisted.web._newclient import HTTPClientParser

from smartspider.urls.sites import domain_splitter


def keep_cookies_offline() -> None:
    """Scrapy would download the public suffix list."""
    cookies._split_domain = domain_splitter()


def import_tls_quickly() -> None:
    """Only to label three deprecated classes, Scrapy would search every loaded module for each frame of the stack."""
    quick = SimpleNamespace(**vars(inspect))
    quick.stack = lambda: [[sys._getframe(1)], [sys._getframe(2)]]
    quick.getmodule = lambda frame: sys.modules[frame.f_globals["__name__"]]
    vars(deprecate)["inspect"] = quick
    try:
        import_module("scrapy.core.downloader.contextfactory")
    finally:
        vars(deprecate)["inspect"] = inspect


def accept_long_headers() -> None:
    """Twisted gives up on a header line of 16 KB, which a content security policy can pass."""
    HTTPClientParser.MAX_LENGTH = 2**18


def rank_rules_as_written(robots: Protego) -> Protego:
    """The longest rule wins (RFC 9309, 2.2.2), but Protego measures each after escaping its punctuation."""
    for written, pattern in robots._url_patterns.items():
        if pattern:
            # Protego adds a twin, with %24, of each rule that holds a $.
            pattern.priority = len(quote(written.replace("%24", "$"), safe=string.punctuation))
    for rules in robots._user_agents.values():
        rules.finalize_rules()
    return robots
