"""Chromium's process, and the loop that drives it."""

from tests.crawl.render.boards import board, story
from tests.support.mishaps import give_playwright_its_own_thread
from tests.support.orphans import kill_and_see_its_children_end
from tests.support.site import link_list
from tests.support.waiting import until

_ENDLESS = "<title>Busy</title><script>fetch('/begun').then(function () { for (;;); })</script>"


def test_pages_are_drawn_when_playwright_has_its_own_thread(collection, serve, browser):
    site = serve(
        {"/busy": _ENDLESS}, otherwise=board({"/": link_list(["/1", "/2", "/busy"]), "/1": story(1), "/2": story(2)})
    )
    done = collection.crawl(site, *browser, "--timeout", 5, prepare=(give_playwright_its_own_thread,))
    pages = collection.pages(site)
    assert [pages[path]["title"] for path in ("/1", "/2")] == ["Café report 1", "Café report 2"]
    assert "did not finish" in pages["/busy"]["reason"]
    assert "never awaited" not in done.err and "was destroyed" not in done.err, done.err


def test_chromium_ends_when_the_crawl_is_killed(collection, serve, browser):
    site = serve({"/": _ENDLESS})
    with collection.start("crawl", site.url, "--delay", 0, *browser) as crawl:
        until(lambda: site.asked("/begun"))
        assert any("chrom" in name for name in kill_and_see_its_children_end(crawl))
