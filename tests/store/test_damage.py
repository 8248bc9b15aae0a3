"""A damaged database is named and left alone, and no model or export is replaced from the wrong one."""

import os
import re
import shlex
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from indexer.io.damage import check_file
from smartspider import Collection, UserError
from smartspider.cli import main
from smartspider.store import Database
from tests.support.command import on_both_databases
from tests.support.site import paragraphs
from tests.web.conftest import serving


def records(numbers):
    return [
        {"url": f"https://a.test/{n}", "title": f"Café {n}", "text": "\n".join([f"marker{n}", *paragraphs(n)])}
        | {"published": "2024-03-01", "author": "Ann"}
        for n in numbers
    ]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    news = Collection(tmp_path_factory.mktemp("whole"))
    news.add(records(range(12)))
    news.index()
    return news


@pytest.fixture
def news(whole, tmp_path):
    return Collection(shutil.copytree(whole.folder, tmp_path / "my data"))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".sqlite-shm"}


@pytest.mark.parametrize(
    "damage",
    [slice(end) for end in (0, 1, 100, 4096, -1, -512, -1000, -4096, -8192)] + [slice(4096, None)],
    ids=str,
)
def test_a_cut_file_is_named_by_every_call_and_nothing_changes(news, damage):
    file = news.folder / "crawl.sqlite"
    file.write_bytes(file.read_bytes()[damage])
    before = contents(news.folder)
    calls = [news.status, news.index, lambda: news.index(force=True), lambda: news.add(records([20]))]
    for call in [*calls, lambda: news.export(news.folder / "out.csv"), lambda: news.forget("a.test")]:
        with pytest.raises(UserError, match=r"is damaged.*smartspider import"):
            call()
    assert news.search("marker3").hits[0].url == "https://a.test/3"
    assert contents(news.folder) == before


@pytest.mark.parametrize("word", [b"marker11", b"lastword"], ids=["short text", "end of a long text"])
def test_a_zeroed_part_of_a_page_stops_what_reads_every_article(news, tmp_path, word):
    news.add({"url": "https://a.test/long", "title": "Long", "text": "A word. " * 2000 + "lastword"})
    file = news.folder / "crawl.sqlite"
    content = bytearray(file.read_bytes())
    page = content.rindex(word) // 4096 * 4096
    content[page + 100 : page + 4096] = bytes(3996)
    file.write_bytes(content)
    for call in (news.index, lambda: news.export(tmp_path / "out"), lambda: news.copy_to(Collection(tmp_path / "b"))):
        with pytest.raises(UserError, match="is damaged"):
            call()


def test_pages_in_the_log_are_no_damage_but_hide_none(news, tmp_path):
    with closing(sqlite3.connect(news.folder / "crawl.sqlite", isolation_level=None)) as live:
        live.execute("CREATE TABLE grown AS SELECT zeroblob(100000)")
        assert news.status()["articles"] == 12
        killed, cut = (Collection(shutil.copytree(news.folder, tmp_path / name)) for name in ("killed", "cut"))
    assert killed.status()["articles"] == 12
    os.truncate(cut.folder / "crawl.sqlite", (cut.folder / "crawl.sqlite").stat().st_size - 1000)
    before = contents(cut.folder)
    with pytest.raises(UserError, match="cut short"):
        cut.status()
    assert not cut.searcher().is_stale() and contents(cut.folder) == before
    (cut.folder / "crawl.sqlite").unlink()  # its log stays behind
    assert cut.add(cut.folder / "model").counts == {"kept": 12}


def test_a_database_in_the_making_is_no_damage(tmp_path, monkeypatch):
    for attempt in range(3):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda folder: Database.open(folder, create=True).close(), [tmp_path / str(attempt)] * 4))
    with monkeypatch.context() as killed, pytest.raises(KeyboardInterrupt):
        killed.setattr(Database, "_migrate", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        Database.open(tmp_path, create=True)
    check_file(tmp_path / "crawl.sqlite")
    with pytest.raises(UserError, match="no collection"):
        Collection(tmp_path).status()
    (tmp_path / "crawl.sqlite").write_bytes(b"")  # as an earlier release leaves it
    assert Collection(tmp_path).add(records([1])).counts == {"kept": 1}


def test_the_commands_and_the_web_page_name_it_and_the_advice_works(news, whole, capsys):
    (news.folder / "crawl.sqlite").write_bytes(b"")
    with serving(news.folder) as client:
        for path in ("/collection", "/crawl", "/api/status"):
            assert (reply := client.get(path)).status_code == 503 and "damaged" in reply.text
        assert "a.test/3" in client.get("/?q=marker3").text
    for words, code in [(["search", "marker3"], 0), (["run", "http://127.0.0.1:9/"], 1), (["status"], 1)]:
        assert main([*words, "--data", str(news.folder)]) == code
        assert "is damaged" in (said := capsys.readouterr().err)
    (news.folder / "crawl.sqlite").unlink()
    assert [main(shlex.split(command)) for command in re.findall("`smartspider (.*?)`", said)] == [0, 0]
    fields = ("url", "title", "text", "language", "published", "author")
    recovered, original = ([[a[name] for name in fields] for a in one.articles()] for one in (news, whole))
    assert recovered == original and not news.searcher().is_stale()


@on_both_databases
def test_replacing_from_an_empty_or_different_database_needs_force(collection, whole, serve):
    shutil.copytree(whole.folder / "model", collection.data / "model")
    site, news = serve({}), Collection(collection.data, collection.database)
    files = [collection.folder / name for name in ("old.jsonl", "old.csv.gz")]
    for file in files:
        whole.export(file)
    before = [file.read_bytes() for file in files]
    assert "--force" in collection.run("run", site.url, expect=1).err and not site.log
    for added in ([], records([0])):
        news.add(added)
        for call in (news.index, *(lambda file=file: news.export(file) for file in files)):
            with pytest.raises(UserError, match="--force"):
                call()
    assert len(news.searcher()) == 12 and [file.read_bytes() for file in files] == before
    assert news.index(force=True) == 1
    for force in (True, False):
        news.export(files[0], force=force)
    copy = Collection(collection.data, "") if collection.database else Collection(collection.folder / "copy")
    news.copy_to(copy)
    shutil.copytree(news.folder / "model", collection.folder / "copy/model")
    assert copy.index() == 1
    news.forget("https://a.test/0")
    assert len(news.searcher()) == 0


def test_a_lost_table_on_a_server_is_damage(postgres, tmp_path):
    news = Collection(tmp_path, postgres.new_database())
    news.add(records([1]))
    postgres.query(news.database, "DROP TABLE articles CASCADE")
    with pytest.raises(UserError, match="is damaged"):
        list(news.articles())
