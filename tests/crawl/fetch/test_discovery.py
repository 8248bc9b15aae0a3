import gzip

import pytest

from smartspider.crawl.fetch.discovery import MOST_BYTES, MOST_ENTRIES, MOST_GZIP_MEMBERS, TooLarge, read_listing
from tests.support.site import Reply, article, listing, redirect, text_file

URL = "http://a.test/p?a=1&b=2"
ESCAPED = URL.replace("&", "&amp;")


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


def urls_in(body, content_type=""):
    found = read_listing(
        body if isinstance(body, bytes) else body.encode(), "http://a.test/feed", content_type, expected=True
    )
    return found and [entry.url for entry in found.entries]


FORMS = {
    "plain": sitemap(f"\n {ESCAPED}\n"),
    "bare ampersand": sitemap(URL),
    "cdata": sitemap(f"<![CDATA[{URL}]]>"),
    "comment": sitemap(f"<!-- new -->{ESCAPED}"),
    "gzip": gzip.compress(sitemap(ESCAPED).encode()),
    "gzip members": gzip.compress(sitemap(ESCAPED)[:99].encode()) + gzip.compress(sitemap(ESCAPED)[99:].encode()),
    "gzip and junk": gzip.compress(sitemap(ESCAPED).encode()) + b"<!-- cached -->",
    "warning first": "<b>Warning</b>: on line 3<br>" + sitemap(ESCAPED),
    "cut in an address": sitemap(ESCAPED, ESCAPED)[:-25],
    "pictures": f"<urlset><url><image:image><image:loc>/i</image:loc></image:image><loc>{ESCAPED}</loc></url></urlset>",
    "commented out": sitemap(ESCAPED).replace("<url>", "<!-- <url><loc>/old</loc></url> --><url>"),
    "backslash": sitemap("\\p?a=1&#038;b=2"),
    "atom source": f'<feed><entry><source><link href="/s"/></source><link title="a > b" href="{URL}"/></entry></feed>',
    "markup in cdata": f"<rss><item><d><![CDATA[<item><link>/no</link>]]></d><link>{ESCAPED}</link></item></rss>",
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


SLIPS = ["\x0b", "\0", "&#0;", "&", "&what;", "1 < 2", "<br>" * 300, "</b></div></p>", '<a href="', "<!--", "<![CDATA["]


@pytest.mark.parametrize(
    "slip", [*SLIPS, "]]>", "<?php", "<x:y>", "a <link> tag", "\udce9", "</channel></rss>"], ids=lambda s: ascii(s[:9])
)
def test_a_slip_spoils_no_address(slip):
    rest = f"<link>{ESCAPED}</link><description><![CDATA[a]]><!-- b --></description></item>"
    feed = f"<rss><channel><item><title>{slip}</title>{rest}<item>{rest}</channel></rss>"
    assert urls_in(feed.encode(errors="surrogateescape")) == [URL, URL]


@pytest.mark.parametrize(
    ("encoding", "header", "declared"),
    [
        ("koi8-r", "koi8-r", ""),
        ("koi8-r", "koi8-r", "windows-1251"),
        ("cp1251", "", "windows-1251"),
        ("cp1251", "utf-8", "windows-1251"),
        ("utf-8", "iso-8859-1", "utf-8"),
        ("utf-16", "koi8-r", ""),
        ("utf-16-be", "utf-16be", ""),
    ],
)
def test_encodings(encoding, header, declared):
    feed = f'<?xml version="1.0" encoding="{declared}"?><rss><item><link>/я</link></item></rss>'
    assert urls_in(feed.encode(encoding), f"text/xml; charset={header}") == ["http://a.test/%D1%8F"]


def test_gzip_is_bounded():
    with pytest.raises(TooLarge, match="50 MB"):
        urls_in(gzip.compress(b" " * 2**20) * ((MOST_BYTES >> 20) + 1))
    with pytest.raises(TooLarge, match="parts"):
        urls_in(gzip.compress(b"") * (MOST_GZIP_MEMBERS + 1))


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


def test_a_section_has_a_feed_and_a_seed_may_be_a_large_sitemap(collection, serve):
    def feed(path, title=""):
        return f'<link rel="alternate" type="application/rss+xml" title="{title}" href="{path}">'

    routes = {
        "/farming/": listing([], head=feed("feed/")),
        "/category/sea/": article(1, head=feed("feed/")),
        "/post/": article(2, head=feed("feed/")),
        "/?p=3": article(3, head=feed("/talk?p=3", "Post Comments Feed")),
    }
    site = serve(routes | {"/": listing(routes), "/map": sitemap("/listed") + " " * 200_000})
    site.routes |= {"/listed": article(4), "/large": article(5) + " " * 200_000}
    site.routes["/packed"] = Reply(gzip.compress(site.routes["/large"].encode()), headers={"Content-Encoding": "gzip"})
    collection.run(
        "crawl", *(site.url + path for path in ("/", "/map", "/large", "/packed")), "--max-size", 0.1, "--delay", 0
    )
    assert {path for path in site.asked() if "feed" in path or "talk" in path} == {
        "/farming/feed/",
        "/category/sea/feed/",
    }
    pages = collection.pages(site)
    assert pages["/listed"]["status"] == "kept"
    assert "--max-size" in pages["/large"]["reason"] and "--max-size" in pages["/packed"]["reason"]


def test_discovery_can_be_turned_off(collection, serve):
    site = serve({"/": article(1, head='<link rel="alternate" type="application/atom+xml" href="/feed">')})
    collection.crawl(site, "--no-sitemaps")
    assert site.asked() == ["/robots.txt", "/"]
