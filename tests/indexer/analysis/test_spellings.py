"""A thing written two ways is one thing in a search, and a model of the first analysis answers by that one."""

import pickle

import pytest

from indexer import Searcher
from indexer.analysis import tokenize
from indexer.build import batches, build, build_model, lexicon
from indexer.text_analyzer import TextAnalyzer
from tests.support.views import write_views

# Each row is one thing, in words that stand between "soal" and "itu".
SPELLINGS = [
    ["U.K", "UK"],
    ["Ph.D", "PhD"],
    ["S.Kom", "SKom"],
    ["J. K. Rowling", "J.K. Rowling", "JK Rowling"],
    ["1.500.000", "1,500,000", "1500000"],
    ["Rp50.000", "Rp 50.000", "Rp. 50.000,00", "Rp50000"],
    ["CO₂", "CO2"],
    ["10³"],
    ["103"],
    ["3.14"],
    ["314"],
    ["meninggal"],
    ["tinggal"],
]
FILLER = "Oleh A. B. Kusuma, S.H. untuk 2³ orang seharga Rp1.000 saja. " * 40


def collection(folder):
    return write_views(folder, [{"text": f"{FILLER}soal {form} itu"} for forms in SPELLINGS for form in forms])


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    build_model(data := collection(tmp_path_factory.mktemp("spellings")))
    return Searcher.open(data)


def written(result):
    return sorted(hit.snippet.rpartition("soal ")[2].removesuffix(" itu") for hit in result.hits)


@pytest.mark.parametrize("forms", SPELLINGS, ids=str)
def test_each_spelling_finds_them_all_and_nothing_else(searcher, forms):
    for form in forms:
        for query in (f'"soal {form} itu"', " ".join(f"+{word}" for word in tokenize(form)), f'"{form.lower()}."'):
            assert written(searcher.search(query)) == sorted(forms), query


def test_a_snippet_marks_the_spelling_of_the_page(searcher):
    hits = searcher.search("1500000", ranking="bm25").hits
    assert {hit.snippet[slice(*span)] for hit in hits for span in hit.highlights} == {
        "1.500.000",
        "1,500,000",
        "1500000",
    }


def test_a_model_of_the_first_analysis_answers_by_it_until_the_next_build(tmp_path, monkeypatch):
    data = collection(tmp_path)
    with monkeypatch.context() as earlier:
        earlier.setattr(build, "ANALYSIS_VERSION", 1)
        earlier.setattr(lexicon, "ANALYSIS_VERSION", 1)
        earlier.setattr(batches, "written_tokens", lambda text: tokenize(text, 1))
        earlier.setattr(batches, "respelled", list)
        build_model(data)
    for form in ("U.K", "1.500.000"):
        assert written(Searcher.open(data).search(f'"soal {form}"')) == [form]
    build_model(data)
    assert written(Searcher.open(data).search('"soal U.K"')) == ["U.K", "UK"]


def test_an_analyzer_that_was_saved_without_a_version_gives_what_it_gave():
    analyzer = TextAnalyzer({"id": frozenset()}, {})
    assert pickle.loads(pickle.dumps(analyzer))("meninggal Rp50.000") == ["meninggal", "rp", "50000"]
    del analyzer.version
    assert pickle.loads(pickle.dumps(analyzer))("meninggal Rp50.000") == ["tinggal", "rp50.000"]
