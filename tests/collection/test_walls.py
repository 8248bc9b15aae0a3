"""What a wall does to a crawl, an import and `inspect`."""

import io
import json

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support.command import on_both_databases
from tests.support.site import Reply, article, listing, redirect

BOT_CHECK = "<title>Just a moment...</title><meta name=robots content=noindex><p>Checking your browser.</p>"
LOGIN = "<title>Masuk</title><form><input type=password></form>"
PATHS = [f"/a/{n}" for n in range(4)]
WALLED = {
    "/a/0": BOT_CHECK,
    "/a/1": Reply("", 301, {"Location": "/gate"}),
    "/a/2": redirect("/gate"),
    "/a/3": redirect("https://accounts.elsewhere.invalid/signin"),
    "/gate": LOGIN,
}
OPEN = {path: article(n) for n, path in enumerate(PATHS)}


def test_walled_pages_are_tried_again_and_then_never_replaced(collection, serve):
    crowd = [f"/b/{n}" for n in range(30)]
    site = serve({"/": listing(PATHS + crowd)} | WALLED | dict.fromkeys(crowd, BOT_CHECK))
    said = collection.crawl(site, "--workers", 2).err
    assert "31 pages not read: a bot check" in said
    assert "trap" not in said
    site.routes |= OPEN | dict.fromkeys(crowd, Reply("", 404))
    collection.crawl(site)
    before = {path: page["text"] for path, page in collection.pages(site, "kept").items()}
    assert set(before) == set(PATHS)
    site.routes |= WALLED
    for _ in range(3):
        collection.crawl(site, "--refresh")
    kept = collection.pages(site, "kept")
    assert {path: page["text"] for path, page in kept.items()} == before
    assert "log-in wall" in kept["/a/1"]["reason"]


def test_a_seed_that_leads_to_a_wall_fails_the_crawl(collection, serve):
    site = serve({"/": redirect("/gate"), "/gate": LOGIN})
    assert "log-in wall" in collection.crawl(site, expect=1).err


@on_both_databases
def test_a_log_in_page_is_no_failure_and_a_wall_is_no_dead_link(collection, serve):
    routes = {"/login": LOGIN, "/a/0": BOT_CHECK, "/a/1": redirect("/login"), "/a/2": redirect("/login")}
    site = serve(routes | {"/": listing(["/login", *PATHS])})
    said = collection.crawl(site).err
    assert "2 pages not read: a log-in wall" in said
    assert set(collection.pages(site, "failed")) == {"/a/0", "/a/3"}
    assert [link["url"] for link in json.loads(collection.run("status", "--broken", "--json").out)["broken"]] == [
        f"{site.url}/a/3"
    ]


def test_an_archived_wall_never_replaces_an_article(collection, tmp_path):
    def import_archive(pages):
        with (tmp_path / "a.warc").open("wb") as file:
            writer = WARCWriter(file, gzip=False)
            for path, html in pages:
                headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], "HTTP/1.1")
                reply = (f"https://a.test{path}", "response", io.BytesIO(html.encode()), len(html.encode()))
                writer.write_record(writer.create_warc_record(*reply, http_headers=headers))
        collection.run("import", tmp_path / "a.warc")

    import_archive([("/a", article(1)), ("/b", article(2)), ("/a", BOT_CHECK), ("/c", BOT_CHECK), ("/login", LOGIN)])
    import_archive([("/b", LOGIN)])
    pages = {url.removeprefix("https://a.test"): page for url, page in collection.pages().items()}
    statuses = {path: page["status"] for path, page in pages.items()}
    assert statuses == {"/a": "kept", "/b": "kept", "/c": "failed", "/login": "excluded"}
    assert "marker1" in pages["/a"]["text"] and "marker2" in pages["/b"]["text"]
    assert "bot check" in pages["/c"]["reason"]


def test_a_saved_wall_is_no_article(collection, tmp_path):
    saved = tmp_path / "a.html"
    for html in (article(1), BOT_CHECK):
        saved.write_text(html)
        collection.run("import", saved, "--base-url", "https://a.test/")
    assert "bot check" in collection.run("inspect", saved, expect=1).err
    said = collection.run("why", "https://a.test/a.html").out
    assert "kept" in said
    assert "bot check" in said
