"""--workers."""

import psutil
import pytest

from tests.support.command import Collection
from tests.support.site import Reply, article, listing, paragraphs, redirect, text_file
from tests.support.waiting import until


def test_workers_store_the_same_and_ask_for_the_same(serve, tmp_path):
    routes = {f"/{n}": article(n, [f"/{n + 1}"]) for n in range(12)} | {
        "/old": redirect("/3"),
        "/moved": '<meta http-equiv="refresh" content="0; url=/4">',
        "/copy-of-5": article(5),
        "/private": Reply(article(30), headers={"X-Robots-Tag": "noindex"}),
        "/shell": '<title>App</title><div id="app"></div><script src="/app.js"></script>',
        "/notes.txt": text_file("\n\n".join(paragraphs(31))),
        "/other": article(32, text=["Quite another matter was talked of at length by all who were there today. " * 9]),
    }
    site, results = serve({"/": listing(list(routes)), **routes}), []
    for workers in (1, 2):
        (tmp_path / str(workers)).mkdir()
        collection = Collection(tmp_path / str(workers))
        collection.crawl(site, "--workers", workers, "--keywords", "people, report", "--no-learning")
        times = {"fetched_at": None, "first_seen": None}
        pages = {path: page | times for path, page in collection.pages(site).items()}
        results.append((pages, len(site.log)))
        site.log.clear()
    assert results[0] == results[1]
    assert {page["status"] for page in pages.values()} >= {"kept", "duplicate", "off-topic", "excluded", "redirected"}


@pytest.mark.parametrize("victim", ["worker", "crawl"])
def test_a_killed_process_loses_no_page_and_leaves_none_behind(collection, serve, victim):
    site = serve({"/": listing(["/0"])} | {f"/{n}": article(n, [f"/{n + 1}"]) for n in range(20)})
    with collection.start("crawl", site.url, "--delay", 0.03, "--workers", 2) as crawl:
        until(lambda: site.asked("/3"))
        children = psutil.Process(crawl.pid).children()
        worker = next(child for child in children if "spawn_main" in " ".join(child.cmdline()))
        (worker if victim == "worker" else crawl).kill()
        said = crawl.communicate(timeout=60)[1]  # which ends only once no child holds the pipes
    if victim == "worker":
        assert crawl.returncode == 0 and "A worker process has died" in said, said
    else:
        collection.crawl(site)
    assert len(collection.pages(status="kept")) == 20
