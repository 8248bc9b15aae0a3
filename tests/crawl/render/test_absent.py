"""A renderer that is not there is one line, and no page is blamed for it."""

import sys

import psutil
import pytest

from tests.crawl.render.boards import running, story, without_module
from tests.support.site import Reply, Site, listing


def only_line(done):
    (line,) = [line for line in done.err.splitlines() if not line.startswith("Crawling")]
    return line


def test_no_package(collection, serve):
    site = serve()
    done = collection.crawl(site, "--render", "browser", expect=1, prepare=(without_module, "playwright"))
    assert "`browser` extra" in only_line(done) and not site.log


def test_no_chromium(collection, serve, browser):
    done = collection.crawl(serve(), *browser, expect=1, environment={"PATH": "", "SMARTSPIDER_CHROMIUM": ""})
    assert "Chromium was not found on PATH" in only_line(done)


def test_a_program_that_is_not_chromium(collection, serve, browser):
    site = serve({"/": running("", story(1))})
    done = collection.crawl(site, *browser, expect=1, environment={"SMARTSPIDER_CHROMIUM": sys.executable})
    assert "did not start" in only_line(done)
    assert collection.pages(site)["/"]["status"] == "queued"


def test_chromium_dies(collection, serve, browser):
    def kill_chromium(_):
        for process in psutil.Process(crawl.pid).children(recursive=True):
            if "chrom" in process.name() and not any("--type" in word for word in process.cmdline()):
                process.kill()
        return "1"

    site = serve({"/": listing(["/1"]), "/1": running("fetch('/data')"), "/data": kill_chromium})
    crawl = collection.start("crawl", site.url, "--delay", 0, *browser)
    _, err = crawl.communicate(timeout=90)
    without_progress = [line for line in err.splitlines()[1:] if " a second)" not in line]
    assert crawl.returncode == 1 and without_progress == [
        "smartspider: Chromium stopped in the middle of the crawl; the same command carries on"
    ]
    assert collection.pages(site)["/1"]["status"] == "queued"


@pytest.mark.parametrize("listens", [True, False])
def test_no_splash(collection, serve, listens):
    site, other = serve(), Site(otherwise="<p>Hello</p>")
    if not listens:
        other.close()
    url = other.url.replace("//", "//user:hush@")
    done = collection.crawl(site, "--render", "splash", "--splash-url", url, expect=1)
    other.close()
    assert "no Splash answers" in only_line(done) and "hush" not in done.err and not site.log


def test_splash_stops_answering(collection, serve):
    site, splash = serve({"/": running("", story(1))}), serve({"/_ping": Reply('{"maxrss": 1}')})
    done = collection.crawl(site, "--render", "splash", "--splash-url", splash.url, expect=1)
    assert "stopped working" in only_line(done)
    assert collection.pages(site)["/"]["status"] == "queued"


def test_a_plain_crawl_needs_none_of_the_libraries(collection, serve):
    site = serve({"/": running("", story(1))})
    absent = "playwright", "scrapy_splash", "smartspider.crawl.render", "smartspider.crawl.fetch.archive"
    collection.crawl(site, prepare=(without_module, *absent))
    assert collection.pages(site)["/"]["status"] == "kept"
