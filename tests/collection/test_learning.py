import io
import random
import sqlite3
import subprocess
import sys
from contextlib import closing, redirect_stderr, redirect_stdout
from types import SimpleNamespace

import pytest

from smartspider.base.article import Article
from smartspider.cli import main
from smartspider.collection.choices import RuleChoices
from smartspider.collection.explaining import learned_terms
from smartspider.collection.judging import Judging
from smartspider.collection.recorder import Recorder
from smartspider.collection.rules import adopt_rules, chosen_values
from smartspider.exchange.fields import visit_from
from smartspider.store import Database, examples, reserve
from smartspider.topics import chosen_topic, load_topic, make_scorer
from smartspider.topics.belief import Example, weigh, words_of
from smartspider.topics.classifier import Classifier
from tests.support.command import Collection, Done
from tests.support.site import Site, article, listing

KEYWORDS = "owl, falcon, nest"
FIELDS = {
    "birds": "talon plumage perch roost fledgling moult hatch clutch preen soar wingspan prey aviary flock quill down",
    "food": "oven flour butter simmer skillet garlic dough yeast braise pepper ladle broth pastry whisk onion sauce",
    "money": "ledger invoice bond audit loan tariff equity broker pension dividend budget debt payroll tax coin fund",
}
EVERYDAY = "morning village people report season corner visitor evening street number garden winter letter friend"


def text(number, field, terms=""):
    """The word order is free, as pages from one sentence pattern would be taken for copies of each other."""
    chance = random.Random(f"{field}{number}")
    own, everyday = FIELDS[field].split(), EVERYDAY.split()
    sentences = [
        " ".join(["The", *chance.sample([*chance.sample(own, 4), chance.choice(everyday), "and", "of", "with"], 8)])
        + "."
        for _ in range(9)
    ]
    return " ".join([f"Here is the {terms}."] * bool(terms) + sentences)


def records(kind, count, start=0):
    """`named` pages use the topic's terms, and `silent` ones are on the same subject without them."""
    field = "birds" if kind in ("named", "silent") else kind
    terms = "owl and the falcon on a nest" * (kind == "named")
    return [
        {"url": f"https://a.test/{kind}/{n}", "title": "", "text": text(f"{kind}{n}", field, terms), "language": "en"}
        for n in range(start, start + count)
    ]


OTHERS = records("food", 25) + records("money", 25)
MIXED = records("silent", 10) + OTHERS + records("named", 20)


def kinds_kept(collection, site=None):
    kinds = [url.split("/")[-2] for url in collection.pages(site, "kept")]
    return {kind: kinds.count(kind) for kind in kinds}


def ask(collection, query):
    with closing(sqlite3.connect(collection.data / "crawl.sqlite")) as database:
        return database.execute(query).fetchone()[0]


class InProcess(Collection):
    """Quicker than a process for each command. Only a crawl needs its own."""

    def run(self, verb, *arguments, expect=0):
        if verb == "crawl":
            return super().run(verb, *arguments, expect=expect)
        out = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
        with redirect_stdout(out), redirect_stderr(io.StringIO()) as err:
            code = main(self.words(verb, *arguments))
        assert code == expect, err.getvalue()
        return Done(code, out.buffer.getvalue().decode(), err.getvalue())


@pytest.fixture
def collection(tmp_path):
    return InProcess(tmp_path)


class Feed:
    """One process's way into a database, a batch at a time."""

    def __init__(self, database, keywords=KEYWORDS):
        self.database = database
        with database.write() as connection:
            self.rules = adopt_rules(connection, chosen_values(RuleChoices(keywords=keywords, duplicates="off")))
        self.judging = Judging(self.rules)

    def add(self, batch):
        visits = [visit_from(record, print) for record in batch]
        for visit in visits:
            self.rules.judge_relevance(visit)
        with self.database.write() as connection:
            return [outcome.status for outcome in self.judging.record(connection, visits, Recorder(None)).outcomes]


@pytest.fixture
def database(tmp_path):
    with Database.open(tmp_path / "data", create=True) as opened:
        yield opened


def test_pages_without_the_terms_are_kept_and_explained(collection):
    assert "30 kept" in collection.add(MIXED, "--keywords", KEYWORDS).err
    assert kinds_kept(collection) == {"named": 20, "silent": 10}
    (facts,) = collection.run("why", "--json", "https://a.test/silent/0").json_lines()
    assert facts["reason"].startswith("learned to be on topic") and facts["terms"] == {}
    assert set(facts["learned_terms"][:5]) <= set(FIELDS["birds"].split())
    page = collection.write("new.html", article(0, text=[text(n, "birds") for n in range(3)]))
    assert collection.run("inspect", "--json", page).json_lines()[0]["on_topic"]
    assert not collection.run("inspect", "--json", "--keywords", "owl", page).json_lines()[0]["on_topic"]


@pytest.mark.parametrize(
    ("flags", "learns"),
    [
        (["--no-learning"], False),
        (["--threshold", 0.3], False),
        (["--threshold", 0.3, "--learning"], True),
        (["--scoring", "weighted", "--threshold", 0.2, "--learning"], False),
    ],
)
def test_when_learning_is_on(collection, flags, learns):
    collection.add(MIXED, "--keywords", KEYWORDS, *flags)
    assert kinds_kept(collection) == {"named": 20} | ({"silent": 10} if learns else {})
    assert bool(ask(collection, "SELECT count(*) FROM reserve")) == learns


def test_a_second_look_after_a_restart_goes_through_duplicates(collection):
    copy = records("silent", 1)[0] | {"url": "https://b.test/silent/copy"}
    collection.add([*records("silent", 10), copy, *OTHERS], "--keywords", KEYWORDS)
    assert kinds_kept(collection) == {}
    collection.add(records("named", 20))
    assert kinds_kept(collection) == {"named": 20, "silent": 10}
    assert len(collection.pages(status="duplicate")) == 1


def test_a_crawl_learns_and_fetches_nothing_twice(collection):
    pages = {r["url"].removeprefix("https://a.test"): article(0, text=[r["text"]]) for r in MIXED}
    with closing(Site({"/": listing(pages), **pages})) as site:
        done = collection.crawl(site, "--keywords", KEYWORDS)
        assert kinds_kept(collection, site) == {"named": 20, "silent": 10}
        assert "30 kept" in done.err and len(site.asked("/silent")) == 10


def test_what_was_learned_needs_no_orderly_end(database):
    Feed(database).add(MIXED)
    assert Feed(database).add(records("silent", 1, 50) + records("food", 1, 50)) == ["kept", "off-topic"]


def test_a_process_with_an_older_topic_teaches_nothing(database):
    old, _ = Feed(database), Feed(database, "oven, flour")
    assert old.add(MIXED).count("kept") == 20
    with database.read() as connection:
        assert examples.count(connection) == (0, 0)


def test_the_state_is_bounded_and_fits_are_few(database, monkeypatch):
    monkeypatch.setattr("smartspider.collection.judging.MOST_EXAMPLES", 60)
    monkeypatch.setattr("smartspider.collection.reserving.MOST_TEXTS", 15)
    feed, fits = Feed(database), []
    fit = feed.judging.fit
    monkeypatch.setattr(feed.judging, "fit", lambda connection: fits.append(1) or fit(connection))
    for start in range(0, 200, 10):
        last = feed.add([r for kind in ("silent", "named", "food", "money") for r in records(kind, 10, start)])
    assert last == ["kept"] * 20 + ["off-topic"] * 20
    with database.read() as connection:
        assert (examples.count(connection)[0], len(reserve.ids(connection))) == (60, 15)
    assert len(fits) < 15


def test_learning_does_not_creep_along_a_chain_of_mixed_pages(database):
    feed = Feed(database)
    feed.add(MIXED)
    for step in range(1, 9):
        mixed = [
            r | {"text": " ".join(text(r["url"], "birds").split(". ")[step:] + r["text"].split(". ")[:step])}
            for r in records("food", 10, 100 * step)
        ]
        feed.add(mixed)
    assert set(feed.add(records("food", 20, 1000))) == {"off-topic"}


@pytest.mark.parametrize("silent", [0, 2, 30])
def test_a_site_wholly_on_topic_loses_nothing(database, silent):
    assert Feed(database).add(records("named", 250) + records("silent", silent))[:250] == ["kept"] * 250


def test_a_few_strangers_are_not_swept_in_with_the_majority(database):
    assert Feed(database).add(records("named", 100) + records("food", 3) + records("money", 3)).count("kept") == 100


def test_a_tiny_collection_is_judged_by_its_terms(database):
    assert Feed(database).add(records("named", 3) + records("silent", 3)) == ["kept"] * 3 + ["off-topic"] * 3


def scattered(count):
    """Pages that are all alike, but for a sentence with the terms in the first `count`."""
    pages = records("food", 80)
    return [page | {"text": "An owl, a falcon, a nest. " + page["text"]} for page in pages[:count]] + pages[count:]


@pytest.mark.parametrize("count", [8, 20])
def test_terms_scattered_over_a_few_of_many_like_pages_teach_nothing(database, count):
    assert Feed(database).add(scattered(count)) == ["kept"] * count + ["off-topic"] * (80 - count)


def test_where_most_like_pages_have_the_terms_learning_only_adds(database):
    """This is what a site that is wholly on topic looks like."""
    statuses = Feed(database).add(scattered(50))
    assert statuses[:50] == ["kept"] * 50 and "kept" in statuses[50:]


def test_a_passing_mention_among_strangers_is_turned_down(database, tmp_path):
    passing = records("food", 1, 500)[0]
    passing["text"] = "An owl. " + passing["text"]
    assert (
        Feed(database).add([passing, *records("named", 40), *records("food", 90), *records("money", 90)])[0] != "kept"
    )
    with Database.open(tmp_path / "alone", create=True) as alone:
        assert Feed(alone).add([passing]) == ["kept"]


@pytest.mark.parametrize(("strength", "words", "kept"), [(1.4, 200, True), (1.05, 200, False), (1.4, 2000, False)])
def test_a_clear_match_in_a_short_page_outweighs_a_mild_doubt(strength, words, kept):
    doubter = SimpleNamespace(belief=lambda *_: 0.37, can_reject=lambda _: True, corrected=lambda *given: given[-1])
    relevance = make_scorer(chosen_topic(None, "pajak")).score(Article("Pajak", "bayar pajak " * (words // 2)))
    assert weigh(relevance, strength, "", doubter, may_reject=True).on_topic == kept


def test_learning_never_overrules_an_excluding_term(database):
    barred = records("silent", 1, 50)[0]
    barred["text"] = "A toy. " + barred["text"]
    assert Feed(database, KEYWORDS + ", -toy").add([barred, *MIXED])[:2] == ["off-topic", "kept"]


def test_examples_with_no_word_in_common():
    classifier = Classifier([Example(n % 2 * 2.0, f"word{n}") for n in range(20)])
    assert classifier.belief("word1", 2.0) > 0.5 > classifier.belief(words_of(Article("", "")), 0.0)


def test_forgetting_reaches_the_sample_and_the_reserve(collection):
    collection.add(MIXED, "--keywords", KEYWORDS)
    collection.run("forget", "https://a.test/food/0")
    collection.add(MIXED)
    assert (ask(collection, "SELECT count(*) FROM examples"), ask(collection, "SELECT count(*) FROM reserve")) == (
        79,
        49,
    )


def test_a_new_topic_loses_nothing_until_asked(collection):
    collection.add(MIXED, "--keywords", KEYWORDS)
    edited = records("named", 1)[0]
    edited["text"] += " Corrected."
    assert "topic apply" in collection.add([edited], "--keywords", "oven, flour, butter, dough").err
    assert ask(collection, "SELECT count(*) FROM examples") == 1
    assert len(collection.run("topic", "apply").out.split()) == 30
    assert kinds_kept(collection) == {"named": 20, "silent": 10, "food": 25}
    collection.run("topic", "apply", "--remove")
    assert kinds_kept(collection) == {"food": 25}


def test_a_page_that_leaves_the_topic_is_not_spared(database):
    feed = Feed(database)
    feed.add(MIXED)
    moved = [records(kind, 1)[0] | {"text": text(kind, "food")} for kind in ("named", "silent")]
    assert feed.add(moved) == ["off-topic"] * 2


def test_grow_writes_a_topic_that_finds_more(collection):
    collection.add(MIXED, "--keywords", KEYWORDS)
    file = collection.folder / "grown.yaml"
    said = collection.run("topic", "grow", file, "--terms", 8).err
    assert [line.split()[0] for line in said.splitlines()] == ["Learned:", "Wrote"]
    learned = [concept for concept in load_topic(file).concepts if concept.learned]
    assert len(learned) == 8 and {concept.name for concept in learned} <= set(FIELDS["birds"].split())
    assert all(concept.parent is not None and 0 < concept.weight < 0.1 for concept in learned)
    assert "--force" in collection.run("topic", "grow", file, expect=1).err
    collection.add(records("silent", 5, 50) + records("food", 5, 50), "--topic", file, "--no-learning")
    assert kinds_kept(collection) == {"named": 20, "silent": 15}


def test_a_learned_term_stands_under_its_closest_concept(database):
    Feed(database, "owl, oven").add(MIXED)
    with database.read() as connection:
        terms = learned_terms(connection, 60)
    assert {term.concept for term in terms if term.term in FIELDS["birds"].split()} == {0}
    assert {term.concept for term in terms if term.term in FIELDS["food"].split()} == {1}


def test_grow_says_what_it_lacks(collection):
    collection.add(records("named", 1))
    assert "no topic" in collection.run("topic", "grow", expect=1).err
    collection.add(records("named", 1), "--keywords", KEYWORDS)
    assert "import more" in collection.run("topic", "grow", expect=1).err


def test_learning_needs_no_scikit_learn():
    code = (
        "import sys, smartspider.collection.judging, smartspider.topics.classifier; sys.exit('sklearn' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_grow_leaves_out_prices_and_everyday_words(database):
    filler = " Now we still find it works well, using Rp84 and LQ45."
    Feed(database).add([*OTHERS, *(page | {"text": page["text"] + filler} for page in records("named", 20))])
    with database.read() as connection:
        words = {word for term in learned_terms(connection, 60) for word in term.term.split()}
    assert "talon" in words and not words & {"now", "still", "find", "well", "using", "rp84", "lq45"}


def dump(collection):
    with closing(sqlite3.connect(collection.data / "crawl.sqlite")) as database:
        return list(database.iterdump())


def test_a_dry_run_says_what_applying_does_and_changes_nothing(collection):
    collection.add(MIXED, "--keywords", KEYWORDS)
    before, command = dump(collection), ("topic", "apply", "--keywords", "oven, flour", "--remove")
    dry = collection.run(*command, "--dry-run")
    assert dump(collection) == before and "needs --force" in dry.err
    real = collection.run(*command, "--force")
    assert 'the topic becomes "oven, flour"; what was learned before is dropped' in real.err
    assert dry.out == real.out and dry.err.splitlines()[1:4] == real.err.splitlines()[:3]


def test_a_misspelt_topic_does_not_empty_the_collection(collection):
    collection.add(MIXED, "--keywords", KEYWORDS)
    before = dump(collection)
    refusal = collection.run("topic", "apply", "--keywords", "olw, flacon", "--remove", expect=1).err
    assert "30 of the 30" in refusal and "--force" in refusal and dump(collection) == before


def test_removing_a_part_needs_no_force(collection):
    collection.add(records("named", 5) + records("food", 5))
    collection.run("topic", "apply", "--keywords", KEYWORDS, "--remove")
    assert kinds_kept(collection) == {"named": 5}


def test_why_says_that_an_earlier_topic_judged(collection):
    def reason(page):
        return collection.run("why", "--json", f"https://a.test/{page}/0").json_lines()[0]["reason"]

    collection.add(MIXED, "--keywords", KEYWORDS)
    assert reason("named").startswith("scored")
    for keywords in ("zebra, lion", "owl, lion"):
        collection.add(records("food", 1, 99), "--keywords", keywords)
    assert reason("named").count("judged before") == reason("money").count("judged before") == 1
    assert "By the present topic" in reason("named") and reason("named").endswith("matched: owl")
    collection.run("topic", "apply")
    assert reason("named").startswith("scored")


def test_the_summary_counts_pages_taken_in_from_an_earlier_run(collection):
    assert "second look" not in collection.add(records("silent", 10) + OTHERS, "--keywords", KEYWORDS).err
    pages = {r["url"].removeprefix("https://a.test"): article(0, text=[r["text"]]) for r in records("named", 20)}
    with closing(Site({"/": listing(pages), **pages})) as site:
        said = collection.crawl(site).err
    assert "also kept 10 pages" in said and "20 kept" in said and "holds 30" in said


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        (["--keywords", "sepak bola liga gol"], "put commas"),
        (["--keywords", KEYWORDS, "--scoring", "weighted"], "more than 30 mentions"),
        (["--keywords", KEYWORDS, "--threshold", 3], "No page can reach"),
        (["--keywords", "owl = 1, nest", "--scoring", "weighted"], None),
        (["--keywords", "bird of prey, owl"], None),
    ],
)
def test_a_topic_that_will_keep_nothing_gets_a_hint(collection, flags, hint):
    first = collection.add(records("named", 1), *flags).err.splitlines()[0]
    assert hint in first if hint else first.startswith("Read 1")
