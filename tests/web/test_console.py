import json
import time

import psutil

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
        time.sleep(pause)
        return article(int(request.path[1:])) if request.path[1:].isdigit() else None

    pause = 0.3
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
    wait_for(lambda: (web.get("/api/status").json()["collection"] or {}).get("articles"))
    web.act("stop")
    wait_for_job(web, "stopped")
    assert 0 < web.get("/health").json()["indexed"] < 80

    pause = 0
    assert web.act("resume").status_code == 303
    wait_for_job(web, "finished")
    assert web.get("/health").json()["indexed"] == 80
    assert sum(path[1:].isdigit() for path in site.asked()) == 80


def test_a_failed_crawl_shows_its_own_line_and_a_killed_job_is_noticed(collection, serve, open_web):
    web = open_web(collection.data)
    web.act("start", seeds=serve({"/": Reply("", 403)}).url, topic="health", delay="0")
    wait_for_job(web, "failed")
    assert 'role="alert" lang="en">no seed could be fetched' in web.get("/crawl").text

    web.act("index")
    psutil.Process(json.loads((collection.data / "console/job.json").read_text())["pid"]).kill()
    wait_for_job(web, "lost")
    assert "Ended unexpectedly" in web.get("/crawl").text
