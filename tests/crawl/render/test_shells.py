import pytest

from smartspider.pages import parse_html
from smartspider.pages.empty import looks_empty
from tests.crawl.render.boards import SHELL, running, story
from tests.support.site import listing

SCRIPT = '<script src="/app.js"></script>'


@pytest.mark.parametrize(
    ("html", "empty"),
    [
        (f'<div id="root"></div>{SCRIPT}', True),
        (f"<noscript>You need to enable JavaScript to run this app.</noscript><app-root></app-root>{SCRIPT}", True),
        (f'<nav><a href="/about">About</a></nav><h1>Lowongan</h1><ul id="jobs"></ul><footer>©</footer>{SCRIPT}', True),
        (f'<a href="/">Beranda</a><div>Memuat...</div>{SCRIPT}', True),
        ('<div id="root"></div>', False),
        ('<div id="root"></div><script type="application/ld+json">{}</script>', False),
        (f"<p>No posts yet.</p>{SCRIPT}", False),
        (listing(["/1"], SCRIPT), False),
        (f'{story(1)}<div id="comments"></div>{SCRIPT}', False),
    ],
)
def test_what_is_a_shell(html, empty):
    assert looks_empty(html.encode(), parse_html(html.encode(), "http://a.test/")) is empty


def test_a_short_post_is_no_shell(collection, serve):
    post = "<article><h1>Closed on Monday</h1><p>The library is closed on Monday for repairs to the roof.</p></article>"
    site = serve({"/": running("", post + '<div id="comments"></div>')})
    collection.crawl(site)
    assert collection.pages(site)["/"]["status"] == "kept"


def test_a_refresh_without_rendering_spares_a_stored_article(collection, serve):
    site = serve({"/": story(1)})
    collection.crawl(site)
    site.routes["/"] = SHELL
    collection.crawl(site, "--refresh", expect=None)
    page = collection.pages(site)["/"]
    assert page["status"] == "kept" and "needs JavaScript" in page["reason"]
