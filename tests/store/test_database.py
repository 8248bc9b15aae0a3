import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, update

from smartspider.base.errors import UserError
from smartspider.store import Database, schema
from tests.support.command import on_both_databases


@on_both_databases
def test_the_migrations_make_the_schema(collection):
    with collection.open() as database, database.read() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize("revision", ["9999", "a1b2c3"])
def test_a_newer_database_is_refused_untouched(tmp_path, revision):
    Database.open(tmp_path, create=True).close()
    file = tmp_path / "crawl.sqlite"
    with closing(sqlite3.connect(file, isolation_level=None)) as connection:
        connection.execute("UPDATE alembic_version SET version_num = ?", [revision])
    before = file.read_bytes()
    with pytest.raises(UserError, match="newer SmartSpider"):
        Database.open(tmp_path, create=True)
    assert file.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    file = tmp_path / "crawl.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("CREATE TABLE recipes (name)")
    for content, complaint in [(file.read_bytes(), "other program"), (b"shopping list " * 50, "not a SQLite")]:
        file.write_bytes(content)
        with pytest.raises(UserError, match=complaint):
            Database.open(tmp_path, create=True)
        assert file.read_bytes() == content


@on_both_databases
def test_writers_that_start_together_lose_no_update(collection):
    def add_one_by_one(_):
        with collection.open() as database:
            for _ in range(25):
                with database.write() as connection:
                    seen = connection.scalar(select(schema.collection.c.changes))
                    connection.execute(update(schema.collection).values(changes=seen + 1))

    with collection.open() as database:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(add_one_by_one, range(4)))
        with database.read() as connection:
            assert connection.scalar(select(schema.collection.c.changes)) == 100


def test_a_collection_in_a_read_only_folder_can_be_read_but_not_written(tmp_path, monkeypatch):
    Database.open(tmp_path / "my data", create=True).close()
    monkeypatch.setattr("os.access", lambda *_: False)  # root may write anywhere
    with Database.open(tmp_path / "my data") as database:
        with database.read() as connection:
            assert connection.scalar(select(schema.collection.c.changes)) == 0
            assert [file.name for file in (tmp_path / "my data").iterdir()] == ["crawl.sqlite"]
        with pytest.raises(UserError, match="read-only"), database.write() as connection:
            connection.execute(update(schema.collection).values(changes=1))
