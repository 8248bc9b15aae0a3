import random
import re
import sqlite3
import threading
import time

import pytest
from sqlalchemy import Engine, event

from smartspider.collection import queueing
from smartspider.crawl.frontier.feeder import Feeder
from smartspider.duplicates import make_detector
from smartspider.store import Database
from smartspider.urls import parse_address
from smartspider.visits.scope import Scope
from tests.support import mishaps
from tests.support.command import on_both_databases
from tests.support.frontier import ORIGIN, rows, walk
from tests.support.site import Reply, article, listing, paragraphs, redirect


def random_graph(seed, size):
    chance = random.Random(seed)
    paths = ["/", *(f"/p/{number}" for number in range(1, size))]
    graph = {path: chance.sample(paths[max(n - 5, 0) : n + 14], 3) for n, path in enumerate(paths)}
    depths, queue = {"/": 0}, ["/"]
    for path in queue:
        for to in graph[path]:
            if to not in depths:
                depths[to] = depths[path] + 1
                queue.append(to)
    return graph, depths


@pytest.mark.parametrize("max_depth", [None, 7])
@pytest.mark.parametrize("seed", range(3))
@on_both_databases
def test_depth_is_the_shortest_path_whatever_order_replies_come_in(collection, seed, max_depth):
    graph, depths = random_graph(seed, 200)
    shuffle = random.Random(seed).shuffle
    read = walk(collection, lambda path: ("", graph[path]), shuffle=shuffle, max_depth=max_depth, traps=False)
    expected = {path: depth for path, depth in depths.items() if max_depth is None or depth <= max_depth}
    assert sorted(read) == sorted(expected)
    stored = collection.rows("SELECT url, depth FROM urls WHERE NOT due")
    assert {url.removeprefix(ORIGIN): depth for url, depth in stored} == expected


def test_depths_in_a_real_crawl_with_uneven_replies(collection, serve):
    graph, depths = random_graph(1, 60)

    def answer(request):
        time.sleep(random.Random(request.path).choice([0, 0, 0, 0.15]))
        return listing(graph[request.path]) if request.path in graph else None

    site = serve(otherwise=answer)
    collection.crawl(site, "--concurrency", 8, "--no-sitemaps", "--follow-traps")
    assert {path: page["depth"] for path, page in collection.pages(site).items()} == depths


@pytest.mark.parametrize(
    "setting", [None, "DEPTH_PRIORITY=-1", "SCHEDULER_MEMORY_QUEUE=scrapy.squeues.LifoMemoryQueue"]
)
def test_scrapy_settings_decide_the_order(collection, serve, setting):
    first = [f"/a/{number}" for number in range(22)]
    routes = {"/": listing(first)} | {path: listing([f"/b{path}"]) for path in first}

    def answer(request):
        # Holds the last pages of the first level back until the second level has joined them in the queue.
        deadline, joined = time.monotonic() + 20, "SELECT id FROM urls WHERE depth = 2 AND (lease OR NOT due)"
        while len(site.asked("/a/")) == 17 and not rows(collection.data, joined) and time.monotonic() < deadline:
            time.sleep(0.02)
        time.sleep(0.01)
        return routes.get(request.path)

    site = serve(otherwise=answer)
    options = {"seed": site.url, "data": collection.data, "delay": 0, "concurrency": 1, "follow_traps": 1}
    words = [word for name, value in options.items() for word in ("-a", f"{name}={value}")]
    collection.run("crawl", prepare=(mishaps.run_scrapy, "crawl", "smart", *words, *(["-s", setting] * bool(setting))))
    order = [path for path in site.asked() if "/a/" in path]
    assert len(order) == 44
    if not setting:
        assert order[:22] == first
    elif setting.startswith("DEPTH"):
        assert order[:22] != first and [path for path in order if path in first] == first
    else:
        assert order[:22] != first and sorted(order[:22]) == sorted(first)


def test_slow_and_paused_sites_hold_up_no_other(collection, serve):
    paths = [f"/p/{number}" for number in range(40)]
    quick_is_done, waits = threading.Event(), []

    def quick_page(request):
        if len(quick.asked("/p/")) == len(paths):
            quick_is_done.set()
        return article(int(request.path[3:]))

    def slow_page(_):
        waits.append(quick_is_done.wait(25))

    slow = serve({"/": listing(paths)} | dict.fromkeys(paths, slow_page))
    paused = serve({"/": Reply("", 429, {"Retry-After": "3600"})})
    quick = serve({"/": listing(paths)} | dict.fromkeys(paths, quick_page))
    done = collection.run("crawl", slow.url, paused.url, quick.url, "--delay", 0)
    assert waits == [True] * len(paths)
    assert "Retry-After" in done.err and paused.asked() == ["/robots.txt", "/"]


def test_max_pages_is_exact(collection, serve):
    def routes(start):
        numbers = range(start, start + 30)
        hops = {f"/go/{n}": redirect(f"/p/{n}") for n in numbers}
        return {"/": listing(hops), **hops} | {f"/p/{n}": article(n) for n in numbers}

    sites = [serve(routes(0)), serve(routes(100))]
    for pages, total in ((13, 11), (7, 18)):
        done = collection.run("crawl", *(s.url for s in sites), "--delay", 0, "--concurrency", 8, "--max-pages", pages)
        assert "Stopped at --max-pages" in done.err
        assert sum(len(site.asked("/p/")) for site in sites) == total == len(collection.pages(status="kept"))


def test_sites_alternate_in_a_lease(tmp_path):
    urls = [f"http://{host}.test/{number}" for host in "ab" for number in range(3)]
    scope = Scope([parse_address(url) for url in urls], (), (), False)
    with Database.open(tmp_path, create=True) as database, database.write() as connection:
        queueing.plant_seeds(connection, [scope.target(url) for url in urls])
        leases = Feeder(1, 24, None, None).lease(connection, dict.fromkeys(scope.sites, 24))
    assert [lease.site for lease in leases] == ["a.test", "b.test"] * 3


def test_no_statement_of_a_batch_reads_a_whole_table(collection):
    def page(path):
        number = int(path.rpartition("/")[2] or 0)
        if path.startswith("/p/"):
            return "\n".join(paragraphs(number // 2)), []
        return "", [f"/calendar/{number + 1}", *(f"/p/{n}" for n in range(6))]

    statements = {}

    def note(connection, cursor, statement, parameters, *_):
        if statements or "SET lease" in statement:
            statements[statement] = parameters

    event.listen(Engine, "before_cursor_execute", note)
    try:
        walk(collection, page, detector=make_detector("overlap"))
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    connection = sqlite3.connect(collection.data / "crawl.sqlite")
    scans = [
        (step, statement)
        for statement, parameters in statements.items()
        for *_, step in connection.execute("EXPLAIN QUERY PLAN " + statement, parameters)
        if re.match(r"SCAN (urls|source|links|articles|fingerprints|shapes|sites)|.*AUTOMATIC", step)
        and not step.endswith("_forgotten")  # partial indexes, of the forgotten alone
    ]
    connection.close()
    assert len(statements) > 20 and not scans
