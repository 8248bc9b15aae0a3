import pytest

from smartspider import Collection, UserError
from smartspider.store import Database, articles, frontier, marks, reserve
from smartspider.store.marks import Mark
from smartspider.topics.answers import Believed, Correction
from smartspider.topics.asking import most_telling
from smartspider.topics.belief import EXCLUDED, Answer, Example
from smartspider.topics.classifier import Classifier
from smartspider.topics.sample import Sample
from tests.collection.test_learning import KEYWORDS, OTHERS, Feed, records, text


@pytest.fixture
def database(tmp_path):
    with Database.open(tmp_path, create=True) as opened:
        yield opened


def dishes(count, start=0):
    """Pages about food that use the topic's terms."""
    return [
        page | {"url": page["url"].replace("food", "dish"), "text": text(page["url"], "food", "owl, falcon and nest")}
        for page in records("food", count, start)
    ]


def answer(database, pages, relevant):
    """Stores marks alone, so that whatever follows was learned."""
    with database.write() as connection:
        ids = [*reserve.ids(connection), *(url_id for url_id, _ in articles.with_status(connection, "kept"))]
        for url_id, row in frontier.rows(connection, ids).items():
            if row.url in {page["url"] for page in pages}:
                marks.save(connection, Mark(url_id, marks.MAIN, relevant, "2026-01-01T00:00:00+00:00"))
                held = articles.load(connection, url_id) or reserve.article(connection, url_id)
                marks.keep_text(connection, url_id, held)


def test_a_running_crawl_learns_from_a_few_noes_and_takes_nothing_back(database):
    feed = Feed(database)
    assert set(feed.add(records("named", 6) + dishes(6))) == {"kept"}
    answer(database, dishes(3), relevant=False)
    assert feed.add(dishes(1, 10) + records("named", 1, 10)) == ["off-topic", "kept"]
    assert feed.add(dishes(1, 5)) == ["kept"]

    with database.write() as connection:
        marks.remove_topic(connection, marks.MAIN)
    assert feed.add(dishes(1, 11)) == ["kept"]


def test_a_few_yeses_keep_their_like_for_good(database):
    feed = Feed(database)
    feed.add(OTHERS + records("named", 20))
    answer(database, records("money", 4), relevant=True)
    assert feed.add(records("money", 1, 50) + records("food", 1, 50)) == ["kept", "off-topic"]

    with database.write() as connection:
        marks.remove_topic(connection, marks.MAIN)
    assert Feed(database).add(records("money", 2, 50)) == ["kept", "off-topic"]


def test_only_many_answers_tip_an_even_chance_towards_keeping():
    sample = Sample(pages := [f"subject{n % 2} theme{n % 2}" for n in range(4)])
    one, other = (Believed(sample.read(words), 0.5) for words in pages[:2])
    few, many = (Correction([one] * n, [True, False] * (n // 2), [other]).belief(other.page, 0.5) for n in (2, 100))
    assert 0.5 <= few < 0.505 and 0.55 < many < 0.6


@pytest.mark.parametrize("size", [0, 12, 400])
def test_answers_count_whatever_the_size_of_the_sample(size):
    pages = [f"subject{n % 4} theme{n % 4} matter{n % 4} w{n % 7} v{n % 11}" for n in range(size + 12)]
    examples = [Example(1.5 * (n % 4 < 2), page) for n, page in enumerate(pages)]
    classifier = Classifier(examples[12:])
    classifier.teach([Answer(examples[n], n % 4 == 2) for n in range(12) if n % 4 in (1, 2)])
    beliefs = [classifier.final_belief(f"subject{n} theme{n} matter{n}", 1.5 * (n < 2)) for n in range(4)]
    assert [belief >= 0.5 for belief in beliefs] == [True, False, True, False]
    assert classifier.final_belief(pages[2], EXCLUDED) == 0


def test_the_most_doubtful_pages_are_asked_about_unless_they_are_alike():
    pages = ["tax loan bond", "owl nest egg", "owl nest egg chick", "oven flour dough"]
    assert most_telling(pages, [0.99, 0.5, 0.51, 0.3], 2) == [1, 3]
    assert most_telling(pages, [0.99, 0.5, 0.51, 0.3], 9) == [1, 3, 0, 2]


@pytest.mark.parametrize("options", [{}, {"keywords": KEYWORDS}, {"keywords": KEYWORDS, "learning": False}])
def test_review_offers_each_unmarked_text_before_anything_was_learned(tmp_path, options):
    collection, named = Collection(tmp_path), records("named", 3)
    collection.add([*named, named[0] | {"url": "https://b.test/copy"}, *records("food", 1)], **options)
    with Database.open(tmp_path) as database:
        answer(database, named[2:], relevant=True)
    asked = {page["url"]: page for page in collection.review()}
    food = [] if "learning" in options else ["https://a.test/food/0"]  # whose text only learning holds
    assert sorted(asked) == [*food, "https://a.test/named/0", "https://a.test/named/1"]
    assert asked[named[0]["url"]]["opening"].startswith("Here is the owl")
    assert len(collection.review(1)) == 1
    with pytest.raises(UserError, match="no topic 'bees'"):
        collection.review(topic="bees")
    with pytest.raises(UserError, match="from 1 to 200"):
        collection.review(0)
