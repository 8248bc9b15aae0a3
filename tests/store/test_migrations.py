"""A database as the first schema left it."""

import tempfile

import pytest
from sqlalchemy import select

from indexer.io.postgres import Server
from smartspider.base.errors import UserError
from smartspider.collection.reasons import Reason
from smartspider.store import Database, options
from smartspider.store.migrations import upgrade
from smartspider.store.postgres import PostgreSQL
from smartspider.store.schema import urls
from smartspider.store.sqlite import SQLite
from smartspider.store.statements import insert_rows

OLD = "judged before the topic or its scoring changed: "
LEARNED = "learned to be on topic, from words such as owl; by itself, scored 0.1"
REASONS = {
    "scored 2; matched: owl": Reason("scored 2; matched: owl"),
    LEARNED: Reason(LEARNED, learned=True),
    OLD + LEARNED: Reason(LEARNED, outdated=True),
    "scored 2; matched: learned to be on topic": Reason("scored 2; matched: learned to be on topic"),
    "scored 2; split over pages: 3 joined": Reason("scored 2", "split over pages: 3 joined"),
    "a copy of http://a.test/%27; the last check failed: HTTP 503": Reason(
        "a copy of http://a.test/%27", None, "HTTP 503"
    ),
    f"{OLD}scored 2; cut; split over pages: 2 joined; the last check failed: a; b": Reason(
        "scored 2; cut", "split over pages: 2 joined", "a; b", outdated=True
    ),
}


def write_first_schema(backend, reasons):
    with Database(backend) as database:
        backend.prepare(is_empty=True)
        with database.write() as connection:
            upgrade(connection, "0001")
            rows = [(f"k{number}", "u", "o", "kept", reason) for number, reason in enumerate(reasons)]
            insert_rows(connection, urls, "key, url, origin, status, reason", rows)


def check(database, reasons):
    with database.read() as connection:
        rows = connection.execute(select(urls).order_by(urls.c.id)).all()
    assert [row.reason for row in rows] == reasons
    for row in rows:
        assert Reason.stored(row) == REASONS[row.reason]
        assert Reason.stored(row).columns().items() <= row._asdict().items()


@pytest.mark.parametrize("on_server", [False, True], ids=["sqlite", "postgresql"])
def test_the_wording_of_reasons_becomes_columns_and_stays_as_it_was(tmp_path, request, on_server):
    url = request.getfixturevalue("postgres").new_database() if on_server else ""
    reasons = list(REASONS) * 170  # more than are read at once
    write_first_schema(PostgreSQL(Server.chosen(url), True) if url else SQLite(tmp_path, True), reasons)
    with Database.open(tmp_path, url=url) as database:
        check(database, reasons)


def test_an_older_collection_that_is_read_only_is_read_and_left_as_it_is(tmp_path, monkeypatch):
    folder, scratch = tmp_path / "data", tmp_path / "scratch"
    scratch.mkdir()
    write_first_schema(SQLite(folder, True), REASONS)
    before = (folder / "crawl.sqlite").read_bytes()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr("os.access", lambda path, _: not str(path).startswith(str(folder)))  # root may write anywhere
    with Database.open(folder) as database:
        check(database, list(REASONS))
        with pytest.raises(UserError, match="read-only"), database.write() as connection:
            options.count_change(connection)
    assert [file.read_bytes() for file in folder.iterdir()] == [before]
    assert not list(scratch.iterdir())
