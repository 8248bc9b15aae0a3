"""Scrapy's own commands, in this project."""

from pathlib import Path

from smartspider.spiders import smart
from tests.support.project import scrapy
from tests.support.site import article, listing, redirect, text_file

QUICK = "DOWNLOAD_DELAY = 0"


def test_fetch_shell_and_parse_read_a_page_and_leave_no_collection(collection, serve):
    site = serve(
        {"/old": redirect("/a"), "/a": article(1, ["/b"]), "/robots.txt": text_file("User-agent: *\nDisallow: /b")}
    )
    assert "marker1" in scrapy(collection, "fetch", site.url + "/old", settings=QUICK).out
    assert scrapy(collection, "shell", site.url + "/old", "-c", "response.url").out.strip() == site.url + "/a"
    shown = scrapy(collection, "parse", site.url + "/a", "--nocolour", "-d", 2, "-v").out
    assert "marker1" in shown and f"<GET {site.url}/b>" in shown
    assert not site.asked("/b") and not collection.data.exists()
    assert all(asked.headers["User-Agent"].startswith("SmartSpider/") for asked in site.log)


def test_runspider_runs_the_projects_own_spider(collection, serve):
    site = serve({"/": listing(["/a"]), "/a": article(1)})
    said = scrapy(collection, "runspider", Path(smart.__file__), "-a", f"seed={site.url}/", settings=QUICK).err
    assert "Finished" in said and list(collection.pages(site, "kept")) == ["/a"]
