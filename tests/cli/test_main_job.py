"""Crawl, keep each on-topic article once, index, search."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.site import Reply, article, listing, paragraphs

PROJECT = Path(__file__).parents[2]
TOPIC = "name: bees\nconcepts:\n  bee: [honey, hive]\n"


def about_bees(number):
    return ["Bees carry nectar to the hive, where the bees turn it into honey.", *paragraphs(number)]


def test_a_crawl_keeps_on_topic_articles_once_and_they_can_be_searched(collection, serve):
    pages = {
        "/bees": article(1, text=about_bees(1)),
        "/cut": article(1, text=about_bees(1)[:3]),
        "/other": article(2),
    }
    site = serve({"/": listing([*pages, "/dead"]), **pages})
    done = collection.run("run", site.url, "--delay", 0, "--topic", collection.write("bees.yaml", TOPIC))

    found = collection.pages(site)
    statuses = {path: found[path]["status"] for path in ["/", *pages, "/dead"]}
    assert statuses == {
        "/": "no-content",
        "/bees": "kept",
        "/cut": "duplicate",
        "/other": "off-topic",
        "/dead": "failed",
    }
    assert all(page["reason"] and page["fetched_at"] and page["depth"] is not None for page in found.values())
    assert "Next: smartspider search" in done.err
    [hit] = collection.search("honey")["hits"]
    assert (hit["url"], hit["also_at"]) == (site.url + "/bees", [site.url + "/cut"])


def test_scrapy_runs_add_up_in_one_database_and_feed_only_kept_articles(collection, serve):
    first = serve({"/": listing(["/a", "/b"]), "/a": article(1, text=about_bees(1)), "/b": article(2)})
    second = serve({"/": listing(["/a", "/b"]), "/a": first.routes["/a"], "/b": article(3, text=about_bees(3))})
    feed = collection.folder / "out.jsonl"

    def scrapy(*arguments):
        options = [word for argument in (*arguments, f"data={collection.data}", "delay=0") for word in ("-a", argument)]
        command = [sys.executable, "-m", "scrapy", "crawl", "smart", "-O", feed, *options]
        done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True)
        assert "Traceback" not in done.stderr and "Deprecat" not in done.stderr
        return done.returncode

    assert scrapy(f"seed={first.url}", f"topic={collection.write('bees.yaml', TOPIC)}") == 0
    assert scrapy(f"seed={second.url}") == 0
    kept = collection.pages(status="kept")
    assert set(kept) == {first.url + "/a", second.url + "/b"}
    assert [json.loads(line) for line in feed.read_text("utf-8").splitlines()] == [kept[second.url + "/b"]]
    assert scrapy("seed=ftp://example.test/") == 2


def test_the_demo_finds_its_articles_and_can_be_run_again(collection):
    for _ in range(2):
        assert "/id/memilih-warna.html" in collection.run("demo").out
    assert len(collection.pages(status="duplicate")) == 3


def test_off_topic_pages_are_judged_again_when_the_threshold_changes(collection, serve):
    def tagged(request):
        fresh = Reply(article(1, text=about_bees(1)), headers={"ETag": '"1"'})
        return Reply("", 304) if request.headers.get("If-None-Match") else fresh

    site = serve({"/": tagged})
    done = collection.crawl(site, "--topic", collection.write("bees.yaml", TOPIC), "--threshold", 50)
    assert "Next: smartspider status" in done.err
    collection.crawl(site, "--threshold", 0.1)
    assert list(collection.pages(site, "kept")) == ["/"]
