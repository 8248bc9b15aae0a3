"""A collection that the release wrote opens whole, answers as it did, and can be added to."""

import json
import shutil
import sqlite3
import warnings
from contextlib import closing

import joblib
import pytest
from sklearn.exceptions import InconsistentVersionWarning

from indexer import Searcher
from tests.released.stored import ANSWERS, RECORDS, SITE, assert_holds, by_path

VIEWS = {
    "index_state": ("schema_version, collection, changes", 1),
    "index_articles": (
        "id, url, site, title, text, language, published, expires, author, organisation, place, fetched_at, change",
        4,
    ),
    "index_copies": ("article_id, url", 1),
}


def assert_searches_as_released(path):
    searcher = Searcher.open(path)
    for query, answer in ANSWERS["search"].items():
        found = json.loads(json.dumps(searcher.search(query, ranking="cosine").as_dict()))
        assert_holds(
            found | {"notices": found["notices"][: len(answer["notices"])]}, answer, query
        )  # there may be more
    assert searcher.article(SITE + "/reprint").text == RECORDS["/honey"]["text"]
    assert searcher.search("harvest of honey").hits[0].url == SITE + "/honey"


def test_every_record_and_figure_is_there(stored):
    assert_holds(by_path(stored.pages().values()), RECORDS)
    assert_holds(json.loads(stored.run("status", "--json").out), ANSWERS["status"])


def test_a_page_that_failed_gets_another_try_and_the_last_news_is_known(stored, ask):
    assert any(site["last_new"] for site in json.loads(ask("status", "--json"))["sites"])
    assert stored.rows("SELECT url FROM urls WHERE retry_at IS NOT NULL") == [(SITE + "/broken",)]


def test_every_address_is_explained_as_before(stored, ask):
    for url, answer in ANSWERS["why"].items():
        assert_holds(json.loads(ask("why", url, "--json")), answer, url)


def test_the_stored_topic_and_its_file_are_understood_as_before(stored, ask):
    assert_holds(json.loads(ask("topic", "show", "--json")), ANSWERS["topic"])
    assert_holds(json.loads(ask("topic", "show", "bees.txt", "--json")), ANSWERS["topic"])


def test_the_views_keep_their_columns(stored, ask):
    ask("status")
    with closing(sqlite3.connect(stored.data / "crawl.sqlite")) as connection:

        def rows(view, columns):
            return connection.execute(f"SELECT {columns} FROM {view}").fetchall()

        for view, (columns, count) in VIEWS.items():
            assert len(rows(view, columns)) == count, view
        ids = dict(rows("index_articles", "url, id"))
        assert (ids[SITE + "/honey"], ids[SITE + "/winter"], "more") in rows(
            "index_links", "source_id, target_id, anchor"
        )
        assert rows("index_synonyms", "group_id, term") == []


def test_the_model_answers_as_before(stored):
    assert_searches_as_released(stored.data)


def test_the_model_folder_alone_answers_as_before(stored):
    shutil.move(stored.data / "model", stored.folder / "elsewhere")
    shutil.rmtree(stored.data)
    assert_searches_as_released(stored.folder / "elsewhere")


def test_the_saved_vectorizer_loads_and_transforms(stored):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", InconsistentVersionWarning)
        vectorizer = joblib.load(stored.data / "model" / "vectorizer.joblib")
    rows = vectorizer.transform(["The hives were swarming", ("pemeliharaan lebah", "id")])
    assert [sorted(terms) for terms in vectorizer.inverse_transform(rows)] == [["hive", "swarm"], ["lebah", "pelihara"]]


def test_a_new_build_answers_as_before(stored):
    stored.run("index", "--full")
    assert_searches_as_released(stored.data)


def test_articles_can_be_added_and_stored_addresses_are_recognised(stored):
    text = "A bee that finds clover dances on the comb of the hive, and soon the honey tastes of it. " * 4
    again = {"url": SITE + "/madu?utm_source=letter", "title": "Madu", "text": RECORDS["/madu"]["text"]}
    stored.add([{"url": "https://new.test/clover", "title": "Clover honey", "text": text}, again])
    stored.run("index")
    assert len(stored.pages()) == len(RECORDS) + 1
    searcher = Searcher.open(stored.data)
    assert len(searcher) == 5
    assert searcher.search("clover").hits[0].url == "https://new.test/clover"
    assert searcher.search("lebah").hits[0].url.startswith(SITE + "/madu")


@pytest.mark.parametrize("folder", ["data", "simhash"])
def test_a_near_copy_of_a_stored_article_is_a_duplicate(stored, folder):
    stored.data = stored.folder / folder
    original = RECORDS["/honey"]
    text = original["text"].replace("a warm knife", "a knife")
    stored.add([{"url": "https://copy.test/honey", "title": original["title"], "text": text}])
    copy = stored.pages()["https://copy.test/honey"]
    assert (copy["status"], copy["duplicate_of"]) == ("duplicate", original["url"])


def test_its_articles_gain_the_tag_of_its_topic(stored):
    (topic,) = json.loads(stored.run("status", "--json").out)["topics"]
    assert topic["main"] and topic["articles"] == 4
    assert [page["topics"] for page in stored.pages(None, "kept").values()] == [[topic["name"]]] * 4


def test_its_articles_gain_their_number_of_words(stored):
    [status] = stored.run("status", "--json").json_lines()
    assert status["words"] == sum(len(page["text"].split()) for page in stored.run("export").json_lines()) > 0
