from urllib.parse import urldefrag, urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartspider.pages import MAX_LINKS, MAX_NESTING, Link, Unreadable, extract_article, parse_html

URL = "http://site.test/news/today.html?x=1"


def parse(html):
    return parse_html(html.encode(), URL)


def urls(html):
    return [link.url for link in parse(html).links]


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("a.html#top", "http://site.test/news/a.html"),
        ("../a", "http://site.test/a"),
        ("/a/./b/../c", "http://site.test/a/c"),
        ("?page=2&amp;b=1", "http://site.test/news/today.html?page=2&b=1"),
        ("//other.test", "http://other.test/"),
        ("HTTPS://other.test:8443/A", "https://other.test:8443/A"),
        (" /a\n/b c ", "http://site.test/a/b%20c"),
        ("\\a\\b", "http://site.test/a/b"),
        ("/café", "http://site.test/caf%C3%A9"),
        ("a//b/..//c", "http://site.test/news/a///c"),
        ("/a/%2E%2e/b?c\\d'", "http://site.test/b?c\\d%27"),
        ("///other.test\\a", "http://other.test/a"),
        ("http:a", "http://site.test/news/a"),
        ("https:other.test", "https://other.test/"),
        ("?", "http://site.test/news/today.html?"),
        ("//BÜCHER.test:80", "http://xn--bcher-kva.test/"),
    ],
)
def test_links_are_absolute(href, expected):
    assert urls(f'<a href="{href}">x</a>') == [expected]


@pytest.mark.parametrize(
    "href",
    ["", "#top", "mailto:a@b.test", "javascript:go()", "file:///a", "http://[bad/", "http://a.test:x/", "http://a b/"],
)
def test_a_bad_link_costs_no_other(href):
    assert urls(f'<a href="{href}">x</a><a href>y</a><a href="/ok">z</a>') == ["http://site.test/ok"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.sampled_from(["", "/"]),
    st.lists(st.sampled_from(["a", "b.c", ".", "..", "%20", "~"]), min_size=1),
    st.sampled_from(["", "/", "?q=/../", "#f"]),
)
def test_ordinary_references_agree_with_urljoin(start, segments, end):
    href = start + "/".join(segments) + end
    assert urls(f'<a href="{href}">x</a>') == [urldefrag(urljoin(URL, href)).url]


def test_every_kind_of_link_in_page_order():
    html = '<link rel="Next" href=1><link rel=stylesheet href=no><a href=2></a><map><area href=3></map><iframe src=4>'
    assert urls(html) == [f"http://site.test/news/{n}" for n in "1234"]
    assert urls("<frameset><frame src=/menu></frameset>") == ["http://site.test/menu"]


@pytest.mark.parametrize(
    ("first", "folder"),
    [("/v2//", "/v2//"), ("\\v2\\x", "/v2/"), ("http://[", "/news/"), ("", "/news/"), ("data:,", "/news/")],
)
def test_only_the_first_base_with_an_href_counts(first, folder):
    html = f'<!-- <base href="/old/"> --><base target=_top><base href="{first}"><base href="/v3/">'
    assert urls(html + "<a href=a>x</a>") == [f"http://site.test{folder}a"]


@pytest.mark.parametrize(
    ("href", "encoding", "header", "meta", "expected"),
    [
        ("é?q=é#é", "cp1252", "iso-8859-1", "", "%C3%A9?q=%E9"),
        ("?q=&eacute;&#20013;", "ascii", "", "windows-1252", "?q=%E9%26%2320013%3B"),
        ("я?q=я", "koi8-r", "koi8-r", "windows-1251", "%D1%8F?q=%D1"),
        ("?q=я", "cp1251", "", "windows-1251", "?q=%FF"),
        ("?q=表", "cp932", "shift_jis", "", "?q=%95\\"),
        ("?q=é", "utf-8-sig", "windows-1252", "", "?q=%C3%A9"),
        ("?q=é", "utf-16", "", "", "?q=%C3%A9"),
        ("?q=é", "utf-8", "windows-1252", "", "?q=%C3%A9"),
        ("?q=&eacute;", "ascii", "iso-2022-kr", "", "?q=%C3%A9"),
    ],
)
def test_a_query_is_in_the_encoding_of_its_page(href, encoding, header, meta, expected):
    body = f'<meta charset="{meta}"><a href="/{href}">x</a>'.encode(encoding)
    (link,) = parse_html(body, URL, f"text/html; charset={header}").links
    assert link.url == "http://site.test/" + expected


def test_a_drawn_page_keeps_the_encoding_that_it_was_served_in():
    (link,) = parse_html('<a href="/?q=é">é</a>'.encode(), URL, "text/html; charset=utf-8", "cp1252").links
    assert link.url == "http://site.test/?q=%E9"


def test_anchors_and_nofollow():
    links = parse(
        '<a href=/a rel=nofollow><img src=x></a><a href="/a#more">The\n <b>story</b>\x1b<script>x()</script></a>'
        f'<a href=/b rel="ugc NOFOLLOW"><img alt="A map"></a><a href=/c>{"x" * 500}</a>'
    ).links
    assert links == [
        Link("http://site.test/a", "The story", False),
        Link("http://site.test/b", "A map", True),
        Link("http://site.test/c", "x" * 200, False),
    ]


@pytest.mark.parametrize("extra", [0, 1])
def test_links_are_limited(extra):
    document = parse("".join(f"<a href=/{n}>x</a>" for n in range(MAX_LINKS + extra)))
    assert (len(document.links), document.links_cut) == (MAX_LINKS, bool(extra))


def test_feeds_and_canonical():
    document = parse(
        '<link rel=alternate type="application/RSS+xml" href=/rss><link rel=alternate type=text/html href=/en>'
        "<link rel=canonical href=/today>"
    )
    assert (document.feeds, document.canonical) == (["http://site.test/rss"], "http://site.test/today")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("0; URL='/new'", "http://site.test/new"),
        ("2,/new", "http://site.test/new"),
        ("0; url=/jum'at", "http://site.test/jum'at"),
        ("0; url=/say'", "http://site.test/say'"),
        ("0 uRl = '/new' and more", "http://site.test/new"),
        ("0; &quot;/it's", "http://site.test/it's"),
        (".5.1;/a;b,c", "http://site.test/a;b,c"),
        ("0000000000010; urls", "http://site.test/news/urls"),
        ("0x; url=/new", None),
        ("-1; url=/new", None),
        ("url=/new", None),
        ("600; url=/new", None),
        ("5", None),
        ("5; url=", None),
        ("0; url=today.html?x=1#a", None),
        ("0; url=javascript:go()", None),
    ],
)
def test_refresh(content, expected):
    assert parse(f'<meta http-equiv=Refresh content="{content}">').refresh == expected


@pytest.mark.parametrize("before", ["", "<body>", "<noscript><img src=x></noscript>"])
@pytest.mark.parametrize("inside", ["", "<img src=x>", "Turn on JavaScript"])
def test_refresh_in_noscript_is_ignored(before, inside):
    assert (
        parse(f'{before}<noscript>{inside}<meta http-equiv=refresh content="0;url=/nojs"></noscript>').refresh is None
    )


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("ROBOTS", "NoIndex, follow", {"noindex", "follow"}),
        ("smartspider", "none", {"noindex", "nofollow"}),
        ("robots", "max-image-preview: none", {"max-image-preview:none"}),
        ("otherbot", "noindex", set()),
    ],
)
def test_robots(name, content, expected):
    assert parse(f'<meta name={name} content="{content}">').robots == expected


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * (MAX_NESTING + 1),
        "<div>" * 200_000,
        "<div/>" * 200_000,
        "<ul><li>" * 100_000,
        "<span><div></span>" * 100_000,
        "".join(f"<p><b id={n}></p>" for n in range(1500)),
        "<p>" + "".join(f"<b id={n}>" for n in range(400)) + "<p>x" * 100_000,
    ],
    ids=lambda html: html[:16],
)
def test_deep_nesting_is_refused(html):
    with pytest.raises(Unreadable, match="markup"):
        parse(html)


@pytest.mark.parametrize(
    "html",
    [
        "<div>" * (MAX_NESTING - 1),
        "<p>text" * 6000,
        "<ul>" + "<li><span>item" * 6000,
        "<table>" + "<tr><td><font size=2>cell" * 3000,
        "<svg>" + "<path/>" * 6000 + "</svg>",
        "<script>" + "'<div>'," * 6000 + "</script>",
    ],
    ids=lambda html: html[:16],
)
def test_long_or_sloppy_pages_are_read(html):
    assert urls(html + "<a href=/end>x</a>") == ["http://site.test/end"]


PIECES = [
    "<",
    ">",
    "<p>",
    "<a href=",
    "<svg>",
    "<table>",
    "<frameset>",
    "<script>",
    "<!--",
    "<x:y a:b=1 '>",
    "&#1;",
    "\0",
]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from([piece.encode() for piece in PIECES]) | st.binary(max_size=9) | st.just(b"some words "))
)
def test_any_bytes_give_printable_text(pieces):
    article = extract_article(parse_html(b"".join(pieces), URL))
    assert not any(ord(char) < 32 and char != "\n" for char in article.title + article.text)
