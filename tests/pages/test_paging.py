"""Telling the pages of one article from its neighbours."""

import pytest

from smartspider.pages import parse_html
from smartspider.pages.paging import SHOW_ALL, find_paging, same_title

SITE = "https://example.com"


def a(href, anchor):
    return f'<a href="{href}">{anchor}</a>'


def paging(path, markup):
    return find_paging(parse_html(f"<html><body><p>Text</p>{markup}</body></html>".encode(), SITE + path))


@pytest.mark.parametrize(
    ("path", "href", "anchor", "own", "linked"),
    [
        ("/a", "?page=2", "2", 1, 2),
        ("/a", "/a?halaman=2", "Kata polisi", 1, 2),
        ("/a", "/a/2", "Selanjutnya", 1, 2),
        ("/a/", "/a/2/", "»", 1, 2),
        ("/a.html", "/a-2.html", "Next page", 1, 2),
        ("/read.php?id=7", "?id=7&page=2", "2", 1, 2),
        ("/news/12", "/news/12?page=2", "2", 1, 2),
        ("/a-long-headline/1", "/a-long-headline/2", "2", 1, 2),
        ("/a", "?page=all", "Show all", 1, SHOW_ALL),
        ("/a", "?showall=1", "All pages", 1, SHOW_ALL),
        ("/a", "?single=1", "Satu halaman", 1, SHOW_ALL),
        ("/a?page=2", "/a", "1", 2, 1),
        ("/a/2", "/a/3", "Next", 2, 3),
    ],
)
def test_pagers(path, href, anchor, own, linked):
    found = paging(path, a(href, anchor))
    assert (found.place.number, list(found.pager.values())) == (own, [linked])


def test_a_link_to_the_section_is_no_first_page():
    assert paging("/news/7", a("/news", "News")).pager == {}


def test_rel_next_in_the_head():
    assert paging("/a", '<link rel="next" href="/a/2">').pager == {f"{SITE}/a/2": 2}


@pytest.mark.parametrize(
    ("path", "markup"),
    [
        ("/a/1", a("/a/2", "Next")),
        ("/read?id=1", a("?id=2", "Next")),
        ("/?p=123", a("?p=124", "Next")),
        ("/manual/install.html", '<link rel="next" href="usage.html">'),
        ("/my-long-trip-part-1.html", a("/my-long-trip-part-2.html", "Next")),
        ("/", a("/page/2", "2") + a("?page=2", "2")),
        ("/tag/rice", a("?page=2", "2")),
        ("/a", a("/a/2", "Another story altogether")),
        ("/a", a("/b?page=2", "2")),
        ("/a", a("/a/comment-page-2", "2") + a("?page=2#comments", "2")),
        ("/a", f'<div id="comments"><p>{a("?page=2", "2")}</p></div>'),
        ("/a?page=51", a("?page=52", "Next")),
    ],
)
def test_not_pagers(path, markup):
    assert paging(path, markup) is None


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("Rice prices rise", True),
        ("Rice Prices Rise - Page 2 of 3", True),
        ("Rice prices rise Halaman 2 - Kabar", True),
        ("Rice prices rise (2/3)", True),
        ("Rice prices rise, Part 2", False),
        ("Rice prices fall", False),
        ("", False),
    ],
)
def test_titles(other, same):
    assert same_title("Rice prices rise", other) is same
