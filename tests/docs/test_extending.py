"""Runs the examples of docs/extending.md."""

import re
import shlex
from pathlib import Path

from smartspider.crawl import scrapy_settings
from tests.support.project import scrapy
from tests.support.site import article, listing, paragraphs

PAGE = (Path(__file__).parents[2] / "docs" / "extending.md").read_text("utf-8")


def run_example(collection, site, command):
    page = PAGE.replace("https://example.com", site.url)
    for code, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page, re.DOTALL):
        collection.write(name, code)
    scrapy(
        collection, *shlex.split(re.search(rf"^scrapy ({command} .*)", page, re.MULTILINE)[1]), "-s", "DOWNLOAD_DELAY=0"
    )


def test_the_pipeline(collection, serve):
    held = article(2, text=[*paragraphs(2), "This report is under an embargo until the council has met again."])
    site = serve({"/": listing(["/a", "/held"]), "/a": article(1, title="BREAKING: The bridge is open"), "/held": held})
    run_example(collection, site, "crawl")
    pages = collection.pages(site)
    assert pages["/a"]["title"] == "The bridge is open" and "under embargo" in pages["/held"]["reason"]
    assert f'"words": {len(pages["/a"]["text"].split())}' in (collection.folder / "articles.jsonl").read_text("utf-8")


def test_the_spider(collection, serve):
    texts = {"/a": "The harvest in the orchard was the best harvest in years.", "/b": "The train was late again."}
    site = serve({"/": listing(list(texts))} | {path: article(0, text=[text]) for path, text in texts.items()})
    run_example(collection, site, "runspider")
    assert {path: page["status"] for path, page in collection.pages(site).items()} == {"/a": "kept", "/b": "off-topic"}


def test_every_setting_that_is_taken_over_or_refused_is_named():
    assert [name for name in (*scrapy_settings._AS_OPTIONS, *scrapy_settings._REFUSED) if f"`{name}`" not in PAGE] == []
