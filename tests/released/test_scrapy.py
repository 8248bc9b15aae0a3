"""The Scrapy project: the paths that users copied from settings.py, and the spider's arguments."""

from importlib import import_module
from urllib.parse import urlsplit

import pytest
from scrapy.utils.misc import load_object

from tests.released.launching import run_scrapy_with
from tests.released.make_stored import routes

CLASSES = [
    "smartspider.scheduler.SiteTurnsQueue",
    "smartspider.pipelines.CleaningPipeline",
    "smartspider.pipelines.RelevancePipeline",
    "smartspider.pipelines.DuplicatesPipeline",
    "smartspider.pipelines.StoragePipeline",
    "smartspider.middlewares.robots.RobotsMiddleware",
    "smartspider.middlewares.cookies.OfflineCookiesMiddleware",
    "smartspider.middlewares.pace.PaceMiddleware",
    "smartspider.middlewares.addresses.PrivateAddressMiddleware",
    "smartspider.crawl.progress.Progress",
    "smartspider.logs.QuietLogFormatter",
]
ARGUMENTS = (
    "data=data seeds=seeds.txt topic=bees.txt keywords=queen scoring=balanced threshold=0.4 learning=0 no_learning=1 "
    "duplicates=simhash simhash_bits=3 sentence_difference=2 order=bfs max_pages=50 max_depth=1 max_time=5m "
    "include=/ exclude=/broken follow_external=0 follow_traps=1 no_sitemaps=1 allow_host=127.0.0.1 new=0 refresh=1 "
    "older_than=1d delay=0 concurrency=2 workers=1 timeout=20 max_size=1 contact=owner@example.com header=X-Club:bees "
    "insecure=0 render=off warc=crawl.warc.gz"
)


def scrapy_crawl(collection, arguments, settings="smartspider.settings", **options):
    words = [word for argument in arguments for word in ("-a", argument)]
    return collection.run("crawl", prepare=(run_scrapy_with, settings, "crawl", "smart", *words), **options)


@pytest.mark.parametrize("path", CLASSES)
def test_a_class_named_in_the_settings_loads(path):
    assert isinstance(load_object(path), type)


def test_the_modules_named_in_the_settings_load():
    for name in ("smartspider.settings", "smartspider.spiders", "smartspider.commands"):
        assert import_module(name).__name__ == name


def test_a_crawl_works_with_a_copy_of_the_released_settings(collection, serve):
    site = serve(routes())
    arguments = [f"seed={site.url}/", "delay=0", "keywords=bee, honey, hive, lebah, madu", "exclude=/broken"]
    scrapy_crawl(collection, arguments, settings="tests.released.copied_settings")
    pages = collection.pages(site)
    assert [pages[path]["status"] for path in ("/madu", "/train", "/old")] == ["kept", "off-topic", "redirected"]
    assert {pages[path]["status"] for path in ("/honey", "/reprint")} == {"kept", "duplicate"}


def test_the_spider_takes_every_argument(collection, serve):
    pages = routes()
    site = serve(otherwise=lambda request: pages.get(urlsplit(request.path).path))
    collection.write("seeds.txt", site.url + "/madu\n")
    collection.write("bees.txt", "bee\nhoney\nhive\n")
    scrapy_crawl(collection, [f"seed={site.url}/winter", f"proxy={site.url}", *ARGUMENTS.split()])
    found = {path: record["status"] for path, record in collection.pages(site).items()}
    assert (found["/winter"], found["/madu"]) == ("kept", "off-topic")
    assert (site.log[-1].path.startswith(site.url), site.log[-1].headers["X-Club"]) == (True, "bees")
    refused = scrapy_crawl(collection, [f"seed={site.url}/", f"splash_url={site.url}"], expect=2)
    assert "--render splash" in refused.err
