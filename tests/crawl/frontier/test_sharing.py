"""Several crawl processes on one database."""

import os
import signal
import time
from collections import Counter
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tests.support.command import on_both_databases
from tests.support.site import article, listing, text_file
from tests.support.waiting import until

PAGES = 30


def chain(serve, first, robots=""):
    """Each page leads to the next three, and the last is the same article on every site."""
    routes = {"/": listing(["/0"]), "/robots.txt": text_file(f"User-agent: *\n{robots}")}
    for n in range(PAGES):
        onward = [f"/{m}" for m in range(n + 1, min(n + 4, PAGES))]
        routes[f"/{n}"] = article(first + n if onward else 9999, onward)
    return serve(routes)


def worker_of(request):
    return request.headers["User-Agent"].partition("+")[2].rstrip(")")


@pytest.fixture
def start(collection):
    def start_worker(name, sites, *flags):
        seeds = [site.url + "/" for site in sites]
        return started.enter_context(collection.begin("crawl", *seeds, "--contact", name, "--no-sitemaps", *flags))

    with ExitStack() as started:
        yield start_worker


def finish(*workers):
    said = [worker.finish().err for worker in workers]
    assert "s3cret" not in "".join(said), said
    return said


@on_both_databases
def test_three_workers_keep_each_sites_pace_and_take_over_from_one_that_is_killed(collection, serve, start):
    sites = [chain(serve, 100 * n, "Crawl-delay: 0.2") for n in range(3)]
    workers = {name: start(name, sites, "--delay", 0.2) for name in "abc"}
    until(lambda: len(sites[0].log) > 10)
    killed = worker_of(sites[0].log[-1])
    workers.pop(killed).kill()
    finish(*workers.values())

    outcomes = Counter(page["status"] for page in collection.pages().values())
    assert outcomes == {"kept": 3 * (PAGES - 1) + 1, "duplicate": 2, "no-content": 3}
    assert worker_of(sites[0].log[-1]) != killed
    for site in sites:
        # A busy machine bunches requests as they arrive, but two workers at once would halve every gap.
        assert min(later.at - earlier.at for earlier, later in zip(site.log, site.log[5:], strict=False)) > 0.8
        survivors = Counter(one.path for one in site.log if worker_of(one) != killed and one.path != "/robots.txt")
        assert set(survivors.values()) <= {1}
        assert sum(worker_of(a) != worker_of(b) for a, b in pairwise(site.log)) <= 4


@on_both_databases
def test_a_worker_that_joins_late_is_handed_a_share_of_the_sites(collection, serve, start):
    def endless(handler):
        number = int(handler.path[1:] or 0) if handler.path[1:].isdigit() or handler.path == "/" else None
        return None if number is None else article(handler.server.server_port * 1000 + number, [f"/{number + 1}"])

    sites = [serve(otherwise=endless) for _ in range(2)]
    first = start("first", sites, "--delay", 0.1, "--follow-traps")
    until(lambda: all(len(site.log) > 2 for site in sites))
    second = start("second", sites, "--delay", 0.1, "--follow-traps")
    until(lambda: sorted(worker_of(site.log[-1]) for site in sites) == ["first", "second"])
    assert first.is_alive() and second.is_alive()


@pytest.mark.parametrize("collection", ["postgresql"], indirect=True)
def test_a_restart_of_the_database_is_waited_out(collection, serve, start, postgres):
    site = chain(serve, 0)
    worker = start("a", [site], "--delay", 0.05)
    for asked, mode in ((8, "fast"), (18, "immediate")):
        until(lambda asked=asked: len(site.log) >= asked)
        postgres.stop(mode)
        time.sleep(1.5)
        postgres.start()
    assert "does not answer; waiting" in finish(worker)[0]
    assert len(collection.pages(status="kept")) == PAGES
    assert set(Counter(site.asked()).values()) == {1}


@pytest.mark.parametrize("collection", ["postgresql"], indirect=True)
def test_a_worker_can_be_stopped_while_it_waits_for_the_database(collection, serve, start, postgres):
    site = chain(serve, 0)
    worker = start("a", [site], "--delay", 0.2)
    until(lambda: len(site.log) >= 3)
    postgres.stop()
    try:
        until(lambda: "does not answer" in worker.err)
        os.kill(worker.pid, signal.SIGINT)
        said = worker.finish(expect=1, timeout=30).err
    finally:
        postgres.start()
    assert "the server does not answer" in said, said
