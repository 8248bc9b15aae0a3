"""What is offered for a query that is still being typed."""

import pytest

from indexer import Searcher
from indexer.build import build_model
from tests.support.views import write_views

ARTICLES = [
    {"title": "Banjir bandang di Garut", "text": "Banjir bandang merusak bangunan yang lama."},
    {"title": "Bantuan datang", "text": "Bantuan bagi korban banjir.", "url": "https://other.test/1"},
    {"title": "Bantuan datang", "text": "Bantuan bank untuk korban banjir."},
    {"title": "Bank sentral menahan bunga", "text": "Bank memberi bantuan di café.", "place": "Surabaya"},
    {"title": "Lowongan bankir", "text": "Dicari bankir.", "expires": "2001-01-01T00:00:00+00:00"},
]


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    data = write_views(tmp_path_factory.mktemp("suggesting"), ARTICLES)
    build_model(data)
    return Searcher.open(data)


def offered(searcher, prefix, kind, **options):
    return [one.text for one in searcher.suggest(prefix, **options) if one.kind == kind]


@pytest.mark.parametrize(
    ("prefix", "words", "titles"),
    [
        ("bant", ["bantuan"], ["Bantuan datang"]),
        ("sura", ["surabaya"], []),
        ("surabaya ban", ["surabaya bank", "surabaya bantuan"], []),
        ("CAF", ["CAFE"], []),
        ("Banjir ban", ["Banjir bandang", "Banjir bantuan", "Banjir bangunan", "Banjir bank"], [ARTICLES[0]["title"]]),
        ("garut banjir ", [], ["Banjir bandang di Garut"]),
        ('"bank sen', ['"bank sentral'], ["Bank sentral menahan bunga"]),
        ("title:gar", ["title:garut"], ["Banjir bandang di Garut"]),
        ("site:other.test ban", ["site:other.test banjir", "site:other.test bantuan"], ["Bantuan datang"]),
        ("banjir -gar", ["banjir -garut"], []),
        ("garut OR sen", ["garut OR sentral"], []),
        ("unheard bant", ["unheard bantuan"], []),
        ("bank", [], ["Bank sentral menahan bunga"]),  # Only an expired article has bankir.
    ],
)
def test_the_last_word_is_completed_and_titles_hold_every_word(searcher, prefix, words, titles):
    assert offered(searcher, prefix, "word") == words
    assert offered(searcher, prefix, "title") == titles


@pytest.mark.parametrize(
    "prefix",
    [
        "",
        " ",
        '-"',
        "yan",
        "lowo",
        "site:ban",
        "place:sur",
        "site: ban",
        'topic:"korban ban',
        "bank OR",
        "x " * 100 + "ban",
    ],
)
def test_nothing_is_offered(searcher, prefix):
    assert searcher.suggest(prefix) == []


def test_words_and_titles_share_the_limit(searcher):
    assert [one.text for one in searcher.suggest("ban", limit=3)] == ["banjir", "bantuan", "Bantuan datang"]
    assert searcher.suggest("datan", filters="site:other.test")[-1].url == "https://other.test/1"
    assert searcher.suggest("ban", limit=0) == []


def test_a_removed_article_offers_nothing(indexed):
    assert indexed([]).suggest("bank sent") == []
    assert offered(indexed(ARTICLES), "sent", "title") == ["Bank sentral menahan bunga"]
    assert indexed(ARTICLES[:3]).suggest("sent") == []
