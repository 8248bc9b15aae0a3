"""A guessed spelling is suggested, and invents no hits."""

import pytest

from indexer import Searcher
from indexer.build import build_model
from tests.support.views import write_views


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    texts = [f"Kebakaran gudang, banjir dan bangsa {n}." for n in range(60)]
    texts += ["kebkaran"] * 3 + ["kebakarn"] * 4 + ["bnajir", "banjur", "wangsa", "gudeng", "Bangs, bangs, bangs"]
    texts += ["corong komisi suap"] * 3 + ["komisi suap"] * 5 + ["liga u 0 19 pemain"] * 3 + ["u 0 19"] * 3
    texts += ["gudang corong" + " lama" * 200]
    data = write_views(tmp_path_factory.mktemp("spelling"), texts)
    build_model(data)
    return Searcher.open(data)


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("kebkaran", "kebakaran"),
        ("bnajir gudang", "banjir gudang"),
        ("banjur", "banjir"),
        ("KEBKARAN AND BANJIR", "KEBAKARAN AND BANJIR"),
        ("kebakarn", None),  # too many articles have it
        ("wangsa", None),  # another first letter
        ("gudeng", None),  # a short word, and a key far from the right one
        ("bangs", None),  # its article repeats it
    ],
)
def test_a_rare_word_is_taken_for_a_slip_only_with_good_odds(searcher, query, meant):
    assert searcher.search(query).did_you_mean == meant


@pytest.mark.parametrize("ranking", ["best", "bm25", "cosine"])
def test_unknown_words_find_nothing_and_say_so(searcher, ranking):
    result = searcher.search("vaksin corona", ranking=ranking, thesaurus=True, feedback=True)
    assert (result.total, result.did_you_mean) == (0, "vaksin corong")
    assert result.notices == ("No article has these words: vaksin, corona.",)


def test_a_misspelt_word_may_lead_but_then_nothing_is_learned(searcher):
    result = searcher.search("gudang corona")
    assert "corong" in result.hits[0].snippet and result.total == 64
    assert all(term.source != "feedback" for term in result.terms)


def test_a_long_guess_needs_only_some_real_match(searcher):
    assert "kebakaran" in {term.term for term in searcher.search("liga kebakarran").terms}
    assert searcher.search("xyzzy kebakarran").total == 0


def test_feedback_learns_only_words_and_only_from_real_matches(searcher):
    result = searcher.search("liga corona")
    assert {term.term for term in result.terms if term.source == "feedback"} == {"liga", "pemain"}
    assert result.total == 3  # No article has corong with liga.


def test_a_stop_word_of_one_language_is_not_corrected(tmp_path):
    texts = {"en": "Tables with a fixed width.", "id": "Meja yang lebar dari uang kas."}
    build_model(write_views(tmp_path, [{"text": text, "language": language} for language, text in texts.items()]))
    meant = [
        Searcher.open(tmp_path).search(query).did_you_mean for query in ("tables with", "meja yang", "tabels with")
    ]
    assert meant == [None, None, "tables with"]
