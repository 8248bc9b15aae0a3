"""--new reads a listing's later pages for as long as they name something new."""

import pytest

from tests.support.command import on_both_databases
from tests.support.frontier import walk
from tests.support.site import Reply, article, listing, paragraphs


class News:
    """Two sections of three stories a page, newest first. Every page shows the latest story too."""

    def __init__(self, form="{}?page={}", whole_pager=False, feed=0):
        self.form, self.whole_pager, self.feed = form, whole_pager, feed
        self.stories, self.count = {"/town": [], "/sport": []}, 0
        self.publish("/sport", 18).publish("/town", 18)

    def publish(self, section, count):
        self.stories[section][:0] = [f"/story/s{self.count + n}x" for n in range(count, 0, -1)]
        self.count += count
        return self

    def pages(self, section):
        return [section, *(self.form.format(section, n + 2) for n in range((len(self.stories[section]) - 1) // 3))]

    def __call__(self, path):
        for section, stories in self.stories.items():
            if path in (pages := self.pages(section)):
                n = pages.index(path)
                pager = pages if self.whole_pager else pages[max(n - 1, 0) : n + 2]
                return "", [*stories[3 * n : 3 * n + 3], f"/story/s{self.count}x", *pager]
        if path == "/":
            return "", [*self.stories, *self.stories["/town"][: self.feed]]
        return " ".join(paragraphs(int(path[8:-1]))), []

    def later_pages(self, read, section):
        return [number for number, path in enumerate(self.pages(section), 1) if number > 1 and path in read]


@pytest.mark.parametrize(("form", "whole_pager"), [("{}/page/{}/", False), ("{}?offset={}0", True)])
def test_each_section_is_read_as_far_as_its_news_goes(collection, form, whole_pager):
    news = News(form, whole_pager)
    walk(collection, news)
    assert sorted(walk(collection, news, new=True)) == ["/", "/sport", "/town"]
    for count, pages in [(1, [2]), (7, [2, 3, 4]), (2, [2]), (2, [2])]:
        known = news.pages("/town")
        read = set(walk(collection, news.publish("/town", count), new=True))
        assert {path for path in read if path.startswith("/story")} == set(news.stories["/town"][:count])
        # Pages that the listing has grown by are new addresses. The box of the latest story is news to page 1 only.
        assert [n for n in news.later_pages(read, "/town") if n <= len(known)] == pages
        assert news.later_pages(read, "/sport") == [2]
        assert known[-1] not in read


@on_both_databases
@pytest.mark.parametrize("new", [True, False])
def test_a_stopped_run_loses_nothing_though_another_page_named_some_of_the_news(collection, new):
    news = News(feed=9)
    walk(collection, news)
    read = walk(collection, news.publish("/town", 13), new=True, stop_at="/town?page=2")
    assert "/town?page=4" not in read
    read += walk(collection, news.publish("/town", 2 * new), new=new)
    assert set(news.stories["/town"][:-18]) <= set(read)


def test_numbered_sections_a_failed_page_and_a_listing_from_old_to_new(collection, serve):
    def pager(paths, to):
        return listing(paths).replace("</body>", f'<a href="{to}">Older posts</a></body>')

    def dated(n):
        return article(n, head=f'<meta property="article:published_time" content="2024-01-{n + 1:02}">')

    routes = {f"/p/s{n}x": dated(n) for n in range(20)}
    routes |= {"/": listing(["/category", "/blog", "/log"]), "/category": listing(["/category/2", "/category/3"])}
    routes |= {"/category/2": listing(["/p/s0x"]), "/category/3": listing(["/p/s1x"])}
    routes |= {"/blog": pager(["/p/s4x"], "/blog/2"), "/blog/2": pager(["/p/s3x"], "/blog?after=c")}
    routes |= {"/blog?after=c": listing(["/p/s2x"])}
    routes |= {"/log": listing(["/p/s5x", "/log?page=2"]), "/log?page=2": listing(["/p/s6x"])}
    site = serve(routes)
    collection.crawl(site)
    site.routes |= {"/category/3": listing(["/p/s10x"]), "/log?page=2": listing(["/p/s6x", "/p/s11x"])}
    site.routes |= {"/blog": pager(["/p/s13x"], "/blog/2"), "/blog/2": Reply("", 403)}
    site.log.clear()
    collection.crawl(site, "--new")
    assert sorted(site.asked("/p/")) == ["/p/s10x", "/p/s11x", "/p/s13x"] and not site.asked("/blog?")
    site.routes["/blog/2"] = pager(["/p/s12x"], "/blog?after=c")
    collection.crawl(site, "--new")
    assert site.asked("/p/s12x") and site.asked("/blog?")
