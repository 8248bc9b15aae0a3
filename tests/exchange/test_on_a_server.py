"""`import` and `inspect` with a collection in PostgreSQL."""

import json

import pytest
from sqlalchemy import Engine, event

from smartspider.collection.choices import RuleChoices
from smartspider.collection.rules import adopt_rules, chosen_values
from smartspider.exchange.importing import Importer
from tests.support.command import Collection
from tests.support.site import article, paragraphs

RECORDS = [{"url": f"https://news.test/{n}", "text": "\n".join(paragraphs(n)) + " harbour" * 9} for n in range(3)]


@pytest.fixture
def shared(tmp_path, postgres):
    collection = Collection(tmp_path, postgres.new_database())
    collection.add(RECORDS[:1], "--keywords", "harbour")
    return collection


def test_inspect_scores_by_the_topic_on_the_server(shared):
    [report] = shared.run("inspect", "--json", shared.write("page.html", article(1))).json_lines()
    assert report["score"] is not None


def test_an_import_waits_out_a_restart(shared, postgres):
    file = shared.write("more.jsonl", "".join(json.dumps(record) + "\n" for record in RECORDS[1:]))
    restarts = []

    def restart(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO articles") and not restarts:
            restarts.append(statement)
            postgres.stop()
            postgres.start()

    with shared.open() as database:
        rules = database.transact(lambda connection: adopt_rules(connection, chosen_values(RuleChoices())))
        importer = Importer(database, rules, pytest.fail)
        event.listen(Engine, "before_cursor_execute", restart)
        try:
            importer.add_file(file)
        finally:
            event.remove(Engine, "before_cursor_execute", restart)
        outcomes = importer.finish()
    assert restarts and outcomes == {"kept": 2}
    assert set(shared.pages(status="kept")) == {record["url"] for record in RECORDS}


def test_labels_dates_and_links_are_kept_on_the_server(shared):
    record = {"id": 1, "text": "\n".join(paragraphs(8)) + " harbour" * 9, "label": "a\0b", "fetched_at": "2021-03-04"}
    page = "<!-- saved from url=(0019)https://news.test/9 -->" + article(9, ["/10"])
    shared.run("import", shared.write("a.jsonl", json.dumps(record)), shared.write("page.html", page))
    *_, labelled, _, linked = shared.run("export", "--all").json_lines()
    assert (labelled["extra"], labelled["fetched_at"]) == ({"id": 1, "label": "a\0b"}, "2021-03-04T00:00:00+00:00")
    assert (linked["url"], linked["status"]) == ("https://news.test/10", "excluded")
    assert '"label": "a\\u0000b"' in shared.run("why", labelled["url"]).out
