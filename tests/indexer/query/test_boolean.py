"""AND, OR and NOT, and what a search says of the articles that it left out."""

import random

import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.query.parsing import parse_query, with_words_required
from tests.support.views import write_views

WORDS = ["gaji", "guru", "buruh", "cuti", "upah"]
# An article for each choice of the words. Its number has a bit for each.
TEXTS = [" ".join(["kabar", *(word for bit, word in enumerate(WORDS) if n >> bit & 1)]) for n in range(32)]
ALL = set(range(32))
GAJI, GURU, BURUH, CUTI, UPAH = ({n for n in ALL if word in TEXTS[n]} for word in WORDS)
SITE = {n for n in ALL if n % 3 == 0}
PHRASE = {n for n in ALL if "guru cuti" in TEXTS[n]}
TITLE = {n for n in ALL if n % 5 == 0}
TERMS = dict(zip(WORDS, (GAJI, GURU, BURUH, CUTI, UPAH), strict=True))
TERMS |= {"site:a.test": SITE, '"guru cuti"': PHRASE, "title:libur": TITLE, "-cuti": ALL - CUTI, "xyzzy": set()}


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    articles = [
        {"text": text, "url": f"https://{'a' if n in SITE else 'b'}.test/{n}", "title": "libur" * (n in TITLE)}
        for n, text in enumerate(TEXTS)
    ]
    data = write_views(tmp_path_factory.mktemp("boolean"), articles, synonyms=[["gaji", "upah"]])
    build_model(data)
    return Searcher.open(data)


def found(searcher, query, **options):
    return {int(hit.url.rpartition("/")[2]) for hit in searcher.search(query, limit=99, **options).hits}


def expression(chance, depth):
    """A query, the articles that it means, and whether it is an OR, which needs brackets inside an AND."""
    if not depth:
        return *chance.choice(list(TERMS.items())), False
    operator = chance.choice(["AND", "OR", "NOT", "AND NOT", "OR NOT"])
    (left, one, is_or), (right, other, _) = (expression(chance, chance.randrange(depth)) for _ in range(2))
    if (is_or and "OR" not in operator) or chance.random() < 0.2:
        left = f"({left})"
    other = ALL - other if "NOT" in operator else other
    right = right if right in TERMS else f"({right})"
    return f"{left} {operator} {right}", one | other if "OR" in operator else one & other, "OR" in operator


@pytest.mark.parametrize("ranking", ["best", "bm25", "cosine"])
def test_the_hits_are_those_of_set_algebra(searcher, ranking):
    chance = random.Random(ranking)
    for _ in range(150):
        query, expected, _ = expression(chance, 4)
        assert found(searcher, query, ranking=ranking, thesaurus=True, feedback=True) == expected, query


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gaji OR guru AND cuti", GAJI | GURU & CUTI),
        ("gaji guru OR cuti", GAJI & GURU | CUTI),
        ("gaji untuk guru OR cuti", GAJI & GURU | CUTI),
        ("gaji AND untuk", set()),
        ("gaji (guru OR cuti)", GAJI & (GURU | CUTI)),
        ("site:a.test gaji OR guru -cuti", (GAJI | GURU) & SITE - CUTI),
        ("site:a.test site:b.test gaji OR guru", GAJI | GURU),
        ("gaji -(guru OR cuti)", GAJI - GURU - CUTI),
        ("title:(libur OR gaji)", TITLE),
        ("NOT buruh AND gaji", GAJI - BURUH),
        ("(gaji)AND(guru)", GAJI & GURU),
        ("gaji AND (guru OR cuti", GAJI & (GURU | CUTI)),
        ("gaji) AND guru)) ()", GAJI & GURU),
        ("OR gaji AND AND guru NOT", GAJI & GURU),
        ("gaji AND ? AND guru", GAJI & GURU),
        pytest.param("(" * 4000 + "gaji AND guru" + ")" * 4000, GAJI & GURU, id="deep brackets"),
        pytest.param("gaji AND (guru OR (" * 400, GAJI & GURU, id="deep operators"),
    ],
)
def test_queries_as_people_write_them(searcher, query, expected):
    assert found(searcher, query) == expected


@pytest.mark.parametrize(
    "query",
    [
        "gaji not guru",
        "NOT",
        "AND OR",
        "GAJI NOT GURU",
        "GAJI OR 2024 lang:id",
        '"gaji OR guru"',
        "gaji (guru)?",
        "gaji OR",
    ],
)
def test_elsewhere_they_are_words(query):
    parsed = parse_query(query)
    assert not parsed.is_boolean and parsed.tokens == parse_query(query.lower()).tokens
    assert bool(parsed.notices) == (query == "gaji OR")


def test_numbers_are_not_capitals():
    assert parse_query("2023 OR 2024").is_boolean


def test_they_narrow_similar_articles(searcher):
    hits = searcher.similar("https://b.test/31", query=with_words_required("guru NOT cuti"), limit=99).hits
    assert {int(hit.url.rpartition("/")[2]) for hit in hits} == GURU - CUTI


@pytest.mark.parametrize(
    ("query", "typed", "hidden", "as_text"),
    [
        ("guru -Cuti", "-Cuti", GURU & CUTI, 'guru "-Cuti"'),
        ("-cuti guru -xyzzy -buruh", "-cuti -buruh", GURU & (CUTI | BURUH), '"-cuti" guru -xyzzy "-buruh"'),
        ('guru -"guru cuti" site:b.test', '-"guru cuti"', PHRASE - SITE, 'guru "guru cuti" site:b.test'),
        ("gaji AND guru -cuti", "-cuti", GAJI & GURU & CUTI, 'gaji AND guru "-cuti"'),
        ("-cuti", "-cuti", CUTI, '"-cuti"'),
    ],
)
def test_a_minus_says_what_it_left_out(searcher, query, typed, hidden, as_text):
    expected = f"{typed} left out {len(hidden)} hits. To search for the text itself, write: {as_text}"
    assert searcher.search(query).notices == (expected,)


@pytest.mark.parametrize("query", ["guru -xyzzy", "guru -site:a.test", "guru NOT cuti"])
def test_no_notice_where_no_text_was_hidden(searcher, query):
    assert searcher.search(query).notices == ()


def test_a_not_that_articles_hold_as_text_is_pointed_out(indexed):
    searcher = indexed([{"text": text, "language": "en"} for text in ("A column is NOT NULL.", "A column.")])
    assert searcher.search("column NOT NULL").notices[0].endswith('column "NOT NULL"')
