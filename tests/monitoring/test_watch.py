import os
import signal
import threading
import time
from contextlib import closing
from functools import partial

import psutil
import pytest

from benchmarks.watching import killed_at_random
from smartspider import Collection, UserError
from smartspider.monitoring.forking import Forker, Mishap
from smartspider.monitoring.watcher import only_watcher, watcher_status
from tests.support.site import article, listing
from tests.support.waiting import until


def numbered(request):
    return article(int(request.path[1:])) if request.path[1:].isdigit() else None


def test_a_watch_outlives_dead_sites_and_rounds_and_notices_changes(collection, serve):
    def held_up(request):
        arrived.set()
        released.wait(60)
        return listing(["/1", "/2"])

    arrived, released = threading.Event(), threading.Event()
    site, dead, later = serve({"/": listing(["/1"])}, numbered), serve(), serve({"/": listing(["/3"])}, numbered)
    dead.close()
    news = Collection(collection.data, "")
    flags = "--every", "1s", "--delay", 0, "--header", "X-Token: hunter2"
    with collection.begin("watch", site.url, dead.url, *flags) as watch:
        until(lambda: "Round 1:" in watch.err)
        assert "1 new article. Failing: " + dead.url.removeprefix("http://") in watch.err
        assert news.search("marker1").total == 1 and news.status()["watcher"]["every"] == 1
        assert "being watched already" in collection.run("watch", expect=1).err

        site.routes["/"] = held_up
        assert arrived.wait(60)
        [crawl] = [one for child in psutil.Process(watch.pid).children() for one in child.children()]
        crawl.kill()
        released.set()
        until(lambda: site.url + "/2" in [hit.url for hit in news.search("marker2").hits])
        until(lambda: "the crawl failed: its process died" in watch.err)

        news.drop_sites(dead.url)
        collection.crawl(later)
        later.routes["/"] = listing(["/3", "/4"])
        until(lambda: later.asked("/4") and "Added: " in watch.err and "Dropped: " in watch.err)
        children = psutil.Process(watch.pid).children(recursive=True)
        os.kill(watch.pid, signal.SIGTERM)
        assert all(" Round " in line for line in watch.finish().err.splitlines())
    until(lambda: not any(child.is_running() and child.status() != psutil.STATUS_ZOMBIE for child in children), 5)
    assert site.asked("/1") == ["/1"] and not any("X-Token" in one.headers for one in later.log)
    assert news.status()["watcher"] is None


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"every": "15"}, "like 30s"),
        ({"seed": ()}, "no seed"),
        ({"include": "(a"}, "regular expression"),
        ({"topic": "absent.yaml"}, "absent.yaml"),
        ({"order": "best-first"}, "needs a topic"),
    ],
)
def test_a_mistake_ends_it_at_once(tmp_path, serve, options, named):
    site = serve()
    with pytest.raises(UserError, match=named):
        Collection(tmp_path / "data", "").watch(**{"seed": site.url, "rounds": 2, "every": "1s"} | options)
    assert not site.log


def test_a_task_that_hangs_or_crashes_costs_the_next_nothing():
    with closing(Forker(int)) as forker:
        assert forker.do(os.getpid, 60) != (last := forker.do(os.getpid, 60)) != os.getpid()
        assert not psutil.pid_exists(last)
        with pytest.raises(Mishap, match="hung"):
            forker.do(partial(time.sleep, 60), 0.1)
        with pytest.raises(Mishap, match="ValueError"):
            forker.do(partial(int, "x"), 60)
        assert forker.do(partial(bytes, 10**6), 60) == bytes(10**6)


@pytest.mark.parametrize("collection", ["postgresql"], indirect=True)
def test_a_server_has_one_watcher_whatever_the_folder_and_after_a_lost_connection(collection, postgres):
    def is_watched():
        with collection.open() as database, database.read() as connection:
            return bool(watcher_status(connection, collection.folder / "other"))

    assert not is_watched()
    with only_watcher(collection.data, collection.database) as renew:
        postgres.query(
            collection.database, "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE locktype = 'advisory'"
        )
        until(lambda: not is_watched())
        renew()
        assert is_watched()
        with pytest.raises(UserError, match="already"), only_watcher(collection.folder / "other", collection.database):
            pass
    until(lambda: not is_watched())


def test_a_watch_that_is_killed_at_random_loses_no_article_and_no_alert(tmp_path):
    found = killed_at_random(tmp_path, kills=2, seed=1)
    assert found["Articles published"] >= 4
    assert found["Articles lost"] == found["Alerts lost"] == found["Processes left"] == 0
