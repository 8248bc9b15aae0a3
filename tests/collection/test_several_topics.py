import json

import pytest

from smartspider import Collection, UserError
from smartspider.base.article import Article
from smartspider.collection.followed import conclude
from smartspider.exchange.fields import target_of
from smartspider.store import Database, examples, tags
from smartspider.topics import Relevance, chosen_topic, make_scorer, scoring
from smartspider.topics.naming import checked_name, name_from
from smartspider.visits.visit import Opinion, Visit
from tests.collection.test_learning import KEYWORDS, MIXED, Feed, records, text
from tests.support.command import on_both_databases
from tests.support.site import article, listing

FOOD, MONEY = "oven, flour, butter, garlic, dough", "ledger, invoice, audit, loan, tariff"


def tagged(news):
    """The kinds of page that each topic has, with their numbers."""
    found = {}
    for record in news.articles():
        for name in record["topics"] or [None]:
            kinds = found.setdefault(name, {})
            kind = record["url"].split("/")[-2]
            kinds[kind] = kinds.get(kind, 0) + 1
    return found


@pytest.fixture
def news(collection):
    return Collection(collection.data, collection.database)


def test_the_nearest_topic_is_that_of_the_terms_whatever_has_been_learned():
    def opinion(name, score, belief):
        return Opinion(name, Relevance(score, False, {}, name), score, False, belief, name)

    opinions = {"law": opinion("law", 0.0, 0.4), "sport": opinion("sport", 0.7, 0.1)}
    conclude(visit := Visit(target_of("https://a.test/"), opinions=opinions))
    assert (visit.score, visit.relevance) == (0.7, 0.4) and "The nearest is sport" in visit.reason


@on_both_databases
def test_a_new_topic_takes_in_the_reserve_and_the_others_keep_what_they_learned(news):
    news.add(MIXED, keywords=KEYWORDS, duplicates="off")
    birds = {"named": 20, "silent": 10}
    assert tagged(news) == {"owl": birds}
    assert news.add_topic("Food", keywords=FOOD) == ("food", 25, 25, 0, False)
    news.add(records("silent", 1, 50) + records("money", 1, 50) + records("food", 1, 50))
    assert tagged(news) == {"owl": birds | {"silent": 11}, "food": {"food": 26}}
    assert [(one["name"], one["main"], one["articles"]) for one in news.topics()] == [("owl", 1, 31), ("food", 0, 26)]
    why = news.why("https://a.test/food/50")
    assert [(one["topic"], one["tagged"]) for one in why["verdicts"]] == [("food", True), ("owl", False)]
    assert why["reason"].startswith("food: scored")
    assert news.why("https://a.test/money/50")["reason"].startswith("fits none of the 2 topics")

    news.index()
    assert news.search("topic:food").total == 26
    assert news.remove_topic("food") == ("food", 26, 26, ["owl"])
    assert tagged(news) == {"owl": birds | {"silent": 11}, None: {"food": 26}}
    news.index()
    assert news.search("topic:food").total == 0


def test_each_topic_learns_for_itself_and_a_page_may_fit_two(news):
    news.add_topic("birds", keywords=KEYWORDS)
    news.add_topic("money", keywords=MONEY.split(", "))
    both = {"url": "https://a.test/both/1", "title": "Owl, falcon, nest", "text": text(1, "money", MONEY)}
    news.add([*MIXED, both], duplicates="off")
    assert tagged(news) == {"birds": {"named": 20, "silent": 10, "both": 1}, "money": {"money": 25, "both": 1}}


def test_removing_the_last_topic_keeps_every_text(collection, news):
    news.add(MIXED, keywords=KEYWORDS, duplicates="off")
    assert "every article is kept" in collection.run("topic remove", "owl").err
    assert tagged(news) == {None: {"named": 20, "silent": 10}}
    assert news.add_topic("food", keywords=FOOD).taken_in == 25


def test_the_main_topic_is_renamed_with_its_words_and_leaves_the_others_alone(collection, news):
    news.add(records("named", 3) + records("food", 3) + records("money", 3), duplicates="off")
    news.add_topic("ledger", keywords=FOOD)
    news.add([], keywords=KEYWORDS)
    assert tagged(news) == {"ledger": {"food": 3}, "owl": {"named": 3}, None: {"money": 3}}
    news.add([], keywords=MONEY)
    assert tagged(news) == {"ledger": {"food": 3}, "ledger-2": {"money": 3}, None: {"named": 3}}
    assert "topics: ledger-2 3, ledger 3" in collection.run("status").out
    assert json.loads(collection.run("topic show", "ledger", "--json").out)["concepts"][0]["term"] == "oven"
    assert len(collection.run("topic apply", "--topic", "none").out.split()) == 6
    assert tagged(news) == {"ledger": {"food": 3}, None: {"named": 3, "money": 3}}


def test_a_name_that_is_taken_changes_only_when_asked(news):
    news.add(records("food", 2) + records("money", 3), duplicates="off")
    assert news.add_topic("x", keywords=FOOD).articles == news.add_topic("X", keywords=FOOD).articles == 2
    with pytest.raises(UserError, match="--replace"):
        news.add_topic("x", keywords=MONEY)
    news.add_topic("x", keywords=MONEY, replace=True)
    assert tagged(news) == {"x": {"money": 3}, None: {"food": 2}}
    with pytest.raises(UserError, match="choose from x"):
        news.remove_topic("y")


@pytest.mark.parametrize("name", ["", "two words", "-x", "a:b", 'a"', "../x", "x" * 41, "a\0", "\ud800"])
def test_an_odd_name_is_refused_and_starts_no_collection(news, name):
    with pytest.raises(UserError, match="cannot name a topic"):
        news.add_topic(name, keywords=FOOD)
    assert not news.exists() and checked_name(name_from(name))


def test_a_writer_at_work_catches_up_with_the_topics(tmp_path):
    news = Collection(tmp_path, "")
    with Database.open(tmp_path, create=True) as database:
        feed = Feed(database)
        assert feed.add(records("food", 1)) == ["off-topic"]
        news.add_topic("food", keywords=FOOD)
        assert feed.add(records("food", 1, 1) + records("named", 1)) == ["kept", "kept"]
        news.remove_topic("owl")
        assert feed.add(records("named", 1, 1)) == ["off-topic"]
        with database.read() as connection:
            assert tags.counts(connection) == {"food": 2}
            assert [page.strengths.keys() for page in examples.load(connection)] == [{"food"}] * 4


def test_a_writer_at_work_gives_no_tag_of_a_main_topic_that_was_replaced(tmp_path):
    with Database.open(tmp_path, create=True) as database:
        feed = Feed(database)
        Feed(database, FOOD)
        assert feed.add(records("named", 1)) == ["kept"]
        with database.read() as connection:
            assert tags.counts(connection) == {}


def test_a_mark_outlasts_new_words_and_goes_with_its_topic(news):
    news.add(records("food", 2) + records("money", 1), duplicates="off")
    news.add_topic("x", keywords=FOOD)
    news.mark("https://a.test/food/0", topic="x")
    news.add_topic("x", keywords=MONEY, replace=True)
    assert tagged(news) == {"x": {"food": 1, "money": 1}, None: {"food": 1}}
    news.remove_topic("x")
    assert (news.marks(), tagged(news)) == ([], {None: {"food": 2, "money": 1}})


def test_pages_that_were_turned_down_are_fetched_again_for_a_new_topic(collection, serve, news):
    pages = {
        f"/{kind}/1": article(1, text=[text(1, kind, terms)]) for kind, terms in [("food", FOOD), ("money", MONEY)]
    }
    site = serve(pages | {"/": listing(pages)})
    collection.crawl(site, "--keywords", FOOD, "--no-learning")
    assert "next crawl" in collection.run("topic add", "money", "--keywords", MONEY).err
    collection.crawl(site)
    assert tagged(news) == {"oven": {"food": 1}, "money": {"money": 1}}
    assert site.asked().count("/food/1") == 1


@pytest.mark.parametrize("method", scoring.SCORING_METHODS)
def test_a_page_is_read_once_and_scored_as_each_topic_would_alone(monkeypatch, method):
    topics = [chosen_topic(None, words) for words in ("pilih, partai", "tulis, -partai", "ikan")]
    page = Article("Pemilihan", "Warga memilih partai, dan menulis namanya.", "id")
    alone, read, split = [make_scorer(topic, method).score(page) for topic in topics], [], scoring.words_and_breaks
    monkeypatch.setattr(scoring, "words_and_breaks", lambda text: read.append(text) or split(text))
    assert [scorer.score(page) for scorer in scoring.make_scorers(topics, method, None)] == alone
    assert sorted(read) == [page.title, page.text]
