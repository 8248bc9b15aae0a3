import json

import pytest

from tests.support.site import Reply, article, listing, redirect, text_file


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({}, "404"),
        ({"/": Reply("", 403)}, "403"),
        ({"/robots.txt": text_file("User-agent: *\nDisallow: /")}, "robots.txt"),
        ({"/": redirect("/moved")}, "404"),
    ],
)
def test_no_seed_could_be_fetched(collection, serve, routes, cause):
    site = serve(routes)
    for _ in range(2):
        last = collection.crawl(site, expect=1).err.splitlines()[-1]
        assert "no seed could be fetched" in last and cause in last


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--topic", "topic.yaml"], "--threshold"),
        (["--include", "nowhere"], "--include"),
        (["--max-depth", 0], "deeper"),
    ],
)
def test_nothing_kept_names_the_remedy(collection, serve, flags, remedy):
    collection.write("topic.yaml", "name: stars\nlanguage: en\nconcepts:\n  astronomy: [comet, nebula]\n")
    pages = {f"/p/{number}": article(number) for number in range(3)}
    lines = collection.crawl(serve({"/": listing(pages), **pages}), *flags).err.splitlines()
    assert any("Nothing was kept" in line and remedy in line for line in lines)


def test_dead_links_and_one_dead_seed(collection, serve):
    site = serve({"/": listing(["/a", "/dead"]), "/a": article(1, ["/dead", "/hop"]), "/hop": redirect("/end")})
    done = collection.run("crawl", site.url, site.url + "/no-seed", "--delay", 0)
    assert f"A seed could not be fetched: {site.url}/no-seed" in done.err
    broken = json.loads(collection.run("status", "--broken", "--json").out)["broken"]
    assert {link["url"]: link["linked_from"] for link in broken} == {
        site.url + "/dead": [site.url + "/", site.url + "/a"],
        site.url + "/end": [site.url + "/a"],
        site.url + "/no-seed": [],
    }
    assert f"linked from {site.url}/a" in collection.run("status", "--broken").out
