"""Every summary gives the final outcomes, as `status` does."""

import random
import socket
from collections import Counter

import pytest

from smartspider import Collection
from tests.collection.test_split_articles import markers, split
from tests.support.command import on_both_databases
from tests.support.site import article, listing, paragraphs, redirect


def status_of(news):
    return dict(sum((Counter(site["counts"]) for site in news.status()["sites"]), Counter()))


def some_text(chance):
    """Many are cut copies of one another, and the word "honey" puts most on topic."""
    story = chance.randrange(12)
    return ["The honey, all the honey." if story % 4 else "No news.", *paragraphs(story, 8)[: chance.randint(6, 8)]]


@on_both_databases
@pytest.mark.parametrize("seed", range(2))
def test_an_import_counts_as_status_does(collection, monkeypatch, seed):
    monkeypatch.setattr("smartspider.collection.intake.BATCH", 7)
    monkeypatch.setattr("smartspider.collection.intake.MOST_EXAMPLES", 7)
    chance, news = random.Random(seed), Collection(collection.data, collection.database)
    urls = [f"https://s{n % 3}.test/{n}" for n in chance.choices(range(50), k=90)]
    records = [{"url": url, "title": "News", "text": "\n".join(some_text(chance))} for url in urls]
    added = news.add(records, keywords="honey")
    assert added.counts == status_of(news) and added.counts.keys() >= {"kept", "duplicate"}
    assert added.repeated == len(urls) - len(set(urls))
    stored = list(news.articles())
    assert news.add(stored * 2).counts == {"unchanged": len(stored)}


def test_a_crawl_counts_as_status_does_and_an_unreachable_seed_has_failed(collection, serve):
    chance, news = random.Random(1), Collection(collection.data, collection.database)
    routes = {f"/p/s{n}x": article(n, text=some_text(chance)) for n in range(30)}
    routes |= split("/long", [41, 42, 43]) | {"/moved": redirect("/p/s1x")}
    site = serve(routes | {"/": listing([*reversed(routes), "/dead", "/a.zip", "/private"])})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        seeds = [site.url, f"http://127.0.0.1:{closed.getsockname()[1]}/"]
        crawled = news.crawl(seeds, delay=0, exclude="private", follow_traps=True)
        assert crawled.counts == status_of(news)
        assert [crawled.counts[name] for name in ("failed", "excluded", "redirected")] == [2, 2, 3]
        why = news.why(seeds[1])
        assert why["status"] == "failed" and why["reason"].startswith("the connection was refused")
        news.forget([site.url + "/"])
        again = collection.run("crawl", *seeds, "--delay", 0, expect=1).err
    assert f"A seed is passed over: {site.url}/ was forgotten" in again
    assert f"{seeds[1]}: the connection was refused" in again and "robots.txt" not in again
    assert "forget --undo" in collection.crawl(site, expect=1).err


@on_both_databases
@pytest.mark.parametrize("seed", [0, 2])
def test_split_articles_are_joined_on_import_in_any_order(collection, monkeypatch, seed):
    monkeypatch.setattr("smartspider.collection.intake.BATCH", 1 + 4 * seed)
    pages = split("/a", [1, 2, 3]) | split("/b", [4, 5, 6], "{}/{}", only_next=True) | split("/c", [7, 8, 9])
    pages |= split("/d", [11, 12]) | {"/d?page=2": article(12, title="Another story")}
    del pages["/c?page=2"]
    order = random.Random(seed).sample(sorted(pages), len(pages))
    files = []
    for n, path in enumerate(order):
        url, body = "https://a.test" + path, pages[path]
        heading = f"WARC/1.1\r\nWARC-Type: resource\r\nWARC-Target-URI: {url}\r\nContent-Type: text/html\r\n"
        record = f"{heading}Content-Length: {len(body)}\r\n\r\n{body}\r\n\r\n"
        files.append(collection.data.with_name(f"{n}.html" if n % 2 else f"{n}.warc"))
        files[-1].write_bytes((f"<!-- saved from url=(0020){url} -->{body}" if n % 2 else record).encode())
    news = Collection(collection.data, collection.database)
    assert news.add(files).counts == status_of(news) == {"kept": 5, "redirected": 5}
    found = {page["url"].removeprefix("https://a.test"): page for page in news.articles()}
    assert markers(found) == {"/a": [1, 2, 3], "/b": [4, 5, 6], "/c": [7, 9], "/d": [11], "/d?page=2": [12]}
    assert "incomplete without page 2" in found["/c"]["reason"]
    assert news.add(files).counts == {"unchanged": 10}
