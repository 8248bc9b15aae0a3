"""`index --meaning`."""

import random
import re
import shutil
import warnings

import numpy as np
import pytest

import smartspider
from indexer import Searcher
from indexer.build import build_model
from indexer.build.cluster import on_cluster
from indexer.build.documents import packed_documents
from indexer.build.vectors import catching_up, choosing, encoding, storing
from indexer.build.vectors.catching_up import catch_up
from indexer.errors import IndexerError
from indexer.meaning import Encoder, load_encoder, resolve
from indexer.meaning.passages import split
from indexer.model.coverage import vector_coverage
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions
from tests.support.command import on_both_databases
from tests.support.encoder import build_tiny_encoder
from tests.support.site import article
from tests.support.views import write_views

LONG = "\n".join(f"Banjir merendam rumah warga di desa {number} sejak pagi. " * 12 for number in range(6))
TEXTS = ["Harga beras naik di pasar.", LONG, "The goalkeeper saved two penalties."]


class Texts(list):
    fails_at = None


@pytest.fixture
def encoded(monkeypatch):
    """The texts that builds encode."""
    texts, passages = Texts(), Encoder.passages

    def noting(encoder, some, most=None):
        if texts.fails_at in some:
            raise IndexerError("It broke.")
        texts.extend(some if most else ())  # not the trial of a new encoder
        return passages(encoder, some, most)

    monkeypatch.setattr(Encoder, "passages", noting)
    return texts


@pytest.fixture
def meaning(tiny_encoder):
    return IndexOptions(meaning_model=str(tiny_encoder))


def opened(data):
    return Model.open(data / "model").meaning


def vectors_by_text(data):
    model = Model.open(data / "model")
    found = {model.text(one): model.meaning and model.meaning.rows_of(one) for one in range(model.size)}
    return {text: place[0].vectors[place[1]].tobytes() for text, place in found.items() if place}


def test_each_passage_has_its_own_vector_and_place(data, tiny_encoder):
    articles = [{"title": f"Kabar {number}", "text": text} for number, text in enumerate(TEXTS)]
    build_model(write_views(data, articles), IndexOptions(meaning_model=str(tiny_encoder)))
    meaning, encoder = Model.open(data / "model").meaning, resolve(tiny_encoder)
    assert (meaning.model, meaning.covered) == (encoder, 3)
    everything = []
    for document, one in enumerate(articles):
        passages, (segment, rows) = split(**one), meaning.rows_of(document)
        assert list(zip(segment.starts[rows], segment.ends[rows], strict=True)) == [one[:2] for one in passages]
        assert set(segment.row_documents[rows]) == {document}
        everything += list(load_encoder(encoder).passages([one.encoded for one in passages]))
    assert len(everything) > len(articles)
    np.testing.assert_allclose(meaning.sample[1], everything, atol=0.01)


def test_a_text_is_encoded_once_whatever_becomes_of_the_model(data, meaning, encoded, tmp_path):
    build_model(write_views(data, TEXTS), meaning)
    first = vectors_by_text(data)
    encoded.clear()
    (tmp_path / "overrides").write_text("stop: beras")
    build_model(data, rebuild=True)
    build_model(data, IndexOptions(overrides=str(tmp_path / "overrides")))
    build_model(write_views(data, [*reversed(TEXTS), TEXTS[0]]), rebuild=True)  # other ids, and a copy
    next(data.glob("model/segment-*")).unlink()
    build_model(data)
    moved = shutil.copytree(meaning.meaning_model, tmp_path / "moved")
    build_model(data, IndexOptions(meaning_model=str(moved)))
    assert not encoded and vectors_by_text(data) == first and opened(data).covered == 4
    assert opened(data).model.name == str(moved)

    build_model(write_views(data, [{"title": "Beras", "text": TEXTS[0]}, LONG, "Hujan deras."]))
    assert encoded == [f"Beras\n{TEXTS[0]}", "Hujan deras."]


def test_packs_stay_few_and_bounded_as_articles_come_change_and_go(data, meaning, monkeypatch):
    monkeypatch.setattr(storing, "MOST_ROWS", 12)
    monkeypatch.setattr(storing, "_ARTICLES_AT_ONCE", 3)
    chance, texts, known = random.Random(1), [], {}
    for _ in range(20):
        texts = [text if chance.random() < 0.85 else f"kata {chance.randrange(50)}" for text in [*texts, "a", "b"]]
        build_model(write_views(data, texts), meaning, finish=False)
        catch_up(data / "model", resolve(meaning.meaning_model))
        found, segments = vectors_by_text(data), opened(data).segments
        assert found.keys() == set(texts) and all(known.setdefault(text, one) == one for text, one in found.items())
        assert sum((one.documents >= 0).sum() for one in segments) == len(texts)
        assert len(segments) == len(list(data.glob("model/meaning-*"))) <= 9
        assert max(len(one.scales) for one in segments) <= 12


def test_words_come_first_and_an_interrupted_run_carries_on(data, meaning, encoded, monkeypatch):
    texts, lines, seen = [f"kata{number}" for number in range(9)], [], []

    def watch(line):
        lines.append(line)
        seen.append((Searcher.open(data).search("kata8", ranking="bm25").total, len(vectors_by_text(data))))
        if len(lines) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(encoding, "PASSAGES_PER_TASK", 2)
    monkeypatch.setattr(catching_up, "PUBLISH_SECONDS", 0)
    monkeypatch.setattr(catching_up, "_WORK_PER_PUBLISHING", 0)
    with pytest.raises(KeyboardInterrupt):
        build_model(write_views(data, texts), meaning, watch)
    assert seen == [(1, 0), (1, 2), (1, 4)] and re.fullmatch(r"Encoded 4 of 9 articles; about \d+ s left", lines[2])
    assert vector_coverage(data / "model").items() >= {"encoded": 4, "indexed": 9}.items()
    build_model(data, report=lines.append)
    assert lines[-1].startswith("Encoded 5 articles as 5 passages") and opened(data).covered == 9
    assert (data / "model/vectorizer.joblib").exists()


def test_another_encoder_replaces_the_first_only_when_all_is_encoded(data, meaning, encoded, tmp_path, monkeypatch):
    build_model(write_views(data, TEXTS), meaning)
    first, before = vectors_by_text(data), (data / "model/manifest.json").read_bytes()
    with pytest.raises(IndexerError, match="does not exist"):
        build_model(data, IndexOptions(idf="log", meaning_model=str(tmp_path / "absent")))
    assert (data / "model/manifest.json").read_bytes() == before

    other, lines = IndexOptions(meaning_model=str(build_tiny_encoder(tmp_path / "other", seed=1))), []
    monkeypatch.setattr(encoding, "PASSAGES_PER_TASK", 1)
    encoded.fails_at = TEXTS[2]
    with pytest.raises(IndexerError, match="broke"):
        build_model(data, other)
    build_model(data, report=lines.append)
    assert vectors_by_text(data) == first and opened(data).model.name == meaning.meaning_model
    assert "is unfinished" in lines[-1] and vector_coverage(data / "model")["changing_to"] == other.meaning_model

    encoded.fails_at = None
    encoded.clear()
    assert build_model(data, other).spare_meaning is None and encoded == [TEXTS[2]]
    assert opened(data).model.name == other.meaning_model
    assert all(one != first[text] for text, one in vectors_by_text(data).items()) and opened(data).covered == 3


def test_other_rules_of_splitting_encode_everything_again(data, meaning, encoded, monkeypatch):
    build_model(write_views(data, TEXTS[:1]), meaning)
    encoded.clear()
    monkeypatch.setattr(choosing, "RULES", "other")
    assert build_model(data).meaning["rules"] == "other" and encoded == TEXTS[:1]


def test_turned_off_they_wait_until_a_rebuild(data, meaning, encoded):
    build_model(write_views(data, TEXTS), meaning)
    encoded.clear()
    build_model(data, IndexOptions(meaning=False))
    build_model(write_views(data, [*TEXTS, "Hujan deras."]))
    assert opened(data) is None and vector_coverage(data / "model") is None and not encoded
    build_model(data, IndexOptions(meaning=True))
    assert opened(data).covered == 4 and encoded == ["Hujan deras."]
    build_model(data, IndexOptions(meaning=False), rebuild=True)
    assert not list(data.glob("model/meaning-*"))
    with pytest.raises(IndexerError, match="Leave out --no-meaning"):
        build_model(data, meaning._replace(meaning=False))


def test_a_build_may_change_the_model_while_it_is_encoded(data, meaning):
    def change(line):
        if line.startswith("Words"):
            build_model(write_views(data, ["Hujan deras.", LONG]), finish=False)

    def turn_off(line):
        lines.append(line)
        build_model(data, IndexOptions(meaning=False), finish=False)

    build_model(write_views(data, TEXTS), meaning, change)
    assert vectors_by_text(data).keys() == {LONG} and len(opened(data).segments[0].ids) == 1
    lines = []
    catch_up(data / "model", resolve(meaning.meaning_model), turn_off)
    assert opened(data) is None and lines[-1].startswith("Encoding stopped")


def test_segments_without_digests_are_rewritten_and_damaged_vectors_made_again(data, meaning, monkeypatch):
    def as_released(articles, texts):
        return {name: one for name, one in packed_documents(articles, texts).items() if name != "documents.digest"}

    with monkeypatch.context() as earlier:
        earlier.setattr("indexer.build.segments.packed_documents", as_released)
        build_model(write_views(data, TEXTS))
    build_model(data, meaning)
    first = vectors_by_text(data)
    next(data.glob("model/meaning-*")).write_bytes(b"")
    with pytest.raises(IndexerError, match="is damaged"):
        Searcher.open(data)
    build_model(data)
    assert vectors_by_text(data) == first and len(first) == 3


def test_without_the_extra_a_remembered_choice_is_one_line_with_both_remedies(data, meaning, monkeypatch):
    build_model(write_views(data, TEXTS), meaning)
    monkeypatch.setattr("indexer.meaning.extra.has_extra", lambda: False)
    with pytest.raises(IndexerError, match=r"--no-meaning.*pip install"):
        build_model(data)
    assert build_model(write_views(data, TEXTS[:2]), rebuild=True, encode=False).meaning  # as `forget` does
    assert build_model(data, IndexOptions(meaning=False)).meaning is None


@on_both_databases
def test_a_collection_judged_by_meaning_gets_vectors_unless_index_refused_them(collection, tiny_encoder, capsys):
    news = smartspider.Collection(collection.data, collection.database)
    news.add([{"url": f"https://{n}.test/", "text": text} for n, text in enumerate(TEXTS)])
    news.index()
    assert news.status()["vectors"] is None
    news.add([], meaning_model=tiny_encoder)
    news.index()
    assert "Vectors: 3 of 3 indexed articles" in collection.run("status").out
    news.forget("0.test")
    assert [len(one.ids) for one in opened(collection.data).segments] == [2]
    news.forget("1.test")
    said = collection.run("status").out
    assert said.startswith("1 article;") and "1 of 1 indexed article, by" in said
    news.index(meaning=False)
    news.index()
    assert news.status()["vectors"] is None and "Vectors stay off" in capsys.readouterr().err


def test_run_takes_the_options_once_for_both_stages(collection, serve, tiny_encoder):
    collection.run("run", serve({"/": article(1)}).url, "--delay", 0, "--meaning-model", tiny_encoder)
    assert opened(collection.data).covered == 1


def test_a_dask_cluster_encodes_to_the_same_vectors(data, meaning, tmp_path):
    from distributed import Client, LocalCluster

    build_model(write_views(tmp_path / "plain", TEXTS), meaning)
    build_model(write_views(data, TEXTS), meaning, encode=False)
    shape = {"n_workers": 1, "threads_per_worker": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1"}
    with warnings.catch_warnings(action="ignore"), LocalCluster(**shape, dashboard_address="127.0.0.1:0") as local:
        with on_cluster(local.scheduler_address):
            catch_up(data / "model", resolve(meaning.meaning_model))
        with Client(local) as client:
            assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) == 1
    assert vectors_by_text(data) == vectors_by_text(tmp_path / "plain")
