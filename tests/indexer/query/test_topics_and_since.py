import csv
import io
import sqlite3
from contextlib import closing

import pytest

import search_cli
from indexer import Searcher
from indexer.build import build_model
from tests.support.meaning import articles, index_with_meaning
from tests.support.views import write_views

TAGS = [["Banjir"], ["Banjir", "Sepak bola"], ["Sepak bola"], []]


def execute(data, script):
    with closing(sqlite3.connect(data / "crawl.sqlite")) as connection:
        connection.executescript(script)
    build_model(data, finish=False)
    return Searcher.open(data)


@pytest.fixture
def searcher(data):
    write_views(data, [{"text": f"hujan kata{n}", "title": "=1+1", "published": f"202{4 - n}-01-01"} for n in range(4)])
    tags = ", ".join(f"({3 * n + 2}, '{name}')" for n, names in enumerate(TAGS) for name in names)
    return execute(
        data,
        f"""ALTER TABLE index_articles ADD first_seen; ALTER TABLE index_articles ADD first_url;
        UPDATE index_articles SET first_seen = '2025-01-0' || (id / 3 + 1) || 'T00:00:00+00:00';
        CREATE TABLE index_topics (article_id, topic); INSERT INTO index_topics VALUES {tags}""",
    )


def numbers(hits):
    return "".join(hit.url[-1] for hit in hits)


def test_the_topic_operator(searcher):
    cases = {
        "hujan topic:banjir": "01",
        'TOPIC:"sepak  BOLA"': "12",
        "hujan -topic:banjir": "23",
        'topic:banjir topic:"sepak bola"': "1",
        'topic:banjir OR topic:"sepak bola"': "012",
        'hujan AND NOT topic:(banjir OR "sepak bola")': "3",
    }
    results = {query: searcher.search(query, sort="date") for query in cases}
    assert {query: numbers(result.hits) for query, result in results.items()} == cases
    assert not any(result.notices for result in results.values())
    result = searcher.search("hujan", sort="date", counts=True)
    assert [hit.topics for hit in result.hits] == TAGS and result.counts["topic"] == {"Banjir": 2, "Sepak bola": 2}
    unknown = searcher.search("hujan topic:bola")
    assert not unknown.hits and "Banjir, Sepak bola" in unknown.notices[0]


def test_a_build_follows_the_tags(searcher, data):
    later = execute(data, "UPDATE index_topics SET topic = 'Air' WHERE topic = 'Banjir'")
    assert numbers(later.search("topic:air").hits) == "01"
    assert later.search("topic:banjir").notices[0].endswith("known: Air, Sepak bola.")
    build_model(data)  # which merges the segments
    hit = Searcher.open(data).search("", since="2025-01-03").hits[1]
    assert (hit.topics, hit.first_seen) == (["Sepak bola"], "2025-01-03T00:00:00+00:00")


def test_since_and_the_order_of_first_sight(searcher):
    since = "2025-01-03T07:00+07:00"
    assert numbers(searcher.search("hujan", sort="seen").hits) == "3210"
    assert numbers(searcher.search("", since=since).hits) == numbers(searcher.every_hit("", since=since)) == "32"
    assert numbers(searcher.search("kata0 OR kata2", since=since).hits) == "2"
    assert numbers(searcher.similar("https://news.test/0", since=since, sort="seen").hits) == "32"


def test_what_is_new_quotes_no_empty_query(searcher, data, capsys):
    search_cli.main(["--data", str(data), "--since", "2025-01-03"])
    assert capsys.readouterr().out.endswith("\n2 of 2 hits\n")


def test_hits_as_csv(searcher, data, capsys):
    assert search_cli.main(["--data", str(data), "--since", "2025-01-02", "--format", "csv", "--offset", "2"]) == 0
    [row] = csv.DictReader(io.StringIO(capsys.readouterr().out.removeprefix("\ufeff"), newline=""))
    cells = [row[name] for name in ("rank", "title", "topics", "published_day", "first_seen")]
    assert cells == ["3", "'=1+1", "Banjir, Sepak bola", "2023-01-01", "2025-01-02 00:00:00"]
    search_cli.main(["--data", str(data), "hujan", "--format", "csv", "--limit", "1"])
    assert "--limit 4 gives all" in capsys.readouterr().err


def test_gaining_them_keeps_the_vectors(data, tiny_encoder):
    index_with_meaning(data, tiny_encoder, articles(others=3))
    before = {path.name for path in (data / "model").glob("meaning*")}
    execute(
        data,
        """ALTER TABLE index_articles ADD first_seen DEFAULT '2025-01-01'; ALTER TABLE index_articles ADD first_url;
        CREATE TABLE index_topics AS SELECT id AS article_id, 'All' AS topic FROM index_articles""",
    )
    said = []
    build_model(data, report=said.append)
    assert Searcher.open(data).search("topic:all", since="2025-01-01").hits
    assert before and before == {path.name for path in (data / "model").glob("meaning*")}
    assert not [line for line in said if "Encod" in line]
