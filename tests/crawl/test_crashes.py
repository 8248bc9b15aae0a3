"""Whatever stops a crawl, the same command ends with the articles of an unbroken run."""

import asyncio
import os
import random
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from smartspider.crawl.options import CrawlOptions
from smartspider.crawl.session import Crawl
from tests.support import mishaps
from tests.support.frontier import rows
from tests.support.site import article, listing, paragraphs

PAGES = 70
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def tree(request):
    """Each page has one way to it, so a lost link is a lost article."""
    if request.path == "/":
        return listing(["/p/1"])
    if request.path.startswith("/p/"):
        number = int(request.path[3:])
        return article(number, [f"/p/{child}" for child in (2 * number, 2 * number + 1) if child <= PAGES])
    return None


def assert_sound(collection):
    assert rows(collection.data, "PRAGMA integrity_check") == [("ok",)]
    kept = rows(collection.data, "SELECT id FROM urls WHERE status IN ('kept', 'duplicate') ORDER BY id")
    assert kept == rows(collection.data, "SELECT url_id FROM articles ORDER BY url_id")
    assert not rows(collection.data, "SELECT * FROM links WHERE target_id NOT IN (SELECT id FROM urls)")


def assert_carries_on(collection, site):
    done = {url.removeprefix(site.url) for (url,) in rows(collection.data, "SELECT url FROM urls WHERE NOT due")}
    site.log.clear()
    assert "Finished" in collection.crawl(site).err
    assert_sound(collection)
    assert not done.intersection(site.asked("/p/"))
    kept = collection.pages(site, "kept")
    assert {path: page["depth"] for path, page in kept.items()} == {
        f"/p/{number}": number.bit_length() for number in range(1, PAGES + 1)
    }
    assert all(f"marker{path[3:]}." in page["text"] for path, page in kept.items())


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_signals_at_random_moments(collection, serve, name):
    chance, pid_file = random.Random(name), collection.folder / "pid"
    left, lock, sent = 0, threading.Lock(), threading.Event()

    def answer(request):
        nonlocal left
        with lock:
            left -= 1
            if left == 0:
                sent.wait(chance.uniform(0, 0.05))
                os.kill(int(pid_file.read_text()), getattr(signal, name))
        return tree(request)

    site = serve(otherwise=answer)
    for _ in range(3):
        left = chance.randint(2, 16)
        code = -signal.SIGKILL if name == "SIGKILL" else 130
        done = collection.crawl(site, prepare=(mishaps.write_pid, pid_file), expect=code)
        assert name == "SIGKILL" or ("Interrupted" in done.err and "the same command carries on" in done.err)
        assert_sound(collection)
    assert_carries_on(collection, site)


@posix
def test_a_full_disk(collection, serve):
    site = serve(otherwise=tree)
    for size in (20_000, 400_000):
        done = collection.crawl(site, prepare=(mishaps.limit_file_size, size), expect=1)
        assert "disk" in done.err.splitlines()[-1]
    assert_sound(collection)
    assert_carries_on(collection, site)


def test_a_disk_that_is_full_for_one_commit(collection, serve):
    site = serve(otherwise=tree)
    assert "the disk is full" in collection.crawl(site, prepare=(mishaps.fail_one_commit, "/p/32"), expect=1).err
    assert_sound(collection)
    assert_carries_on(collection, site)


def test_several_crawls_share_a_file_and_its_duplicates(collection, serve):
    all_running = threading.Barrier(3)

    def front(_):
        all_running.wait(25)
        return listing([*(f"/p/{number}" for number in range(15)), "/own", *(site.url + "/lure" for site in sites)])

    shared = {f"/p/{number}": article(number) for number in range(15)}
    sites = [serve({"/": front, "/own": article(0, text=paragraphs(100 + n)), **shared}) for n in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda n: collection.crawl(sites[n], "--contact", f"crawl{n}@site.test"), range(3)))
    for number, site in enumerate(sites):
        assert all(f"crawl{number}@" in asked.headers["User-Agent"] for asked in site.log)
        assert len(site.asked("/p/")) == 15
    assert_sound(collection)
    kept, copies = collection.pages(status="kept"), collection.pages(status="duplicate")
    assert (len(kept), len(copies)) == (18, 30)
    assert all(kept[copy["duplicate_of"]]["text"] == copy["text"] for copy in copies.values())


def test_a_stop_that_comes_just_as_the_crawl_is_woken_is_not_lost(collection):
    crawl = Crawl(CrawlOptions.from_spider_arguments({"seed": "http://127.0.0.1:1/", "data": collection.data}))

    async def wake_and_stop():
        leases = crawl.leases()
        lease = await anext(leases)
        waiting = asyncio.ensure_future(anext(leases))
        await asyncio.sleep(0.1)
        crawl.postpone(lease)
        waiting.cancel()
        await asyncio.wait([waiting], timeout=10)
        return waiting.cancelled()

    with crawl.database:
        assert asyncio.run(wake_and_stop()) and crawl.ending == "interrupted"
        crawl.finish()
