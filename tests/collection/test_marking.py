import pytest

import smartspider
from smartspider.store import marks
from tests.support.command import on_both_databases
from tests.support.site import Reply, article, listing, paragraphs, redirect

FLOODS = ("--keywords", "flood", "--no-learning")


def text(number, *words):
    return [*paragraphs(number), *(f"The {word} came early, and the {word} was a bad {word}." for word in words)]


def record(path, number, *words):
    return {"url": f"https://a.test/{path}", "title": f"Report {number}", "text": "\n".join(text(number, *words))}


@pytest.fixture
def news(collection):
    return smartspider.Collection(collection.data, collection.database)


def statuses(news):
    return {page["url"].rpartition("/")[2]: page["status"] for page in news.articles(all=True)}


def found(news, query):
    return [hit.url.rpartition("/")[2] for hit in news.search(query, ranking="bm25").hits]


@on_both_databases
def test_a_mark_outlasts_imports_edits_and_new_words_and_can_be_undone(collection, news):
    records = [record("wet", 1, "flood"), record("dry", 2), record("other", 3, "flood", "storm")]
    news.add(records, keywords="flood")
    news.index()
    with collection.open() as database, database.write() as connection:
        connection.exec_driver_sql("UPDATE urls SET first_seen = '2020-01-01T00:00:00+00:00' WHERE status = 'kept'")
    news.mark("a.test/wet", False)
    assert news.mark("https://A.test/dry?utm_source=x#top")[0]["status"] == "kept"
    assert found(news, "marker1") == [] and found(news, "marker2") == ["dry"]
    marked = {"wet": "off-topic", "dry": "kept", "other": "kept"}

    news.add([record("wet", 1, "flood", "storm"), record("dry", 2, "drought")])
    assert statuses(news) == marked
    collection.run("topic", "apply", "--keywords", "storm", "--remove")
    assert statuses(news) == marked and news.why("a.test/wet")["reason"] == "marked irrelevant"
    assert news.status()["marks"] == {"relevant": 1, "irrelevant": 1}
    with collection.open() as database, database.read() as connection:
        assert {(page.title, answer) for page, answer in marks.answers(connection)} == {
            ("Report 1", False),
            ("Report 2", True),
        }

    news.mark(["a.test/wet", "a.test/dry"], None)
    assert statuses(news) == {"wet": "kept", "dry": "off-topic", "other": "kept"} and news.marks() == []
    back = next(page for page in news.articles() if page["url"].endswith("wet"))
    assert back["first_seen"].startswith("2020") and "storm" in back["text"] and back["topics"] == ["storm"]
    assert found(news, "marker1") == ["wet"] and found(news, "marker2") == []


@on_both_databases
def test_copies_share_a_rejection_even_those_that_come_later(news):
    news.add([record("first", 1), record("second", 1), record("third", 1), record("other", 2)])
    news.mark("a.test/second", False)
    news.add([record("later", 1, "rain")])
    assert [path for path, status in statuses(news).items() if status != "off-topic"] == ["other"]
    assert news.why("a.test/later")["reason"] == "a copy of https://a.test/second, which was marked irrelevant"
    assert [page["url"] for page in news.marks()] == ["https://a.test/second"]

    news.add([record("third", 3) | {"title": "Something else"}])
    assert statuses(news)["third"] == "kept"
    news.mark("a.test/first", None)
    assert sorted(statuses(news).values()) == ["duplicate", "duplicate", "kept", "kept", "kept"]


def test_no_copy_takes_the_place_of_a_relevant_page(news):
    news.add([record("first", 1), record("second", 1)])
    news.mark("a.test/second")
    news.add([record("fuller", 1, "rain")])
    assert statuses(news) == {"first": "duplicate", "second": "kept", "fuller": "duplicate"}
    news.mark("a.test/second", None)
    assert statuses(news)["fuller"] == "kept"


def test_undoing_gives_back_an_article_of_an_earlier_topic_and_no_step_loses_its_text(news):
    news.add([record("old", 1, "flood")], keywords="flood", learning=False)
    news.add([record("new", 2, "storm")], keywords="storm")
    news.mark("a.test/old", False)
    assert news.mark("a.test/old", None)[0]["status"] == "kept"
    news.mark("a.test/old", False)
    news.add([record("new", 2, "storm")], keywords="storm, gale")
    assert news.mark("a.test/old", None)[0]["status"] == "off-topic"
    assert news.mark("a.test/old")[0]["status"] == "kept"


@on_both_databases
def test_a_mark_for_one_topic_leaves_the_others(collection, news):
    def topics():
        return {page["url"].rpartition("/")[2]: sorted(page["topics"]) for page in news.articles()}

    records = [record("both", 1, "flood", "storm"), record("wet", 2, "flood"), record("windy", 3, "storm")]
    news.add(records, keywords="flood")
    collection.run("topic", "add", "wind", "--keywords", "storm")
    news.mark("a.test/both", False, "Wind")
    news.mark("a.test/wet", True, "wind")
    news.mark("a.test/windy", False, "wind")
    marked = {"both": ["flood"], "wet": ["flood", "wind"]}
    assert topics() == marked
    news.add([page | {"text": page["text"] + " Updated."} for page in records])
    collection.run("topic", "apply", "--remove")
    collection.run("topic", "add", "wind", "--keywords", "storm, gale", "--replace")
    assert topics() == marked
    news.mark([page["url"] for page in records], None)
    assert topics() == {"both": ["flood", "wind"], "wet": ["flood"], "windy": ["wind"]}

    news.mark("a.test/both", False, "wind")
    collection.run("topic", "remove", "wind")
    assert news.marks() == [] and news.why("a.test/both")["marks"] == []

    collection.run("topic", "add", "wind", "--keywords", "storm")
    assert [(mark["topic"], mark["relevant"]) for mark in news.marks()] == [("wind", False)]
    assert topics()["both"] == ["flood"]
    news.mark("a.test/both", None)
    news.mark("a.test/both", False)
    collection.run("topic", "remove", "flood")
    news.add(records)
    assert topics()["both"] == ["wind"]


def test_a_crawl_fetches_a_missing_text_and_carries_marks_to_new_addresses(collection, news, serve):
    def unless_known(page):
        return lambda request: (
            Reply("", 304) if request.headers["If-None-Match"] else Reply(page, headers={"ETag": "1"})
        )

    def part(number, other):
        pager = f'<div class="pagination"><a href="/split?page={other}">{other}</a></div>'
        return article(0, title="A long report", text=text(10 + number, "flood"), end=pager)

    pages = {f"/{name}": article(0, text=text(n, "flood")) for n, name in enumerate(["moving", "merged", "rival"])}
    pages |= {"/dry": unless_known(article(5)), "/split": part(1, 2), "/split?page=2": part(2, 1)}
    site = serve(pages | {"/": listing(list(pages)[:-1]), "/split?page=1": pages["/split"]})
    collection.crawl(site, *FLOODS)
    assert "next crawl" in collection.run("mark", site.url + "/dry", "--relevant").err
    marked = news.mark([site.url + path for path in ("/moving", "/merged", "/split?page=2")], False)
    assert marked[2]["url"] == site.url + "/split"
    collection.crawl(site)
    assert set(collection.pages(site, "kept")) == {"/dry", "/rival"}

    site.routes |= {"/moving": redirect("/moved", 301), "/merged": redirect("/rival", 301)}
    site.routes |= {"/moved": article(0, text=text(0, "flood", "rain")), "/split?page=2": part(3, 1)}
    collection.crawl(site, "--refresh")
    assert set(collection.pages(site, "kept")) == {"/dry", "/rival"}
    news.mark([site.url + path for path in ("/moving", "/merged", "/split")], None)
    kept = collection.pages(site, "kept")
    assert set(kept) == {"/dry", "/rival", "/moved", "/split"} and "marker13" in kept["/split"]["text"]


def test_forgetting_takes_the_mark_and_its_text(collection, news):
    news.add([record("one", 1)])
    news.index()
    news.mark("a.test/one", False)
    assert len(news.searcher()) == 0
    news.forget("a.test/one")
    assert [collection.rows(f"SELECT * FROM {table}") for table in ("marks", "marked_texts", "fingerprints")] == [
        []
    ] * 3
    with pytest.raises(smartspider.UserError, match="forget --undo"):
        news.mark("a.test/one")


def test_a_mistake_marks_nothing(news):
    news.add([record("one", 1)], keywords="river")
    for mistake, message in [
        ((["a.test/one", "a.test/none"], False), "a.test/none is not in the collection"),
        (("not a url", False), "not a web address"),
        (("a.test/one", False, "sport"), "no topic 'sport'"),
        (("a.test/one", "no"), "True, False, or None"),
    ]:
        with pytest.raises(smartspider.UserError, match=message):
            news.mark(*mistake)
    assert news.marks() == []


def test_review_says_which_topic_to_mark_for_when_there_is_no_main_one(collection, news):
    news.add_topic("wind", keywords="storm")
    news.add_topic("wet", keywords="flood")
    news.add([record("both", 1, "flood", "storm")])
    unnamed, named = collection.run("review", "--json"), collection.run("review", "--topic", "wet")
    assert f"--topic {unnamed.json_lines()[0]['topic']}." in unnamed.err
    assert "(kept)  for wet" in named.out and "first of" not in named.err
    assert "mark URL --topic wet --relevant" in named.err
