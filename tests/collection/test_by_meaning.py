import shutil
import threading

import pytest

from smartspider import Collection as Api
from smartspider import UserError
from smartspider.base.article import Article
from smartspider.cli.entry import command_parser
from smartspider.collection.by_meaning import worded_languages
from smartspider.collection.choices import RuleChoices
from smartspider.collection.rules import build_rules, chosen_values
from smartspider.crawl.options import CrawlOptions
from smartspider.topics import Concept, Label, Topic, chosen_topic, meaning
from smartspider.web.crawl_form import crawl_arguments
from smartspider.web.languages import words_in
from tests.support.command import Collection
from tests.support.site import article

KEYWORDS = "banjir, hujan deras, sungai meluap, pengungsi, rumah terendam"
FLOOD = "Heavy rain flooded homes when the river overflowed, and evacuees left submerged houses as the flood rose."
MATCH = "The goalkeeper and the coach said that the players were happy with the goals in this football match."
RECORDS = [
    {"url": "https://a.test/flood", "title": "", "text": FLOOD, "language": "en"},
    {"url": "https://a.test/match", "title": "", "text": MATCH, "language": "en"},
]


def rules_for(encoder, keywords=KEYWORDS):
    return build_rules(chosen_values(RuleChoices(keywords=keywords, meaning_model=str(encoder))))


def kept(collection):
    return [record["url"].rpartition("/")[2] for record in collection.articles()]


def tagged(*rows):
    return Topic("tagged", None, tuple(Concept(tuple(Label(*label) for label in row)) for row in rows))


@pytest.mark.parametrize(
    ("topic", "languages"),
    [
        (chosen_topic(None, KEYWORDS), {"id"}),
        (chosen_topic(None, "gempa, tsunami"), {"id"}),
        (chosen_topic(None, "bee, honey, hive, -lomba mengeja yang sulit"), {"en"}),
        (chosen_topic(None, "MotoGP, Marquez, Rossi"), set()),
        (chosen_topic(None, "heavy rain | hujan deras, flooding | kebanjiran, evacuation | pengungsian"), {"en", "id"}),
        (chosen_topic("health", None), {"en", "id"}),
        (tagged([("bee", "en"), ("abeille", "fr")], [("hive", "en")], [("honey", "en")]), {"en"}),
        (tagged([("bee", "en"), ("abeille", "fr")], [("hive", "en"), ("ruche", "fr")]), {"en", "fr"}),
    ],
)
def test_the_languages_that_a_topic_has_words_in(topic, languages):
    assert worded_languages(topic) == languages


@pytest.mark.parametrize(
    ("keywords", "text", "language", "on_topic", "said"),
    [
        (KEYWORDS, FLOOD, "en", True, "close in meaning"),
        (KEYWORDS, FLOOD, None, True, "close in meaning"),
        ("flood, heavy rain, evacuation", "Banjir dan hujan deras, banjir lagi.", "id", True, "close in meaning"),
        (KEYWORDS, MATCH, "en", False, "too far in meaning"),
        (KEYWORDS, "", "en", False, "too far in meaning"),
        (f"{KEYWORDS}, -longsor", FLOOD, "en", True, "close in meaning"),
        (f"{KEYWORDS}, -longsor", FLOOD + " landslide" * 12, "en", False, "what the topic excludes"),
    ],
)
def test_meaning_judges_other_languages(tiny_encoder, keywords, text, language, on_topic, said):
    relevance = rules_for(tiny_encoder, keywords).relevance(Article("", text, language))
    assert (relevance.on_topic, said in relevance.reason) == (on_topic, True), relevance.reason


@pytest.mark.parametrize(
    ("text", "language", "on_topic"),
    [(FLOOD, "id", False), (f"banjir, pengungsi. {MATCH}", "en", True), (f"casino, casino. {FLOOD}", "en", False)],
)
def test_nothing_is_encoded_where_the_words_can_judge(tiny_encoder, monkeypatch, text, language, on_topic):
    monkeypatch.setattr(meaning, "page_vector", None)
    relevance = rules_for(tiny_encoder, f"{KEYWORDS}, -casino").relevance(Article("", text, language))
    assert (relevance.on_topic, relevance.meaning) == (on_topic, None)


def test_the_choice_is_remembered_explained_and_undone(tmp_path, tiny_encoder):
    news = Api(tmp_path, "")
    news.add(RECORDS, keywords=KEYWORDS)
    assert kept(news) == []
    news.add(RECORDS[1:], meaning_model=tiny_encoder)
    assert kept(news) == ["flood"]  # from the reserve
    assert "close in meaning to the topic" in news.why(RECORDS[0]["url"])["reason"]
    # A bare --meaning keeps the collection's encoder: the default one could not be downloaded here.
    assert news.apply_topic(RuleChoices(meaning=True), False, False, False)[1] == []
    applied, changes, _ = news.apply_topic(RuleChoices(meaning=False), False, False, False)
    assert (applied.misfits, changes[0]) == ([RECORDS[0]["url"]], "meaning becomes off")


def test_a_missing_model_or_extra_changes_nothing(tmp_path, tiny_encoder, monkeypatch):
    news, folder = Api(tmp_path / "data", ""), tmp_path / "model"
    with pytest.raises(UserError, match="does not exist"):
        news.add(RECORDS, keywords=KEYWORDS, meaning_model=folder)
    with pytest.raises(UserError, match="leave out --no-meaning"):
        news.add(RECORDS, meaning=False, meaning_model=tiny_encoder)
    assert not news.exists()

    shutil.copytree(tiny_encoder, folder)
    news.add(RECORDS[1:], keywords=KEYWORDS, meaning_model=folder)
    monkeypatch.setattr("indexer.meaning.encoder._opened", {})  # as in a later command
    monkeypatch.setattr("indexer.meaning.extra.has_extra", lambda: False)
    with pytest.raises(UserError, match="needs an extra"):
        news.add(RECORDS, keywords="gempa, longsor")
    assert news.status()["topic"].startswith("banjir")
    assert "too far in meaning" in news.why(RECORDS[1]["url"])["reason"]
    assert news.add(RECORDS, meaning=False).counts == {"off-topic": 2}


def test_run_the_spider_and_the_console_take_the_switch():
    arguments = command_parser("run").parse_args(["a.test", "--no-meaning", "--meaning-model", "model"])
    assert RuleChoices.from_arguments(arguments) == RuleChoices(meaning=False, meaning_model="model")
    assert CrawlOptions.from_spider_arguments({"seed": "a.test", "meaning": "1"}).rules.meaning is True
    assert CrawlOptions.from_spider_arguments({"seed": "a.test", "meaning": "0"}).rules.meaning is False
    assert crawl_arguments({"seeds": "a.test", "meaning": "on"}, words_in("en")) == ["--meaning", "--", "a.test"]


def refuse_to_encode_on_the_event_loop():
    def page_vector(*arguments, real=meaning.page_vector):
        assert threading.current_thread() is not threading.main_thread()
        return real(*arguments)

    meaning.page_vector = page_vector


def test_best_first_follows_a_page_kept_by_meaning(tmp_path, serve, tiny_encoder):
    def page(number, text, links=()):
        return article(number, links, text=[f"{text} This was part {number}{n} of it." for n in range(4)])

    behind_match, behind_flood = [f"/m{n}" for n in range(12)], [f"/x{n}" for n in range(12)]
    routes = {"/a": page(1, MATCH, behind_match), "/b": page(2, FLOOD, behind_flood)}
    routes |= {path: page(n, MATCH) for n, path in enumerate(behind_match, 10)}
    routes |= {path: page(n, FLOOD) for n, path in enumerate(behind_flood, 30)}
    site, collection = serve(routes), Collection(tmp_path)
    flags = ["--keywords", KEYWORDS, "--meaning-model", tiny_encoder, "--duplicates", "off", "--order", "best-first"]
    seeds = [site.url + "/a", site.url + "/b", "--delay", 0, "--no-sitemaps", "--max-pages", 2]
    prepare = (refuse_to_encode_on_the_event_loop,)
    collection.run("crawl", *seeds, *flags, prepare=prepare)
    assert list(collection.pages(site, "kept")) == ["/b"]
    collection.run("crawl", *seeds[:-1], 6, "--order", "best-first")
    assert len(collection.pages(site, "kept")) == 7
