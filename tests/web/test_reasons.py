"""Reasons and notices in Indonesian: stored by a crawl, and shown by the page, the commands and Python."""

import json

import pytest
from sqlalchemy import select, update

from smartspider import Collection, UserError
from smartspider.base.console import PROGRESS_VARIABLE
from smartspider.base.phrases import Phrase, in_language
from smartspider.collection.reasons import Reason, reason_of
from smartspider.store.schema import urls
from smartspider.web.jobs import Jobs
from tests.support.command import on_both_databases
from tests.support.site import Reply, article, listing, paragraphs, redirect, text_file

OWLS = ["The owl hunts at night, and each owl keeps its own nest. " * 3, *paragraphs(1)]


def awkward(serve):
    routes = {
        "/owls": article(1, text=OWLS),
        "/copy": article(1, text=OWLS),
        "/other": article(2, head='<meta name="robots" content="nofollow">'),
        "/hidden": article(3, head='<meta name="robots" content="noindex">'),
        "/shell": '<html><body><div id="root"></div><script src="/app.js"></script></body></html>',
        "/moved": redirect("/owls", 301),
        "/round": redirect("/about"),
        "/about": redirect("/round"),
        "/refused": Reply("", 403),
        "/picture": Reply(b"\x89PNG\0", headers={"Content-Type": "image/<b>x"}),
        "/broken.pdf": Reply(b"%PDF-1.4 no", headers={"Content-Type": "application/pdf"}),
    }
    links = [*routes, "/missing", "/private", "/a.zip", "/skipped", "https://elsewhere.invalid/"]
    return serve(routes | {"/": listing(links), "/robots.txt": text_file("User-agent: *\nDisallow: /private")})


def has_only_codes(text):
    if not isinstance(text, Phrase):
        return False
    inner = text.values.get("parts") or [value for name, value in text.values.items() if name == "reason"]
    return all(map(has_only_codes, inner))


@on_both_databases
def test_a_crawl_leaves_no_reason_without_a_code(collection, serve):
    site = awkward(serve)
    collection.crawl(site, "--keywords", "owl, nest", "--exclude", "skipped", "--workers", 2)
    site.routes["/owls"] = Reply("", 403)
    collection.crawl(site, "--keywords", "owl, night", "--refresh")
    with collection.open() as database, database.write() as connection:
        rows = connection.execute(select(urls).order_by(urls.c.id)).all()
        assert len({row.reason for row in rows}) >= 15
        reasons = [str(Reason.stored(row)) for row in rows]
        assert reasons == [row.reason for row in rows]
        assert [reason for reason in reasons if not has_only_codes(reason)] == []

        connection.execute(update(urls).values(reason_code=None))  # as an earlier release left them
        earlier = map(reason_of, connection.execute(select(urls).order_by(urls.c.id)))
        assert [in_language(one, "id") for one in earlier] == [in_language(one, "id") for one in reasons]


def test_the_page_the_commands_and_python_give_them_in_indonesian(collection, serve, open_web):
    site, console = awkward(serve), collection.data / "console"
    console.mkdir(parents=True)
    done = collection.crawl(site, environment={PROGRESS_VARIABLE: str(console / "progress.jsonl")})
    (console / "job.log").write_text(done.err, "utf-8")
    record = {"pid": 1, "process_started": 0, "command": "run", "started": 0, "stopped": False, "form": {}}
    (console / "job.json").write_text(json.dumps(record))
    news, web = Collection(collection.data), open_web(collection.data)
    assert "The collection holds 2 articles." in Jobs(news).latest().log
    assert "Koleksi ini berisi 2 artikel." in web.get("/crawl?hl=id").text

    page = web.get("/collection/site", params={"name": news.status()["sites"][0]["site"]}).text
    assert 'lang="id">dilarang oleh robots.txt' in page and "image/&lt;b&gt;x, bukan halaman web" in page
    assert 'lang="id">berkas .zip, bukan' in web.get("/collection/url", params={"url": f"{site.url}/a.zip"}).text

    why = news.why(f"{site.url}/a.zip")
    assert why["reason"] == "a .zip file, not a web page" and type(why["reason"]) is str
    assert why["reason_code"] == {"code": "scope.file", "values": {"ending": ".zip"}}
    lines = [line.split() for line in collection.run("why", f"{site.url}/private", "--language", "id").out.splitlines()]
    assert ["alasan:", "dilarang", "oleh", "robots.txt"] in lines and ["status:", "dilewati"] in lines
    assert collection.run("status", "--language", "id").out.startswith("2 artikel; tanpa topik")
    assert "PDF yang rusak" in collection.run("status", "--broken", "--language", "id").out
    with pytest.raises(UserError, match="choose from en, id"):
        news.status(language="fr")


def test_a_topics_verdict_names_the_mark_that_decided_it(collection):
    news, url = Collection(collection.data), "https://a.test/1"
    news.add_topic("birds", keywords="owl, nest")
    news.add_topic("night", keywords="night, hunts")
    news.add([{"url": url, "title": "Owls hunt at night", "text": "\n".join(OWLS)}])
    news.mark(url, relevant=False, topic="birds")
    night, birds = news.why(url)["verdicts"]
    assert night["tagged"] and night["reason"].startswith("scored")
    assert not birds["tagged"] and birds["reason"].startswith("marked irrelevant; by itself, scored")
