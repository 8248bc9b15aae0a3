"""The approximate index: when it is built, extended and dropped, and what a search through it finds."""

import subprocess
import sys

import numpy as np
import pytest

from indexer.build import build_model, neighbours
from indexer.model.mapped import Model
from indexer.model.neighbours import Neighbours, neighbours_of
from indexer.model.options import IndexOptions
from indexer.ranking import nearest as finding
from indexer.ranking.nearest import Probe, nearest
from tests.support.made_vectors import unit, with_vectors
from tests.support.views import write_views

SIZE = 600
VECTORS = unit(np.random.default_rng(0).normal(size=(SIZE, 2, 16)))
QUERIES = unit(np.random.default_rng(1).normal(size=(20, 16)))


@pytest.fixture(autouse=True)
def at_a_small_scale(monkeypatch):
    monkeypatch.setattr(neighbours, "FEWEST_PASSAGES", 200)
    monkeypatch.setattr(neighbours, "MOST_LEFT_OUT", 50)
    monkeypatch.setattr(neighbours, "_ARTICLES_A_STEP", 130)
    monkeypatch.setattr(finding, "_GRAPH_COST", 1)
    monkeypatch.setattr(finding, "_FEWEST_WANTED", 10)


@pytest.fixture
def root(data):
    build_model(write_views(data, [f"article {number}" for number in range(SIZE)]), finish=False)
    return data / "model"


@pytest.fixture
def proposals(monkeypatch):
    """What the graph answered."""
    answers, near = [], Neighbours.near
    monkeypatch.setattr(Neighbours, "near", lambda *arguments: answers.append(near(*arguments)) or answers[-1])
    return answers


def encoded(root, documents, **options):
    halves = ({n: VECTORS[n] for n in documents if n % 2 == half} for half in (0, 1))
    return with_vectors(root, *halves, **options)


def linked(model):
    neighbours.update_neighbours(model.root, print)
    return Model.open(model.root)


def recall(model, documents, allowed=None):
    documents = np.array(documents)
    true = (documents[np.argsort(-(VECTORS[documents] @ query).max(axis=1))[:10]] for query in QUERIES)
    found = [nearest(model, Probe(query), 10, allowed).documents for query in QUERIES]
    assert np.isin(found, documents).all()
    return np.mean([np.isin(*pair) for pair in zip(true, found, strict=True)])


def test_the_graph_finds_the_nearest_from_a_few_candidates(root, proposals):
    assert recall(linked(encoded(root, range(SIZE))), range(SIZE)) > 0.95
    assert len(proposals) == len(QUERIES)
    assert max(map(len, proposals)) < SIZE / 5


def test_filters_find_their_best_even_when_all_of_it_is_far_from_the_query(root):
    model = linked(encoded(root, range(SIZE)))
    for documents in (range(0, SIZE, 2), range(12)):
        assert recall(model, documents, np.isin(np.arange(SIZE), documents)) > 0.95
    cosines = (VECTORS @ QUERIES[0]).max(axis=1)
    far = cosines < np.median(cosines)
    assert nearest(model, Probe(QUERIES[0]), 10, far).cosines == pytest.approx(
        np.sort(cosines[far])[::-1][:10], abs=0.01
    )
    assert not len(nearest(model, Probe(QUERIES[0]), 10, np.zeros(SIZE, bool)).documents)


def test_a_few_new_articles_are_scanned_and_many_are_added(root):
    first = linked(encoded(root, range(200, SIZE)))
    second = linked(encoded(root, range(160, SIZE)))
    assert second.manifest.packs["neighbours"] == first.manifest.packs["neighbours"]
    assert nearest(second, Probe(VECTORS[170, 1]), 1).documents.tolist() == [170]
    third = linked(encoded(root, range(SIZE)))
    assert neighbours_of(third).documents.tolist() == [*range(200, SIZE), *range(200)]
    assert recall(third, range(SIZE)) > 0.95


def test_gone_articles_never_come_and_many_of_them_renew_the_graph(root):
    linked(encoded(root, range(SIZE)))
    few_gone = linked(encoded(root, range(100, SIZE)))
    assert len(neighbours_of(few_gone).ids) == SIZE
    assert recall(few_gone, range(100, SIZE)) > 0.95
    assert len(neighbours_of(linked(encoded(root, range(300, SIZE)))).ids) == SIZE - 300
    assert "neighbours" not in linked(encoded(root, range(50))).manifest.packs


def test_the_graph_of_another_encoder_is_not_used(root):
    first = linked(encoded(root, range(SIZE)))
    other = encoded(root, range(SIZE), encoder="another")
    assert neighbours_of(other) is None
    assert linked(other).manifest.packs["neighbours"] != first.manifest.packs["neighbours"]


def test_the_encoder_s_runtime_can_be_imported_after_the_graph_s():
    script = "from indexer.model.neighbours import index_class; index_class(); import onnxruntime"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_index_makes_the_graph_and_later_builds_keep_it(data, tiny_encoder, proposals):
    texts = [f"Banjir merendam {number} rumah" for number in range(250)] + ["The goalkeeper saved two penalties."]
    first = build_model(write_views(data, texts), IndexOptions(meaning_model=str(tiny_encoder)))
    later = build_model(write_views(data, [*texts, "Harga beras naik."]))
    assert later.packs["neighbours"] == first.packs["neighbours"]
    model = Model.open(data / "model")
    for document in (250, 251):
        segment, rows = model.meaning.rows_of(document)
        assert nearest(model, Probe(segment.floats(rows)[0]), 1).documents.tolist() == [document]
    assert [251 in found for found in proposals] == [False, False]
