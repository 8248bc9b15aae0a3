"""Naming a server, and moving a collection to it and back."""

import json
import socket

import pytest

from indexer.io.postgres import Server, ServerProblem, without_password
from tests.support.command import Collection
from tests.support.site import article, listing, redirect


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("postgresql://ann:pw@db.test:6543/news", ("ann", "pw", "db.test", 6543, "news")),
        ("postgres://ann:p%40w@db.test/news?sslmode=require", ("ann", "p@w", "db.test", 5432, "news")),
        (" postgresql+psycopg://ann:p@w/#?:x@[::1]:1/news\n", ("ann", "p@w/#?:x", "::1", 1, "news")),
        ("postgresql://ann@/news?host=/run/postgresql&password=pw", ("ann", "pw", "/run/postgresql", 5432, "news")),
        ("postgresql://ann@db.test", ("ann", None, "db.test", 5432, "ann")),
    ],
)
def test_addresses(url, expected, monkeypatch):
    monkeypatch.delenv("PGPASSWORD", raising=False)
    server = Server.chosen(url)
    assert server[:5] == expected
    assert not server.password or server.password not in f"{server} {server!r} {without_password(url)}"


@pytest.mark.parametrize(
    "url", ["mysql://a:s3cret@b/c", "news", "postgresql://a:s3cret@b:x/c", "postgres://b?x=s3cret"]
)
def test_a_wrong_address_is_refused_without_being_repeated(url):
    with pytest.raises(ServerProblem) as refusal:
        Server.chosen(url)
    assert "s3cret" not in str(refusal.value)


def test_each_failure_is_one_line_without_the_password(collection, postgres):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    empty, foreign = postgres.new_database(), postgres.new_database()
    postgres.query(foreign, "CREATE TABLE recipes (name text)")
    latin = postgres.new_database("ENCODING LATIN1 LOCALE 'C' TEMPLATE template0")
    for verb, url, complaint in [
        ("status", empty.replace("s3cret", "s3cret!"), "refused this user or password"),
        ("index", empty.replace("s3cret", "s3cret!"), "refused this user or password"),
        ("status", postgres.url("absent"), "createdb"),
        ("status", empty.replace(str(postgres.port), str(port)), "does not answer"),
        ("status", empty + "?sslmode=require", "refuses SSL"),
        ("status", empty, "no collection in postgresql://spider@"),
        ("index", empty, "no collection in postgresql://spider@"),
        ("export", foreign, "other program"),
    ]:
        said = collection.run(verb, "--database", url, expect=1).err
        assert complaint in said and said.count("\n") == 1 and "s3cret" not in said, said
    assert "UTF8" in collection.run("crawl", "http://127.0.0.1:1/", "--database", latin, expect=1).err
    assert "s3cret" not in collection.run("status", empty, expect=2).err
    assert postgres.query(empty, "SELECT * FROM pg_tables WHERE schemaname = 'public'") == []


@pytest.mark.parametrize(
    "address",
    ["postgresql://ann:s3cret@db.test/news", "postgresql:/ann:s3cret@db.test/news", "ann:s3cret@db.test/news"],
)
def test_an_address_is_never_taken_for_a_folder(collection, address):
    collection.add([{"url": "https://news.test/1", "title": "River", "text": "The river rose in the night."}])
    before = set(collection.folder.iterdir())
    said = collection.run("crawl", "http://127.0.0.1:1/", "--data", address, expect=2).err
    assert "--database" in said
    if "://" not in address:
        said += collection.run("copy", address, expect=2).err
    assert "s3cret" not in said and set(collection.folder.iterdir()) == before


def test_a_collection_that_the_user_cannot_see_is_not_called_absent(collection, postgres):
    server = Collection(collection.folder, postgres.new_database())
    server.add([{"url": "https://news.test/1", "title": "River", "text": "The river rose in the night."}])
    postgres.query(server.database, "ALTER SCHEMA public RENAME TO private")
    assert "schema private" in server.run("status", expect=1).err


def model_files(collection):
    collection.run("index", "--rebuild")
    manifest = json.loads((collection.data / "model/manifest.json").read_text())
    return [checksum for *_, checksum in (*manifest["segments"], *manifest["packs"].values())]


def test_a_collection_moves_to_postgresql_and_back_and_its_crawl_carries_on(collection, serve, postgres, tmp_path):
    pages = {f"/{n}": article(n % 9, [f"/{n + 1}"], end="<p>Laporan 100% 😀 \\ 'ini'</p>") for n in range(12)}
    site = serve({"/": listing(["/old"]), "/old": redirect("/0"), **pages})
    collection.crawl(site, "--max-pages", 6, "--keywords", "report, river, market")
    server, home = Collection(tmp_path / "server", postgres.new_database()), Collection(tmp_path / "home")
    server.folder.mkdir(), home.folder.mkdir()

    assert "s3cret" not in collection.run("copy", server.database).err
    assert server.pages() == collection.pages() and model_files(server) == model_files(collection)
    assert "already holds a collection" in collection.run("copy", server.database, expect=1).err

    assert "s3cret" not in server.crawl(site).err
    assert len(site.asked("/5")) == len(site.asked("/0")) == 1 and len(server.pages(status="duplicate")) == 3
    assert "older" in server.run("search", "river").err
    assert not (server.data / "crawl.sqlite").exists()

    home.run("copy", server.database, home.data)
    assert home.pages() == server.pages() and model_files(home) == model_files(server)
    by_variable = collection.run("export", "--all", environment={"SMARTSPIDER_DATABASE": server.database})
    assert len(by_variable.json_lines()) == len(home.pages())
    assert "another machine" in server.run("forget", site.url + "/3").err
    assert not server.search("+marker3")["hits"]
