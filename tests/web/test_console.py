import json
import os
import threading
import time

import psutil
import pytest

from smartspider import Collection
from smartspider.store import options
from smartspider.web.jobs import Jobs
from tests.support.site import Reply, article, listing


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def wait_for_job(web, state):
    wait_for(lambda: web.get("/api/status").json()["job"] == state)


def test_a_crawl_outlives_its_server_and_can_be_stopped_and_resumed(collection, serve, open_web):
    def page(request):
        if len(site.log) > 12:
            searched.wait(90)
        time.sleep(pause)
        return article(int(request.path[1:])) if request.path[1:].isdigit() else None

    pause, searched = 0.3, threading.Event()
    site = serve({"/": listing(f"/{number}" for number in range(80))}, page)
    with collection.start("serve", "--port", 0) as server:
        try:
            first = open_web(collection.data)
            first.base_url = server.stderr.readline().split()[-3]
            assert first.act("start", seeds=site.url, delay="0").status_code == 303
        finally:
            server.kill()

    web = open_web(collection.data)
    assert web.act("index").status_code == 409
    wait_for(lambda: web.get("/health").json()["indexed"])
    with collection.open() as database, database.write() as connection:
        options.count_change(connection)
    results = web.get("/?q=river").text
    assert site.url in results and "See the progress" not in results and "Update the index" not in results
    assert (
        web.get("/api/status").json()["job"] == "crawling"
        and 'class="button primary" href="/"' in web.get("/crawl").text
    )
    web.act("stop")
    searched.set()
    wait_for_job(web, "stopped")
    assert 0 < web.get("/health").json()["indexed"] < 80

    pause = 0
    assert web.act("resume").status_code == 303
    while web.get("/api/status").json()["job"] in ("crawling", "indexing"):
        assert "Update the index" not in web.get("/?q=river").text
        time.sleep(0.1)
    wait_for_job(web, "finished")
    assert web.get("/health").json()["indexed"] == 80
    assert sum(path[1:].isdigit() for path in site.asked()) == 80


def test_a_failed_crawl_shows_its_own_line_and_a_killed_job_is_noticed(collection, serve, open_web):
    web = open_web(collection.data)
    web.act("start", seeds=serve({"/": Reply("", 403)}).url, topic="health", delay="0")
    wait_for_job(web, "failed")
    console = web.get("/crawl").text
    assert 'role="alert" lang="en">no seed could be fetched' in console
    assert "has changed since" not in console and "Rebuild the index" not in console

    web.act("index")
    psutil.Process(json.loads((collection.data / "console/job.json").read_text())["pid"]).kill()
    wait_for_job(web, "lost")
    assert "Ended unexpectedly" in web.get("/crawl").text


def test_a_crawl_that_reaches_its_limit_with_nothing_kept_says_what_to_do(collection, serve, open_web, monkeypatch):
    monkeypatch.setattr("smartspider.web.holdings._QUICK_SECONDS", 1e-9)
    monkeypatch.setattr("smartspider.web.holdings._REST_FACTOR", 1e9)
    site = serve({"/": listing(f"/{number}" for number in range(9))})
    web = open_web(collection.data)
    web.act("start", seeds=site.url, max_pages="1", delay="0")
    wait_for_job(web, "finished")
    console = web.get("/crawl").text
    assert "Resume to fetch more" in console and "No article was kept" in console
    assert "<b>1</b> No article" in web.get("/collection").text


@pytest.mark.parametrize(
    ("notes", "log", "state"),
    [
        ('{"stage": "indexing"}\n{"stage": "finished"}\n', "smartspider: only a line of the log", "finished"),
        ('{"stage": "indexing"}\n{"sta', "Indexed 3 articles", "lost"),
        ('{"stage": "indexing"}\n{"error": "no space"}\n', "", "failed"),
        ("", "Indexed 3 articles", "stopped"),
    ],
)
def test_a_jobs_state_is_what_it_noted_whatever_its_log_says(tmp_path, notes, log, state):
    record = {"pid": os.getpid(), "process_started": 0, "command": "run", "started": 0, "stopped": False, "form": {}}
    (tmp_path / "console").mkdir()
    for name, text in {"job.json": json.dumps(record), "job.log": log, "progress.jsonl": notes}.items():
        (tmp_path / "console" / name).write_text(text)
    assert Jobs(Collection(tmp_path)).latest().state == state


def test_the_console_resumes_watches_and_drops_all_the_remembered_sites(collection, serve, open_web):
    first, second = (serve({"/": listing(["/1"]), "/1": article(number)}) for number in (1, 2))
    for site in (first, second):
        collection.crawl(site, "--max-pages", 1)
    web = open_web(collection.data)
    assert "/crawl/resume" in web.get("/crawl").text and web.act("resume").status_code == 303
    wait_for_job(web, "finished")
    assert web.get("/health").json()["indexed"] == 2

    web.act("drop", seed=first.url + "/")
    console = web.get("/crawl").text
    assert f'name="seed" value="{second.url}/"' in console and f'value="{first.url}/"' not in console
    assert web.act("watch", every="--help").status_code == 400
    try:
        assert [web.act("watch", every=every).status_code for every in ("1h", "1h", "6h")] == [303, 303, 409]
        wait_for(lambda: "Round 1: 1 of 1 site asked" in web.get("/crawl").text)
        assert "Next round:" in web.get("/crawl").text and "Watching your sites" in web.get("/crawl").text
    finally:
        web.act("stop-watching")
    wait_for(lambda: "Start watching" in web.get("/crawl").text)
    assert "unexpectedly" not in web.get("/crawl").text
