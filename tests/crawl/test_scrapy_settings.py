"""A Scrapy setting works, or is refused by name."""

import pytest

from smartspider.base.errors import UsageError
from smartspider.commands.crawl import project_settings
from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.scrapy_settings import options_under
from tests.support.project import crawl
from tests.support.site import Reply, article, listing


def under(changes, **arguments):
    settings = project_settings()
    settings.setdict(changes, "cmdline")
    return options_under(settings, CrawlOptions.from_spider_arguments({"seed": "a.test"} | arguments))


@pytest.mark.parametrize(
    ("name", "value", "option", "expected"),
    [
        ("DEPTH_LIMIT", "2", "max_depth", 2),
        ("DEPTH_LIMIT", 0, "max_depth", None),
        ("DOWNLOAD_DELAY", "0.5", "delay", 0.5),
        ("CONCURRENT_REQUESTS_PER_DOMAIN", "4", "concurrency", 4),
        ("DOWNLOAD_TIMEOUT", 7, "timeout", 7),
        ("DOWNLOAD_MAXSIZE", 2**21, "max_size", 2),
        ("DOWNLOAD_VERIFY_CERTIFICATES", "False", "insecure", True),
        ("RANDOMIZE_DOWNLOAD_DELAY", "0", "delay", 1),
    ],
)
def test_a_setting_stands_in_for_its_option(name, value, option, expected):
    assert getattr(under({name: value}), option) == expected


def test_an_option_comes_before_its_setting():
    options = under({"DOWNLOAD_DELAY": 5, "DEPTH_LIMIT": 3}, delay=0, max_depth=0)
    assert (options.delay, options.max_depth) == (0, 0)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("JOBDIR", "job"),
        ("HTTPERROR_ALLOWED_CODES", [404]),
        ("REDIRECT_ENABLED", "False"),
        ("URLLENGTH_LIMIT", 100),
        ("SCHEDULER_PRIORITY_QUEUE", "scrapy.pqueues.ScrapyPriorityQueue"),
        ("DEPTH_LIMIT", "deep"),
        ("DOWNLOAD_DELAY", "nan"),
        ("DOWNLOAD_MAXSIZE", 0),
    ],
)
def test_a_setting_that_would_be_ignored_is_refused(name, value):
    with pytest.raises(UsageError, match=name):
        under({name: value})


def test_settings_shape_a_real_crawl(collection, serve):
    site = serve({"/": listing(["/a", "/busy"]), "/a": article(1, ["/b"]), "/b": article(2), "/busy": Reply("", 500)})
    settings = (
        "DEPTH_LIMIT = 1\nUSER_AGENT = 'Mine/1'\nRETRY_TIMES = 0\nHTTPCACHE_ENABLED = True\nCONCURRENT_REQUESTS = 1"
    )
    crawl(collection, site, settings=f"{settings}\nHTTPCACHE_DIR = {str(collection.folder / 'cache')!r}")
    assert list(collection.pages(site, "kept")) == ["/a"] and "/b" not in site.asked()
    assert len(site.asked("/busy")) == 1 and {asked.headers["User-Agent"] for asked in site.log} == {"Mine/1"}
    site.log.clear()
    crawl(collection, site, "-a", "refresh=1")
    assert not site.log


def test_closespider_ends_a_crawl_that_then_carries_on(collection, serve):
    site = serve({"/": listing(["/0"])} | {f"/{n}": article(n, [f"/{n + 1}"]) for n in range(8)})
    assert "CLOSESPIDER" in crawl(collection, site, settings="CLOSESPIDER_ITEMCOUNT = 2").err
    assert 2 <= len(collection.pages(site, "kept")) < 8
    collection.crawl(site)
    assert len(collection.pages(site, "kept")) == 8
