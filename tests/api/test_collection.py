"""`smartspider.Collection`."""

import os
import re
import signal
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import psutil
import pytest

from smartspider import Collection, UserError
from smartspider.collection.runs import is_running
from smartspider.crawl.options import CrawlOptions
from tests.support.site import article, listing, paragraphs
from tests.support.waiting import until

MANUAL = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
SEED = "http://127.0.0.1:1/"
# As in a notebook: a loop is running, sys.stderr has no descriptor, and there is no __main__ guard.
NOTEBOOK = """
import asyncio, io, sys
sys.stderr = io.StringIO()
async def cell():
    exec(sys.argv[1], {})
try:
    asyncio.run(cell())
finally:
    print(sys.stderr.getvalue())
    sys.stderr = sys.__stderr__
"""


def record(number):
    return {"url": f"https://a.test/{number}", "title": f"Report {number}", "text": "\n\n".join(paragraphs(number))}


def python(folder, *words):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", *words], cwd=folder, env=os.environ | {"no_proxy": "*"}, **streams)


def test_the_manuals_examples_run_in_a_notebook(tmp_path, serve):
    text = ["The flood brought a landslide, and the flood stayed for days.", *paragraphs(1)]
    site = serve({"/": listing(["/a", "/b"]), "/a": article(1, text=text), "/b": article(2)})
    code = "\n".join(re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL))
    out, err = python(
        tmp_path, NOTEBOOK, code.replace("https://example.com", site.url).replace("0.5", "0")
    ).communicate()
    assert not err
    assert out.startswith("finished {") and "'kept': 1" in out and "'off-topic': 1" in out
    assert site.url + "/a\n" in out and "Flood https://a.test/1\n" in out and "\nkept\n" in out
    assert "--max-pages: '0'" in out and out.count("Crawling 127.0.0.1") == 2
    assert site.log[-1].headers["Cookie"] == "lang=id"
    assert "closed the road" in (tmp_path / "articles.csv").read_text("utf-8")


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_the_crawl_ends_with_its_parent_and_shows_no_secret(stop, tmp_path, serve, postgres):
    site = serve(otherwise=lambda request: article(len(site.log), links=[f"/{len(site.log)}"]))
    database = postgres.new_database()
    parent = python(
        tmp_path,
        "import signal, smartspider; signal.signal(signal.SIGINT, signal.default_int_handler);"
        f"smartspider.Collection('data', {database!r}).crawl({site.url!r}, delay=0.1, header='Key: s3cret')",
    )
    try:
        until(lambda: len(site.log) > 6)
        [child] = psutil.Process(parent.pid).children()
        started = child.create_time()
        assert "s3cret" not in " ".join(child.cmdline())
        parent.send_signal(getattr(signal, stop))
        err = parent.communicate(timeout=30)[1]
    finally:
        parent.kill()
    assert stop == "SIGKILL" or (err.endswith("KeyboardInterrupt\n") and err.count("Traceback") == 1)
    until(lambda: postgres.query(database, "SELECT ending FROM runs") == [("interrupted",)])
    until(lambda: not is_running(child.pid, started))
    assert Collection(tmp_path, database).status()["articles"] and not (tmp_path / "data" / "crawl.sqlite").exists()


def test_two_databases_stay_apart_and_a_search_sees_each_new_model(tmp_path, postgres, monkeypatch, capsys):
    monkeypatch.setenv("SMARTSPIDER_DATABASE", "not an address")
    local, remote = Collection(tmp_path / "local", ""), Collection(tmp_path / "remote", postgres.new_database())
    added = local.add(one for one in [record(1), {"title": "No address"}, 7, record(2) | {"date": "2024-03-01"}])
    assert added == ({"kept": 2}, 2, 0, 0) and "record 3: left out" in capsys.readouterr().err
    remote.add(record(3) | {"published": date(2024, 5, 6)})
    assert (local.index(), remote.index(full=True)) == (2, 1)
    assert [one["published"][:10] for one in remote.articles()] == ["2024-05-06"]
    assert not remote.search("marker1").hits

    local.export(tmp_path / "local.csv")
    assert remote.add(tmp_path.glob("*.csv")).counts == {"kept": 2}
    assert remote.add(local.articles()).counts.keys() <= {"kept", "unchanged"} and remote.add([]).counts == {}
    remote.index()
    assert remote.search("marker1").hits[0].url == "https://a.test/1"
    assert remote.forget("https://a.test/1") == 1 and not remote.search("marker1").hits
    assert [one.why("a.test/1")["status"] for one in (local, remote)] == ["kept", "excluded"]
    assert os.environ["SMARTSPIDER_DATABASE"] == "not an address"
    with pytest.raises(UserError, match="ranking must be one of"):
        local.search("river", ranking="finest")
    with pytest.raises(UserError, match="whole numbers"):
        local.search("river", limit="3")
    with pytest.raises(UserError, match="limt"):
        local.search("river", limt=3)


def test_python_values_stand_for_flags():
    keywords = {"seed": "a.test, b.test", "seeds": ("c.test",), "keywords": ["x", "-y"], "include": "/news/"}
    keywords |= {"topic": Path("t.yaml"), "headers": {"A": "b"}, "refresh": True, "new": False, "learning": False}
    keywords |= {"older_than": timedelta(days=1), "max_time": "2m", "delay": 0, "max_depth": None}
    options = CrawlOptions.from_keywords(keywords, Path("data"))
    assert (options.seed, options.include, options.header) == (["a.test", "b.test", "c.test"], ["/news/"], [("A", "b")])
    assert (options.rules.keywords, options.rules.topic, options.rules.learning) == ("x, -y", "t.yaml", False)
    assert (options.older_than, options.max_time, options.delay, options.refresh) == (86400, 120, 0, True)
    assert {"delay", "refresh"} <= options.given and not {"new", "max_depth", "timeout"} & options.given


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        (lambda news: news.crawl(), "no seed"),
        (lambda news: news.crawl("not a site"), "not a web address"),
        (lambda news: news.crawl(SEED, max_page=3), "max_page is not an option"),
        (lambda news: news.crawl(SEED, help=True), "help is not an option"),
        (lambda news: news.crawl(SEED, max_pages=True), "--max-pages"),
        (lambda news: news.crawl(SEED, topic=["health", "sport"]), "topic takes one value"),
        (lambda news: news.add([record(1)], topic="no-such-topic"), "no-such-topic"),
        (lambda news: news.add([record(1), "absent.jsonl"]), "absent.jsonl"),
        (lambda news: news.add(["A text, not a path. " * 99]), "cannot read"),
        (lambda news: news.index(), "no collection"),
        (lambda news: news.index(idf="odd"), "--idf"),
        (lambda news: news.search("river"), "smartspider index"),
        (lambda news: list(news.articles()), "no collection"),
        (lambda news: news.articles(every=True), "every"),
        (lambda news: news.why(SEED), "no collection"),
        (lambda news: Collection("postgresql://me:secret@127.0.0.1/news"), "not a folder"),
    ],
)
def test_a_mistake_raises_and_leaves_nothing_behind(mistake, named, tmp_path):
    with pytest.raises(UserError, match=named):
        mistake(Collection(tmp_path / "data"))
    assert not (tmp_path / "data").exists()


def test_importing_and_searching_stay_light(tmp_path):
    news = Collection(tmp_path / "data")
    news.add(record(1))
    news.index()
    script = """
import sys
from smartspider import Collection, UserError
from smartspider.cli import main
assert "numpy" not in sys.modules
assert Collection("data").search("marker1").hits and main(["search", "marker1"]) == 0
assert not {"scrapy", "sklearn", "sqlalchemy"} & sys.modules.keys()
"""
    out, err = python(tmp_path, script).communicate()
    assert "1 of 1 hit" in out and not err
