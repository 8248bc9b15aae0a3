"""An article that is split over pages is stored once, whole, at its first page's address."""

import os
import re
import signal
import sys

import pytest

from tests.support import mishaps
from tests.support.command import on_both_databases
from tests.support.frontier import rows
from tests.support.site import Reply, article, listing, paragraphs, text_file


def split(stem, numbers, form="{}?page={}", only_next=False):
    paths = [stem, *(form.format(stem, n) for n in range(2, len(numbers) + 1))]
    links = [f'<a href="{path}">{n}</a> ' for n, path in enumerate(paths, 1)]
    pagers = [f'<a href="{path}">Next</a>' for path in paths[1:]] + [""] if only_next else ["".join(links)] * len(paths)
    return {
        path: article(number, title=f"The story of {stem[1:]}", end=f'<div class="pager">{pager}</div>')
        for path, number, pager in zip(paths, numbers, pagers, strict=True)
    }


def markers(pages):
    kept = {path: page for path, page in pages.items() if page["status"] == "kept"}
    return {path: [int(n) for n in re.findall(r"marker(\d+)", page["text"])] for path, page in kept.items()}


def test_pages_are_joined_and_fetched_once_whichever_is_met_first(collection, serve):
    routes = split("/a", [1, 2, 3]) | split("/b", [4, 5, 6], "{}/{}", only_next=True) | split("/c", [7, 8, 9, 10])
    routes |= split("/d", [11, 12]) | {"/d?page=2": article(12, title="Another story")}
    routes |= {"/e": article(13, title="Shown", end='<a href="/e?page=all">Show all</a>')}
    routes["/e?page=all"] = routes["/e"].replace(
        "</p>", "</p><p>" + "The rest of it is told here. " * 9 + "marker14.</p>", 1
    )
    routes["/b/3"] = article(6, title="The story of b - Page 3", end='<div class="pager"><a href="/b">1</a></div>')
    routes |= {"/c?page=2": Reply("", 404), "/robots.txt": text_file("User-agent: *\nDisallow: /c?page=3")}
    site = serve(routes | {"/": listing(["/a?page=3", "/b/3", "/c", "/d", "/e"])})
    collection.crawl(site)
    pages = collection.pages(site)
    wholes = {"/a": [1, 2, 3], "/b": [4, 5, 6], "/c": [7, 10], "/d": [11], "/d?page=2": [12], "/e": [13, 14]}
    assert markers(pages) == wholes
    assert pages["/b/3"]["reason"] == f"page 3 of the article at {site.url}/b"
    assert "incomplete without page 2, 3" in pages["/c"]["reason"]
    assert "incomplete" not in pages["/a"]["reason"] and "split" not in pages["/d"]["reason"]
    assert len(site.asked()) == len(set(site.asked())) and not site.asked("/c?page=3")

    collection.run("forget", site.url + "/a")
    assert not rows(collection.data, "SELECT 1 FROM parts WHERE stem LIKE '%/a'")


def test_limits_of_a_run_do_not_cut_an_article_but_the_limit_of_pages_does(collection, serve):
    site = serve(split("/a", range(1, 53), only_next=True) | {"/": listing(["/a"])})
    collection.crawl(site, "--max-pages", 2, "--max-depth", 1)
    pages = collection.pages(site)
    assert markers(pages) == {"/a": list(range(1, 51))}
    assert "limit of 50 pages" in pages["/a"]["reason"]


def test_a_joined_article_says_that_one_of_its_pages_was_cut(collection, serve):
    routes = split("/a", [1, 2, 3]) | split("/b", [4, 5])
    for path, number in (("/a?page=2", 2), ("/b", 4)):
        routes[path] = routes[path].replace(f"marker{number}.", f"marker{number}. " + "The tale goes on. " * 600)
    site = serve(routes | {"/": listing(["/a", "/b"])})
    collection.crawl(site, prepare=(mishaps.limit_text, 9000))
    reasons = [page["reason"].partition("; ")[2] for _, page in sorted(collection.pages(site, "kept").items())]
    cut = "its text was cut at the limit of 9,000 characters"
    assert reasons == [f"{cut}; split over pages: {count} joined" for count in (3, 2)]


@on_both_databases
def test_the_whole_is_scored_and_compared(collection, serve):
    routes = split("/a", [1, 2, 3]) | split("/b", [4, 5])
    routes["/a?page=3"] = routes["/a?page=3"].replace("marker3.", "marker3. " + "The volcano erupted lava. " * 8)
    routes["/copy"] = article(0, text=[*paragraphs(2), *paragraphs(3), "The volcano erupted lava. " * 8])
    site = serve(routes | {"/": listing(["/copy", "/a", "/b"])})
    topic = collection.write("topic.yaml", "name: volcanoes\nconcepts:\n  volcano: [volcano, lava, erupted]\n")
    collection.crawl(site, "--topic", topic)
    pages = collection.pages(site)
    assert markers(pages) == {"/a": [1, 2, 3]}
    assert pages["/copy"]["duplicate_of"] == site.url + "/a"
    assert (pages["/b"]["status"], pages["/b?page=2"]["status"]) == ("off-topic", "redirected")


def test_refresh_keeps_the_whole(collection, serve):
    routes = split("/a", [1, 2, 3])

    def tagged(request):
        if request.path not in routes:
            return None
        tag = f'"{hash(routes[request.path])}"'
        same = request.headers.get("If-None-Match") == tag
        return Reply("", 304) if same else Reply(routes[request.path], headers={"ETag": tag})

    site = serve({"/": listing(["/a"])}, tagged)
    collection.crawl(site)
    routes["/a?page=2"] = split("/a", [1, 9, 3])["/a?page=2"]
    site.routes["/a?page=3"] = Reply("", 403)
    collection.crawl(site, "--refresh")
    assert markers(collection.pages(site)) == {"/a": [1, 9, 3]}


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_kill_between_pages_loses_nothing(collection, serve, tmp_path):
    routes = split("/a", [1, 2, 3], only_next=True)
    pid = tmp_path / "pid"
    site = serve(routes | {"/": listing(["/a"]), "/a?page=3": lambda _: os.kill(int(pid.read_text()), signal.SIGKILL)})
    collection.crawl(site, "--max-depth", 1, prepare=(mishaps.write_pid, pid), expect=-signal.SIGKILL)
    site.routes |= routes
    collection.crawl(site, "--max-depth", 1)
    assert markers(collection.pages(site)) == {"/a": [1, 2, 3]}
    assert site.asked("/a?page=2") == ["/a?page=2"]
