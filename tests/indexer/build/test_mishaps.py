"""Odd articles, damage, a restored database and a disk without room."""

import shutil
import sys

import joblib
import pytest

from indexer import Searcher
from indexer.build import batches, build_model, segments
from indexer.errors import IndexerError
from indexer.model.options import IndexOptions
from tests.support.site import paragraphs
from tests.support.views import write_views


def garble_the_middle(path):
    """Only a sum of the whole file finds this."""
    assert path.stat().st_size > 3 * 4096
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"\xff" * 64)


def totals(data, word):
    searcher = Searcher.open(data)
    methods = [{"ranking": "best"}, {"ranking": "bm25"}, {"ranking": "cosine"}, {"sklearn": True}]
    return {searcher.search(word, **method).total for method in methods}


@pytest.mark.parametrize("empty", ["", "?! ...", "yang dan"])
def test_articles_without_terms_alone_in_a_segment_or_merged(data, monkeypatch, empty):
    articles = [{"text": text, "change": 1} for text in (empty, empty, "gaji guru", empty, empty, empty)]
    monkeypatch.setattr(segments, "SMALL_COLLECTION", -1)
    for count in range(1, len(articles) + 1):
        assert build_model(write_views(data, articles[:count]), finish=count % 2).documents == count
        assert totals(data, "gaji") == {int(count > 2)}


def test_an_article_larger_than_a_segment(data, monkeypatch):
    monkeypatch.setattr(segments, "MOST_TOKENS", 1000)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1000)
    huge = "gaji " * 70_000 + " ".join(f"k{number}" for number in range(70_000)) + " harga beras"
    build_model(write_views(data, [{"text": text, "language": None} for text in ("gaji guru", huge, "upah")]))
    searcher = Searcher.open(data)
    assert searcher.article("https://news.test/1").text == huge and totals(data, "gaji") == {2}
    assert searcher.search('"k69999 harga beras"').total == searcher.search('"k9998 k9999"').total == 1


@pytest.mark.parametrize("kind", ["segment", "links", "thesaurus"])
def test_an_update_in_passing_hands_on_no_damage(data, kind):
    articles = [{"text": f"gaji guru kata{number}", "change": 1} for number in range(900)]
    others = {
        "links": [(0, number, f"tautan{number}") for number in range(900)],
        "synonyms": [[f"kata{number}", f"padanan{number}"] for number in range(900)],
    }
    build_model(write_views(data, articles, **others))
    garble_the_middle(damaged := next(data.glob(f"model/{kind}-*")))
    build_model(write_views(data, [*articles, "harga beras"], **others), finish=False)
    assert not damaged.exists()
    assert [Searcher.open(data).search(word).hits[0].url[-3:] for word in ("tautan450", "padanan451")] == ["450", "451"]


def test_a_damaged_copy_of_a_lost_file_is_not_used(data, tmp_path):
    (tmp_path / "own").write_text("".join(f"kata{number}, padanan{number}\n" for number in range(900)))
    build_model(write_views(data, ["kata1"]), IndexOptions(synonyms=(str(tmp_path / "own"),)))
    (tmp_path / "own").unlink()
    garble_the_middle(next(data.glob("model/choices-*")))
    with pytest.raises(IndexerError, match="the model's copy are gone"):
        build_model(data)


@pytest.mark.parametrize("changes_since", [0, 1, 2])
def test_a_restored_database_is_followed_though_it_counts_its_changes_anew(data, tmp_path, changes_since):
    first = {"text": "gaji guru", "change": 1}
    backup = shutil.copy(write_views(data, [first]) / "crawl.sqlite", tmp_path)
    build_model(write_views(data, [first, {"text": "harga beras", "change": 2}]))
    shutil.copy(backup, data)
    for _ in range(changes_since):
        write_views(data, [first, {"text": "hujan sangat lebat", "change": 2}])
    build_model(data)
    assert (totals(data, "beras"), totals(data, "hujan")) == ({0}, {min(changes_since, 1)})


def limit_files(size):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_build_without_room_changes_nothing_and_forget_leaves_no_trace(collection):
    def files():
        return {path.name: path.read_bytes() for path in collection.data.glob("model/*")}

    records = [{"url": f"https://a.test/{n}", "text": "\n\n".join(paragraphs(n))} for n in range(150)]
    collection.add([{"url": "https://b.test/zzrahasia", "title": "zzrahasia \ud83d", "text": "zzrahasia \udc00 river"}])
    build_model(collection.data, database="")
    before = files()
    collection.add(records)
    assert "Cannot write the model" in collection.run("index", prepare=(limit_files, 40_000), expect=1).err
    assert files() == before and b"zzrahasia" in b"".join(before.values())

    build_model(collection.data, database="", finish=False)
    collection.run("forget", "b.test")
    assert b"zzrahasia" not in b"".join(files().values())
    assert "zzrahasia" not in joblib.load(collection.data / "model/vectorizer.joblib").vocabulary_
