import pytest

from smartspider.topics import Concept, Label, Topic
from smartspider.topics.link_priority import Clues, LinkRater

TERMS = ["heron", "bird of prey", "memancing", "IT"]
TOPIC = Topic(
    "birds", None, (*(Concept((Label(term),)) for term in TERMS), Concept((Label("Heron Tower"),), excludes=True))
)


@pytest.fixture
def rater():
    return LinkRater({"": TOPIC})


def linked(rater, path="/1", anchor="more", parents=(0.5,)):
    clues = rater.first_clues("http://site.test" + path)
    for relevance in parents:
        rater.add_link(clues, anchor, relevance)
    return clues


def priority(rater, *arguments, **options):
    return rater.priority(linked(rater, *arguments, **options))


def test_every_parent_counts(rater):
    families = [(0, 0), (1, 0, 0), (1,), (1, 1), (1, 1, 1)]
    priorities = [priority(rater, parents=parents) for parents in families]
    assert priorities == sorted(set(priorities)) and priorities[0] > 0


@pytest.mark.parametrize(
    ("path", "anchor", "sign"),
    [
        ("/1", "Grey herons", 1),
        ("/1", "Birds of prey", 1),
        ("/1", "Cara dipancing", 1),
        ("/2024/birds-of-prey.html", "more", 1),
        ("/?q=grey+heron", "more", 1),
        ("/Grey%20Heron", "more", 1),
        ("/GreyHeron", "more", 1),
        ("/1", "A bird", 0),
        ("/do-it", "more", 0),
        ("/%ff%00", "", 0),
        ("/heron", "Heron Tower", -1),
    ],
)
def test_terms_in_anchors_and_addresses(rater, path, anchor, sign):
    found, plain = priority(rater, path, anchor), priority(rater)
    assert (found > plain) - (found < plain) == sign and found > 0


def test_words_and_folders_are_learned(rater):
    for number in range(10):
        for folder, word, outcome in (("a", "wetland", 1.0), ("b", "mortgage", 0.0)):
            clues = linked(rater, f"/{folder}/{number}", word)
            clues.outcome = outcome
            rater.learn(clues, [f"{word}ish"])
    assert priority(rater, anchor="wetlands") > priority(rater) > priority(rater, anchor="mortgage")
    assert priority(rater, anchor="wetlandish") > priority(rater) > priority(rater, anchor="mortgageish")
    assert priority(rater, "/a/99") > priority(rater) > priority(rater, "/b/99")


def test_the_words_of_pages_that_were_read_rate_links(rater):
    for _ in range(10):
        rater.learn_text("egrets marsh", 1.0)
        rater.learn_text("mortgage marsh", 0.0)
    assert priority(rater, anchor="Egret") > priority(rater, anchor="marsh") > priority(rater, anchor="mortgages")


def test_a_link_gains_from_the_success_of_its_siblings(rater):
    def child_of(source):
        clues = rater.first_clues("http://site.test/1")
        rater.add_link(clues, "more", 0.5, source)
        return clues

    for source, outcome in [(1, 1.0), (2, 0.0)] * 5:
        clues = child_of(source)
        clues.outcome = outcome
        rater.learn(clues, [])
    assert rater.priority(child_of(1)) > rater.priority(child_of(3)) > rater.priority(child_of(2))


def test_promise_fades_through_pages_that_are_off_topic_or_have_no_text(rater):
    clues = linked(rater, parents=(1, 1))
    assert 0 < rater.handed_on(clues, 0.0, []) < rater.handed_on(clues, None, []) < clues.promise
    assert rater.handed_on(clues, None, ["heron"] * 5) > rater.handed_on(clues, None, ["mortgage"] * 5)


def test_clues_stay_small_and_hold_no_text(rater):
    clues = linked(rater)
    for number in range(1000):
        rater.add_link(clues, f"headline{number}", 1 / 3, number)
    saved = clues.to_json()
    assert len(saved) < 300 and "headline" not in saved and Clues.from_json(saved) == clues
