import json
import time
from datetime import UTC, datetime

import pytest

from indexer import Searcher
from indexer.errors import IndexerError
from indexer.model.options import RANKINGS
from tests.support.views import write_views


def found(searcher, query, **options):
    return [int(hit.url.rpartition("/")[2]) for hit in searcher.search(query, **options).hits]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.highlights]


@pytest.mark.parametrize("ranking", RANKINGS)
def test_a_mixed_collection_needs_no_language_flag(indexed, ranking):
    searcher = indexed(
        [
            "Teknisi memasang antena Debian.",
            {"text": "Engineers installed Debian.", "language": "en-GB"},
            {"text": "Die Häuser mit Debian.", "language": "de"},
            {"text": "", "title": "Debian headlines", "language": None},
        ]
    )
    for query, expected in {"pemasangan": [0], "installing": [1], "hauser": [2], "debian": [0, 1, 2, 3]}.items():
        assert sorted(found(searcher, query, ranking=ranking)) == expected


def test_stop_words_count_only_when_they_are_the_whole_query(indexed):
    searcher = indexed([{"text": text, "language": "en"} for text in ["The Who played.", "The zoo opened."]])
    assert found(searcher, "the zoo") == [1]
    assert found(searcher, "the who") == [0, 1]


def test_a_stop_word_of_one_language_is_a_word_in_another(indexed):
    searcher = indexed(["Presiden AS tiba.", "Presiden tiba.", {"text": "As good as new.", "language": "en"}])
    assert found(searcher, "presiden AS") == [0, 1]


@pytest.mark.parametrize("options", [{}, {"ranking": "cosine"}, {"sklearn": True}])
def test_expired_articles_are_left_out_at_query_time(indexed, monkeypatch, options):
    dates = ["2030-05-01", "2030-05-01T12:00:00+07:00", "2030-05-01T08:00:00", None, "soon", "1960-01-01"]
    searcher = indexed([{"text": "lowongan guru", "expires": date} for date in dates])
    for day, hour, expected in [(1, 4, [0, 1, 2, 3, 4]), (1, 6, [0, 2, 3, 4]), (1, 23, [0, 3, 4]), (2, 0, [3, 4])]:
        monkeypatch.setattr(time, "time", datetime(2030, 5, day, hour, tzinfo=UTC).timestamp)
        assert found(searcher, "guru", **options) == expected
        assert searcher.search("guru", limit=1, **options).total == len(expected)


@pytest.mark.parametrize("filler", ["Harga beras turun. ", "Café’s “ﬁne” 3.11 ½\n\n", "日本語です。", "a-b-c-"])
@pytest.mark.parametrize("repeats", [15, 500])
def test_the_snippet_is_the_passage_with_most_of_the_query(indexed, filler, repeats):
    text = f"Antena, antena, antena. {filler * repeats} Teknisi Memasang anténa baru. {filler * repeats}"
    (hit,) = indexed([{"title": "Kabar antena", "text": text}]).search("pemasangan antena").hits
    assert marked(hit) == ["Memasang", "anténa"]
    assert hit.snippet.startswith("… ") and hit.snippet.endswith(" …")
    assert len(hit.snippet) < 250 and "\n" not in hit.snippet


def test_a_match_in_the_title_alone_shows_the_opening(indexed):
    (hit,) = indexed([{"title": "Antena", "text": "“Harga beras turun.”"}]).search("antena").hits
    assert (hit.snippet, hit.highlights) == ("“Harga beras turun.”", [])


@pytest.mark.parametrize("options", [{}, {"ranking": "cosine"}, {"sklearn": True}])
@pytest.mark.parametrize("articles", [[], [""], ["yang dan"], ["gaji guru"]])
def test_no_query_is_an_error(indexed, articles, options):
    searcher = indexed(articles)
    for query in ["", "-", '"(((', "%s {0} \\", "日本語", "\ud800\x00", "x" * 9000, "qzxwvkj"]:
        result = searcher.search(query, **options)
        assert (result.total, result.hits) == (0, [])


@pytest.mark.parametrize("options", [{"ranking": "fast"}, {"limit": -1}, {"ranking": "bm25", "sklearn": True}])
def test_wrong_arguments_are_refused(indexed, options):
    with pytest.raises(ValueError, match=r"ranking|limit"):
        indexed(["gaji"]).search("gaji", **options)


def test_a_named_database_is_used_in_place_of_the_environments(indexed, data, monkeypatch):
    indexed(["gaji guru"])
    write_views(data, ["harga beras"])
    monkeypatch.setenv("SMARTSPIDER_DATABASE", "not an address")
    assert Searcher.open(data, database="").is_stale() and not Searcher.open(data).is_stale()

    manifest = data / "model" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"analysis_version": 0}))
    with pytest.raises(IndexerError, match="address is not understood"):
        Searcher.open(data)
    assert Searcher.open(data, database="").search("beras").total == 1
