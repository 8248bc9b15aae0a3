import errno
import itertools
import json
import os
import shutil
import sys
import threading

import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.errors import IndexerError
from indexer.model import mapped
from indexer.model.options import IndexOptions
from indexer.model.publishing import build_lock
from tests.support.views import write_views


def files(data):
    return {path.name for path in (data / "model").iterdir()}


def current_files(data):
    manifest = json.loads((data / "model/manifest.json").read_text())
    packs = [*manifest["segments"], *manifest["packs"].values()]
    return {"manifest.json", "vectorizer.joblib", "build.lock", *(pack[0] for pack in packs)}


def change_manifest(data, **fields):
    path = data / "model" / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def failing_at(step, fail, patch):
    """Calls `fail` in place of one of the calls that put a file on disk, rename it or remove it."""
    steps = itertools.count()
    for name in ("fsync", "replace", "unlink"):
        real = getattr(os, name)
        patch(
            os, name, lambda *given, name=name, real=real: (fail(name) if next(steps) == step else None) or real(*given)
        )


def test_omitted_options_are_as_before(data):
    write_views(data, ["gaji guru"])
    assert build_model(data).options == {"idf": "smooth"}
    build_model(data, IndexOptions(idf="log"))
    assert build_model(data).options == {"idf": "log"}


def test_a_running_reader_outlives_its_files(indexed, data):
    old = indexed(["gaji guru"])
    new = indexed(["harga beras"])
    assert [old.search("gaji").total, old.search("gaji", sklearn=True).total, new.search("gaji").total] == [1, 1, 0]
    del old
    build_model(data)
    assert files(data) == current_files(data) or sys.platform == "win32"


def test_a_build_that_ends_while_a_reader_opens_is_followed(indexed, data, monkeypatch):
    indexed(["gaji guru"])
    open_pack = mapped.open_pack

    def rebuild_first(*arguments):
        monkeypatch.setattr(mapped, "open_pack", open_pack)
        build_model(write_views(data, ["harga beras"]))
        return open_pack(*arguments)

    monkeypatch.setattr(mapped, "open_pack", rebuild_first)
    assert Searcher.open(data).search("beras").total == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_build_that_is_killed_at_any_step_leaves_one_whole_model_and_is_cleared_up(tmp_path):
    start = tmp_path / "start"
    build_model(write_views(start, ["gaji guru", {"text": "harga garam", "change": 1}]))
    write_views(start, ["harga beras", {"text": "harga garam", "change": 1}])
    found = []
    for step in itertools.count():
        data = shutil.copytree(start, tmp_path / str(step))
        if not (child := os.fork()):
            try:
                failing_at(step, lambda name: os._exit(9), setattr)
                build_model(data)
                os._exit(0)
            finally:
                os._exit(1)
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        searcher = Searcher.open(data)
        found.append([searcher.search(word, sklearn=True).total for word in ("gaji", "beras", "harga")])
        build_model(data)
        assert (Searcher.open(data).search("beras").total, files(data)) == (1, current_files(data))
        if code != 9:
            break
    assert code == 0 and [list(answer) for answer, _ in itertools.groupby(found)] == [[1, 0, 1], [0, 1, 2]]


def test_a_disk_that_fills_at_any_file_changes_nothing(indexed, data, monkeypatch):
    def refuse(name):
        if name == "fsync":
            raise OSError(errno.ENOSPC, "No space left on device")

    indexed(["gaji guru"])
    before = {name: (data / "model" / name).read_bytes() for name in files(data)}
    for step in range(6):  # a segment, three other packs, the manifest and the vectorizer
        with monkeypatch.context() as patched, pytest.raises(IndexerError, match="No space left"):
            failing_at(step, refuse, patched.setattr)
            indexed(["harga beras"])
        assert {name: (data / "model" / name).read_bytes() for name in files(data)} == before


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


@pytest.mark.parametrize("name", ["manifest.json", "segment-*", "thesaurus-*"])
@pytest.mark.parametrize("damage", [lambda content: content[:-4], lambda content: b"\xff" * len(content)])
def test_a_damaged_model_is_named_and_can_be_rebuilt(data, name, damage):
    build_model(write_views(data, ["gaji guru"]))
    (path,) = (data / "model").glob(name)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(IndexerError, match=r"damaged.*smartspider index"):
        Searcher.open(data)
    build_model(data)
    assert (Searcher.open(data).search("gaji").total, files(data)) == (1, current_files(data))


def test_a_missing_file_is_named(data):
    build_model(write_views(data, ["gaji guru"]))
    next(data.glob("model/segment-*")).unlink()
    with pytest.raises(IndexerError, match=r"segment-\w+\.pack is missing"):
        Searcher.open(data)


def test_models_of_other_releases(data):
    build_model(write_views(data, ["gaji guru"]), IndexOptions(idf="log"))
    change_manifest(data, analysis_version=0)
    with pytest.raises(IndexerError, match="older release"):
        Searcher.open(shutil.copytree(data / "model", data.parent / "copied"))
    assert Searcher.open(data).search("gaji").total == 1
    assert build_model(data).options["idf"] == "log"
    change_manifest(data, format_version=999)
    before = files(data)
    for action in (Searcher.open, build_model):
        with pytest.raises(IndexerError, match="newer release"):
            action(data)
    assert files(data) == before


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
