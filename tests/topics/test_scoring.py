import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.analysis import stem
from smartspider.base.article import Article
from smartspider.base.errors import UsageError
from smartspider.topics import SCORING_METHODS, Concept, Label, Topic, load_topic, make_scorer
from smartspider.topics.matching import Stems


def flat(*terms, language="en"):
    return Topic("t", language, tuple(Concept(tuple(map(Label, term.split("|")))) for term in terms))


def score(topic, text, method="balanced", title="", language=None):
    return make_scorer(topic, method).score(Article(title, text, language))


def test_the_weighted_worked_example(tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text("concepts:\n web design:\n  design: [color]\n  website:\n  web:\n   websites: [index, page]\n")
    counts = {
        "web design": 15,
        "web": 13,
        "design": 15,
        "website": 14,
        "color": 2,
        "websites": 14,
        "index": 1,
        "page": 27,
    }
    text = " ".join(f"See the {term} here." for term, count in counts.items() for _ in range(count))
    relevance = score(load_topic(path), text, "weighted")
    assert (relevance.score, relevance.on_topic) == (38.7, True)
    assert list(relevance.terms)[:3] == ["page", "websites", "design"]
    assert relevance.terms["web design"] == pytest.approx(1.5)


def test_weights_by_level_unless_given(tmp_path):
    path = tmp_path / "t.yaml"
    path.write_text("concepts: {a: {b: {c: {d: [e, f, g, b]}}}}\nweights: {f: 2, g: 0}\nsynonyms: {c: [see]}")
    found = score(load_topic(path), "A b see d e f g", "weighted").terms
    assert found == {"a": 0.1, "b": 0.2, "see": 0.4, "d": 0.8, "e": 0.8, "f": 2, "g": 0}


def test_weighted_takes_whole_words_and_the_longest_term_first():
    topic = flat("web search", "search engine design", "web", "engine")
    assert score(topic, "Web search engine design; cobweb, webs", "weighted").terms.keys() == {
        "search engine design",
        "web",
    }


def test_weighted_needs_more_than_three():
    assert score(flat("web"), "web " * 30, "weighted").reason.startswith("scored 3.00, and more than that is needed")
    assert not score(flat("web"), "web " * 30, "weighted").on_topic
    assert score(flat("web"), "web " * 30, "weighted", title="Web").on_topic


def test_the_balanced_formula():
    text = "owl " * 4 + "word " * 194 + "owls nest"
    relevance = score(flat("owl", "nest", "egg", "wing"), text, title="Eggs and an owl")
    evidence = {"owl": 1000 * 5 / 300 + 3 * 3 + 5, "egg": 5, "nest": 1000 / 300}
    assert relevance.terms == pytest.approx({term: x / (x + 15) for term, x in evidence.items()})
    assert list(relevance.terms) == list(evidence)
    assert relevance.score == pytest.approx(sum(relevance.terms.values()))


def test_the_balanced_threshold_follows_the_number_of_distinct_terms():
    sizes = {21: 0.75, 84: 0.75 * 4 ** (1 / 12), 10_000: 1.0}
    assert {n: make_scorer(flat(*(f"t{k}" for k in range(n)))).threshold for n in sizes} == pytest.approx(sizes)
    assert make_scorer(flat("owl|hoot", "Owls"), "balanced").threshold == pytest.approx(0.75 / math.sqrt(21))


@pytest.mark.parametrize(
    ("term", "text", "language", "found"),
    [
        ("search engine", "Search engines differ", "en", True),
        ("search engine", "a search-engine test", "en", True),
        ("search engine", "a wrapped search\nengine", "en", True),
        ("search engine", "after the search. Engines differ", "en", False),
        ("search engine", "search, engine, car", "en", False),
        ("search engine", "Search\n\nEngines differ", "en", False),
        ("St Louis", "in St. Louis", "en", True),
        ("Washington, D.C.", "in Washington, D.C. today", "en", True),
        ("pertandingan", "mereka bertanding", "id", True),
        ("pertandingan", "mereka bertanding", "en", False),
        ("pilih", "memilih", "id", True),
        ("tata letak", "tata letaknya", "id", True),
        ("café", "CAFES", "en", True),
        ("C++", "C and C#", "en", False),
        ("5G", "jaringan 5g", "id", True),
        ("IT", "It is what it is", "en", False),
        ("IT", "jobs in IT", "en", True),
        ("IT support", "our IT supports them", "en", True),
        ("Vogel", "ein Vogel", "de", True),
        ("設計", "網頁設計入門", "zh", True),
    ],
)
def test_what_counts_as_a_mention(term, text, language, found):
    assert list(score(flat(term), text, language=language).terms) == ([term] if found else [])


def test_a_page_of_unknown_language_is_read_in_the_topics():
    assert score(flat("pertandingan", language="id"), "bertanding").terms


def test_synonyms_count_as_one_concept_and_once():
    topic = flat("browser|web browser|peramban")
    assert score(topic, "web browser a peramban").score == score(topic, "browser a a browser").score
    assert list(score(topic, "peramban peramban browser").terms) == ["peramban"]


@pytest.mark.parametrize("root", ["pilih", "sapu", "tulis", "kirim", "ajar", "cat", "gol", "main", "es", "anak"])
def test_skipping_the_stemmer_loses_no_form(root):
    prefixes = [
        "",
        "me",
        "mem",
        "men",
        "meng",
        "menge",
        "meny",
        "pem",
        "pen",
        "peny",
        "pel",
        "ber",
        "di",
        "ke",
        "memper",
    ]
    forms = [p + body + s for p in prefixes for body in (root, root[1:]) for s in ("", "an", "kan", "i", "nya", "2")]
    stems = Stems([root], "id")
    assert [form for form in forms if stems[form] == root] == [form for form in forms if stem(form, "id") == root]


def test_reasons():
    scorer = make_scorer(flat("liga", "gol", language="id"), "balanced", 1.5)
    assert scorer.score(Article("Liga", "gol")).reason == "scored 0.71, below the 1.50 needed; matched: gol, liga"
    assert scorer.score(Article("", "")).reason == "none of the topic's terms appears"
    near = make_scorer(flat("liga"), "balanced", 0.251).score(Article("Liga", ""))
    assert near.reason.startswith("scored 0.250, below the 0.251 needed")
    assert score(flat(*"abcdefg"), "a b c d e f g").reason.endswith("needed; matched: a, b, c, d, e and 2 more")


@pytest.mark.parametrize(("method", "threshold"), [("best", None), ("balanced", -1), ("weighted", math.nan)])
def test_options_that_make_no_sense(method, threshold):
    with pytest.raises(UsageError):
        make_scorer(flat("web"), method, threshold)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(
    st.lists(st.sampled_from(["web", "web design", "Designs", ". ", "\n"]) | st.text(max_size=5)).map(" ".join),
    st.sampled_from(SCORING_METHODS),
    st.sampled_from([None, "en", "id", "ja"]),
)
def test_terms_add_up_to_the_score(text, method, language):
    relevance = score(flat("web", "web design", "design"), text, method, language=language)
    assert sum(relevance.terms.values()) == pytest.approx(relevance.score)
    assert list(relevance.terms.values()) == sorted(relevance.terms.values(), reverse=True)


@pytest.mark.parametrize("size", [0, 20, 500, 10_000])
def test_a_topic_of_any_size_needs_no_threshold(size):
    topic = flat("owl", "nest", "egg", *(f"t{n}" for n in range(size)))
    about = "The owl sat on an egg in its nest. " * 6 + "word " * 250
    by_chance = "word " * 1500 + " ".join(f"t{n}" for n in range(min(size, 15)))
    assert score(topic, about, title="Owls").on_topic
    assert not score(topic, by_chance).on_topic


def excluding(wanted, unwanted):
    return Topic("t", "en", (*flat(*wanted).concepts, Concept((Label(unwanted),), excludes=True)))


@pytest.mark.parametrize("method", SCORING_METHODS)
def test_excluding_terms(method):
    topic, text = excluding(["jaguar", "jungle"], "car"), "A jaguar in the jungle. " * 40
    assert score(topic, text, method).on_topic
    barred = score(topic, "A car, a fast car. " + text, method)
    assert not barred.on_topic and barred.terms["car"] < 0 and barred.reason.endswith("against it: car")
    assert score(topic, text * 5 + "We went home by car.", method).on_topic


@pytest.mark.parametrize("method", SCORING_METHODS)
def test_the_longer_of_a_wanted_and_an_excluding_term_counts(method):
    assert list(score(excluding(["bird"], "bird flu"), "bird flu", method).terms) == ["bird flu"]
    assert list(score(excluding(["java script"], "java"), "java script", method).terms) == ["java script"]


@pytest.mark.parametrize("scale", [0.01, 100])
def test_balanced_takes_weights_on_any_scale(scale):
    weights = {"owl": 16, "egg": 4, "nest": 1}
    topic = Topic("t", "en", tuple(Concept((Label(term),), weight=w * scale) for term, w in weights.items()))
    assert score(topic, "", title="owl egg nest").terms == pytest.approx({"owl": 0.5, "egg": 0.25, "nest": 0.125})


def test_labels_of_another_language_are_no_false_friends():
    topic = Topic("t", None, (Concept((Label("paint", "en"), Label("cat", "id"))),))
    assert not score(topic, "a cat", language="en").terms
    assert score(topic, "mengecat", language="id").terms and score(topic, "paint", language="id").terms
