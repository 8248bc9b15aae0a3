import gzip

import pytest

from smartspider.crawl.fetch.discovery import MOST_ENTRIES, read_listing
from tests.support.site import Reply, article, listing, redirect, text_file

URL = "http://a.test/p?a=1&b=2"
ESCAPED = URL.replace("&", "&amp;")


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def urls_in(body):
    found = read_listing(body if isinstance(body, bytes) else body.encode(), "http://a.test/feed", expected=True)
    return found and [entry.url for entry in found.entries]


FORMS = {
    "plain": sitemap(f"\n {ESCAPED}\n"),
    "bare ampersand": sitemap(URL),
    "cdata": sitemap(f"<![CDATA[{URL}]]>"),
    "comment": sitemap(f"<!-- new -->{ESCAPED}"),
    "gzip": gzip.compress(sitemap(ESCAPED).encode()),
    "utf-16": sitemap(ESCAPED).encode("utf-16"),
    "leading space": "\ufeff\n " + sitemap(ESCAPED),
    "cut short": sitemap(ESCAPED).removesuffix("</urlset>") + "<ur",
    "text": f"\ufeff{URL}\r\n\r\n",
    "translations": f'<urlset xmlns:x="x"><url><x:link rel="alternate" href="/id"/><loc>{ESCAPED}</loc></url></urlset>',
    "rss": f"<rss><image><url>/i</url></image><item><title>a&nbsp;b</title><link>{ESCAPED}</link></item></rss>",
    "rss guid": f"<rss><channel><item><guid>{ESCAPED}</guid></item></channel></rss>",
    "rss 1": f'<r:RDF xmlns:r="r" xmlns="s"><item><link>{ESCAPED}</link></item></r:RDF>',
    "atom": '<feed xml:base="/p"><entry><link rel="edit" href="/e"/><link href="?a=1&amp;b=2"/></entry></feed>',
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_sitemaps_and_feeds(form):
    assert urls_in(FORMS[form]) == [URL]


@pytest.mark.parametrize("body", [b"", b"\x1f\x8bdamaged", article(1), '{"urls": []}'], ids=range(4))
def test_what_is_no_listing(body):
    assert urls_in(body) is None


def test_entities_are_never_expanded(tmp_path):
    (tmp_path / "secret").write_text("secret")
    growing = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    entities = f'<!ENTITY e0 "ha">{growing}<!ENTITY file SYSTEM "{(tmp_path / "secret").as_uri()}">'
    links = ['<link href="/&e0;"/>', "<link>/&e9;</link>", "<link>/&file;</link>", f'<link href="{ESCAPED}"/>']
    entries = "".join(f"<entry>{link}</entry>" for link in links)
    assert urls_in(f"<!DOCTYPE feed [{entities}]><feed>{entries}</feed>") == [URL]


def test_entries_beyond_the_limit_are_cut():
    found = read_listing(f"{URL}\n".encode() * (MOST_ENTRIES + 1), URL, expected=True)
    assert (len(found.entries), found.cut) == (MOST_ENTRIES, True)


def test_pages_that_nothing_links_to_are_found(collection, serve):
    def feed(path):
        return f'<link rel="alternate" type="application/rss+xml" href="{path}">'

    other = serve()
    site = serve({f"/news/{n}": article(n) for n in range(1, 5)})
    maps = [site.url + path for path in ("/index", "/moved", "/list")]
    site.routes |= {
        "/robots.txt": text_file("Sitemap: //[\nSitemap: /index"),
        "/index": sitemap(*maps, root="sitemapindex", entry="sitemap"),
        "/moved": redirect("/packed"),
        "/packed": Reply(gzip.compress(sitemap("/news/1", "/news/4", other.url + "/news/5").encode())),
        "/list": Reply(site.url + "/news/2", headers={"Content-Type": "image/png"}),
        "/": listing([], head=feed("/commentary/feed") + feed("/comments/feed")),
        "/commentary/feed": "<rss><channel><item><link>/news/3</link></item></channel></rss>",
    }
    stale = serve({"/robots.txt": text_file(f"Sitemap: {other.url}/map"), "/sitemap.xml": sitemap("/news/6")})
    stale.routes |= {"/": listing([], head='<meta name="robots" content="nofollow">'), "/news/6": article(6)}
    collection.run("crawl", site.url, stale.url, "--delay", 0, "--include", "/news/", "--exclude", "/4$")
    kept = {f"{site.url}/news/{n}" for n in (1, 2, 3)} | {stale.url + "/news/6"}
    assert set(collection.pages(status="kept")) == kept
    assert site.asked("/index") == ["/index"] and not site.asked("/comments") and not other.log


def test_discovery_can_be_turned_off(collection, serve):
    site = serve({"/": article(1, head='<link rel="alternate" type="application/atom+xml" href="/feed">')})
    collection.crawl(site, "--no-sitemaps")
    assert site.asked() == ["/robots.txt", "/"]
