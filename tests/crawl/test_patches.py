"""The private parts that are patched are still the ones that Scrapy and Twisted use."""

import subprocess
import sys

from scrapy import Request
from scrapy.http import Response
from tldextract import tldextract

from smartspider.middlewares.cookies import OfflineCookiesMiddleware
from tests.support.site import Reply, article


def test_a_cookie_for_a_public_suffix_is_refused_without_a_download(monkeypatch):
    asked, read = [], tldextract.get_suffix_lists
    monkeypatch.setattr(
        tldextract, "get_suffix_lists", lambda **given: asked.extend(given["urls"]) or read(**given | {"urls": ()})
    )
    middleware, request = OfflineCookiesMiddleware(), Request("https://a.example.co.id/")
    cookies = ["all=1; Domain=co.id", "own=1; Domain=example.co.id"]
    middleware.process_response(request, Response(request.url, headers={"Set-Cookie": cookies}))
    middleware.process_request(request)
    assert request.headers["Cookie"] == b"own=1" and not asked


def test_a_very_long_header_is_read(collection, serve):
    site = serve({"/": Reply(article(1), headers={"Content-Security-Policy": "img-src " + "a.test " * 5000})})
    collection.crawl(site)
    assert list(collection.pages(site, "kept")) == ["/"]


def test_deprecated_classes_are_labelled_without_a_search_of_the_stack():
    program = """
import inspect
from smartspider.crawl.patches import deprecate, import_tls_quickly
inspect.getframeinfo = None
import_tls_quickly()
from scrapy.core.downloader import contextfactory
assert contextfactory.ScrapyClientContextFactory.__module__ == contextfactory.__name__
assert deprecate.inspect is inspect
"""
    subprocess.run([sys.executable, "-c", program], check=True)
