import json
import random
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from indexer import Searcher
from indexer.analysis import tokenize
from indexer.build import build_model, inverting, lexicon, scanning
from indexer.build import stream as token_stream
from indexer.errors import IndexerError
from indexer.model import mapped
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions
from indexer.model.publishing import build_lock
from tests.support.views import write_views

PROJECT = Path(__file__).parents[3]


def folders(data):
    return list((data / "model").glob("build-*"))


def change_manifest(data, **fields):
    path = data / "model" / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_a_build_in_many_pieces_on_many_cores_gives_the_same_files(data, monkeypatch):
    choose = random.Random(1)
    words = ["yang", "the", "memasang", "installed", "é", *(f"kata{number}" for number in range(60))]
    articles = [
        {
            "title": choose.choice(["", "Kabar yang baru"]),
            "text": " ".join(choose.choices(words, k=choose.choice([0, 5, 200]))),
            "language": choose.choice(["id", "en", None]),
        }
        for _ in range(40)
    ]

    def built():
        build_model(data, full=True)
        return {path.name: path.read_bytes() for path in folders(data)[0].iterdir() if path.suffix != ".joblib"}

    write_views(data, articles)
    whole = built()
    monkeypatch.setattr(scanning, "CHUNK_CHARACTERS", 300)
    monkeypatch.setattr(lexicon, "WORDS_PER_TASK", 7)
    monkeypatch.setattr(token_stream, "BLOCK_TOKENS", 150)
    monkeypatch.setattr(inverting, "MERGE_POSTINGS", 100)
    assert built() == whole

    model = Model.open(data / "model")
    stream = []
    for document, article in enumerate(articles):
        tokens = [model.words[word] for word in model.tokens(document)]
        assert tokens == tokenize(article["title"]) + tokenize(article["text"])
        assert model.title_length(document) == len(tokenize(article["title"]))
        stream += [(token, document) for token in tokens]
    for word in ["yang", "memasang", "kata7"]:
        number = model.words.find(word)
        assert model.positions(number).tolist() == [place for place, (token, _) in enumerate(stream) if token == word]
        assert model.word_postings[number][0].tolist() == sorted({where for token, where in stream if token == word})


def test_omitted_options_are_as_before(data):
    write_views(data, ["gaji guru"])
    assert build_model(data).options == {"idf": "smooth"}
    build_model(data, IndexOptions(idf="log"))
    assert build_model(data).options == {"idf": "log"}


def test_a_running_reader_outlives_its_folder(indexed, data):
    old = indexed(["gaji guru"])
    new = indexed(["harga beras"])
    assert [old.search("gaji").total, old.search("gaji", sklearn=True).total, new.search("gaji").total] == [1, 1, 0]
    del old
    build_model(data)
    assert len(folders(data)) == 1 or sys.platform == "win32"


def test_a_build_that_ends_while_a_reader_opens_is_followed(indexed, data, monkeypatch):
    indexed(["gaji guru"])
    map_array = mapped.map_array

    def rebuild_first(*arguments):
        monkeypatch.setattr(mapped, "map_array", map_array)
        build_model(write_views(data, ["harga beras"]))
        return map_array(*arguments)

    monkeypatch.setattr(mapped, "map_array", rebuild_first)
    assert Searcher.open(data).search("beras").total == 1


def test_a_killed_build_leaves_the_old_model_and_is_cleared_up(data):
    build_model(write_views(data, ["gaji guru"]))
    write_views(data, ["harga beras"])
    script = (
        "import os, sys; from indexer.build import build; from indexer.command import main;"
        "build.write_postings = lambda *_: os._exit(9); main(sys.argv[1:])"
    )
    assert subprocess.run([sys.executable, "-c", script, "--data", data], cwd=PROJECT).returncode == 9
    assert (len(folders(data)), Searcher.open(data).search("gaji").total) == (2, 1)
    build_model(data)
    assert (len(folders(data)), Searcher.open(data).search("beras").total) == (1, 1)


def test_a_full_disk_keeps_the_old_model(indexed, data, monkeypatch):
    def refuse(*_):
        raise OSError(28, "No space left on device")

    indexed(["gaji guru"])
    monkeypatch.setattr(inverting.Inverter, "write", refuse)
    with pytest.raises(IndexerError, match="No space left"):
        indexed(["harga beras"])
    assert (len(folders(data)), Searcher.open(data).search("gaji").total) == (1, 1)


def test_a_second_build_waits_and_then_reads_the_newest_articles(data):
    build_model(write_views(data, ["gaji guru"]))
    waiting = threading.Event()
    second = threading.Thread(target=build_model, args=(data, None, lambda line: waiting.set()))
    with build_lock(data / "model", print):
        second.start()
        assert waiting.wait(30)
        write_views(data, ["harga beras"])
    second.join()
    assert Searcher.open(data).search("beras").total == 1


def test_the_model_folder_alone_is_enough(indexed, data, tmp_path):
    indexed(["gaji guru"])
    assert Searcher.open(shutil.copytree(data / "model", tmp_path / "copy")).search("gaji").total == 1


@pytest.mark.parametrize("name", ["manifest.json", "build-*/term_postings.documents", "build-*/words.utf8"])
@pytest.mark.parametrize("damage", [lambda content: content[:-4], lambda content: b"\xff" * len(content)])
def test_a_damaged_model_is_named_and_can_be_rebuilt(data, name, damage):
    build_model(write_views(data, ["gaji guru"]))
    (path,) = (data / "model").glob(name)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(IndexerError, match=r"damaged.*smartspider index"):
        Searcher.open(data)
    build_model(data)
    assert (Searcher.open(data).search("gaji").total, len(folders(data))) == (1, 1)


def test_a_missing_file_is_named(data):
    build_model(write_views(data, ["gaji guru"]))
    (folders(data)[0] / "texts.utf8").unlink()
    with pytest.raises(IndexerError, match=r"texts\.utf8 is missing"):
        Searcher.open(data)


def test_models_of_other_releases(data):
    build_model(write_views(data, ["gaji guru"]), IndexOptions(idf="log"))
    change_manifest(data, analysis_version=0)
    with pytest.raises(IndexerError, match="older release"):
        Searcher.open(shutil.copytree(data / "model", data.parent / "copied"))
    assert Searcher.open(data).search("gaji").total == 1
    assert build_model(data).options["idf"] == "log"
    change_manifest(data, format_version=999)
    before = folders(data)
    for action in (Searcher.open, build_model):
        with pytest.raises(IndexerError, match="newer release"):
            action(data)
    assert folders(data) == before


def test_unusable_databases(data):
    with pytest.raises(IndexerError, match="no collection"):
        build_model(data)
    assert not data.exists()
    with pytest.raises(IndexerError, match="newer release"):
        build_model(write_views(data, ["gaji"], schema_version=2))
    for content in (b"", b"not a database" * 100):
        (data / "crawl.sqlite").write_bytes(content)
        with pytest.raises(IndexerError, match="is damaged"):
            build_model(data)
