"""The user's own stems and stop words."""

import joblib
import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.build.overrides import Overrides
from indexer.errors import IndexerError
from indexer.model.options import RANKINGS, IndexOptions

FILE = """
stop: baca  # on every page
[id]
keep: Bekasi
unstop: kerja
[en]
stem: mice, meeses => mouse
"""
TEXTS = [("Banjir di Bekasi.", "id"), ("Baca: mobil bekas.", "id"), ("Jam kerja.", "id"), ("Three mice.", "en")]


def found(searcher, query, **options):
    return [int(hit.url.rpartition("/")[2]) for hit in searcher.search(query, feedback=False, **options).hits]


def test_every_ranking_and_the_vectorizer_agree_after_the_file_is_gone(indexed, data, tmp_path):
    file = tmp_path / "words.txt"
    file.write_text(FILE, "utf-16")
    indexed([{"text": text, "language": language} for text, language in TEXTS], overrides=str(file))
    file.unlink()
    build_model(data)
    searcher = Searcher.open(data)
    expected = {"bekasi": [0], "bekas": [1], "kerja": [2], "mouse": [3], "meeses": [3], "baca banjir": [0]}
    for options in (*({"ranking": ranking} for ranking in RANKINGS), {"ranking": "cosine", "sklearn": True}):
        assert {query: found(searcher, query, **options) for query in expected} == expected
    analyse = joblib.load(data / "model" / "vectorizer.joblib").build_analyzer()
    assert analyse("baca kerja di Bekasi mice") == ["kerja", "bekasi", "mice"]
    assert analyse(("mice", "en")) == analyse(("mouse", "en"))

    build_model(data, IndexOptions(overrides=""))
    assert sorted(found(Searcher.open(data), "bekas")) == [0, 1]


def test_chains_and_circles_end_in_one_stem():
    stems = Overrides.read(b"keep: news\nstem: x => y\nstem: y => news\nstem: p => q\nstem: q => p", "file").stems()
    assert stems["en"] == {"news": "news", "x": "news", "y": "news", "p": "p", "q": "p"}


@pytest.mark.parametrize("line", ["bekasi", "stem: mice", "stem: a => b, c", "stop: a => b", "keep: new york", "[fr]"])
def test_a_bad_line_is_named(line):
    with pytest.raises(IndexerError, match="file, line 2"):
        Overrides.read(f"# mine\n{line}".encode(), "file")
