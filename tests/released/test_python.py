"""The released imports, and Searcher's calls."""

import json

import pytest

from indexer import Searcher
from indexer.errors import IndexerError
from indexer.text_analyzer import TextAnalyzer
from smartspider.topics import load_topic
from smartspider.topics.writing import to_yaml
from tests.released.stored import ANSWERS, SITE, assert_holds, assert_keys

RESULT = "query total terms hits offset did_you_mean notices counts"
HIT = "url title snippet highlights score site published also_at language parts"
ARTICLE = "url title text site language published expires author organisation place also_at"


def assert_attributes(value, names):
    assert_keys(dir(value), names)


def test_search_takes_every_keyword_and_gives_every_field(stored):
    result = Searcher.open(path=str(stored.data)).search(
        query="honey",
        ranking="bm25",
        limit=1,
        offset=1,
        sort="score",
        thesaurus=False,
        feedback=False,
        pagerank=False,
        feedback_documents=2,
        feedback_terms=30,
        operators=False,
        sklearn=False,
        snippets=False,
        explain=True,
        counts=True,
    )
    assert (result.total, len(result.hits), result.offset) == (3, 1, 1)
    assert_attributes(result, RESULT)
    assert_attributes(result.hits[0], HIT)
    assert_attributes(result.terms[0], "term weight source")
    assert_keys(result.as_dict(), RESULT)
    assert_keys(result.counts, "site language month")


def test_the_other_calls_of_a_searcher(stored):
    searcher = Searcher.open(stored.data)
    similar = searcher.similar(url=SITE + "/honey", query="lang:en", limit=5, offset=0, sort="date", counts=True)
    assert {hit.url for hit in similar.hits} == {SITE + "/swarm", SITE + "/winter"}
    assert_attributes(searcher.article(url=SITE + "/honey"), ARTICLE)
    assert searcher.article(SITE + "/train") is None
    assert searcher.search("honey", sklearn=True).hits[0].url == ANSWERS["search"]["honey"]["hits"][0]["url"]
    assert (len(searcher), searcher.is_current(), searcher.is_stale()) == (4, True, False)


def test_a_missing_model_raises_indexer_error(tmp_path):
    with pytest.raises(IndexerError):
        Searcher.open(tmp_path)


def test_new_vectorizers_name_the_released_analyzer():
    assert (TextAnalyzer.__module__, TextAnalyzer.__name__) == ("indexer.text_analyzer", "TextAnalyzer")


def test_a_topic_is_loaded_and_written_as_yaml(stored, ask):
    stored.write("bees.yaml", to_yaml(load_topic("bees.txt")))
    concepts = json.loads(ask("topic", "show", "bees.yaml", "--json"))["concepts"]
    assert_holds(concepts, ANSWERS["topic"]["concepts"])
