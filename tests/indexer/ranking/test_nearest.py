"""The nearest vectors, against a plain loop over floats."""

import numpy as np
import pytest

from indexer.build import build_model
from indexer.model.embeddings import Embeddings, VectorSet
from indexer.model.mapped import Model
from indexer.ranking.nearest import Probe, background, nearest
from tests.support.made_vectors import unit, with_vectors
from tests.support.views import write_views

SIZE = 300
DIMENSIONS = 64
ROUNDING = 0.005
GONE, BARE = range(0, 10), range(290, SIZE)


def articles(changed=()):
    return [{"text": f"article {number} {'again' * (number in changed)}"} for number in range(SIZE)]


@pytest.fixture(scope="module")
def vectors():
    random = np.random.default_rng(0)
    return {n: unit(random.normal(size=(1 + n % 4, DIMENSIONS))) for n in range(SIZE) if n not in BARE}


@pytest.fixture(scope="module")
def model(tmp_path_factory, vectors):
    """Two segments of vectors. Some articles have changed since, and some never had any."""
    data = tmp_path_factory.mktemp("nearest")
    build_model(write_views(data, articles()), finish=False)
    halves = [{n: rows for n, rows in vectors.items() if n % 2 == half} for half in (0, 1)]
    stored = with_vectors(data / "model", *halves).manifest.meaning
    other = tmp_path_factory.mktemp("changed")
    build_model(write_views(other, articles(changed=GONE)), finish=False)
    changed = Model.open(other / "model")
    changed.meaning = Embeddings(data / "model", VectorSet(**stored), changed)
    return changed


@pytest.fixture
def query():
    return unit(np.random.default_rng(1).normal(size=DIMENSIONS))


def mask(documents):
    return np.isin(np.arange(SIZE), documents)


@pytest.mark.parametrize("allowed", [range(SIZE), range(0, SIZE, 3), range(5, 35), [3, 17, 295], []])
def test_it_finds_the_best_allowed_documents_by_their_best_passage(model, vectors, query, allowed):
    true = {n: vectors[n] @ query for n in allowed if n not in GONE and n not in BARE}
    documents, cosines, passages, _ = nearest(model, Probe(query), 8, mask(allowed))
    assert len(set(documents)) == len(documents)
    assert cosines == pytest.approx(sorted((one.max() for one in true.values()), reverse=True)[:8], abs=ROUNDING)
    assert cosines == pytest.approx([true[n][at] for n, at in zip(documents, passages, strict=True)], abs=ROUNDING)


def test_a_passage_finds_itself(model, vectors):
    found = nearest(model, Probe(vectors[123][2]), 1)
    assert (found.documents.tolist(), found.passages.tolist()) == ([123], [2])
    assert found.cosines == pytest.approx([1])


def test_documents_without_current_vectors_never_come(model, query):
    found = nearest(model, Probe(query), 10 * SIZE, also=np.array([GONE[0], BARE[0]]))
    assert sorted(found.documents) == list(range(GONE.stop, BARE.start))


@pytest.mark.parametrize("limit", [0, 3])
def test_other_documents_are_compared_on_request_and_come_once(model, vectors, query, limit):
    best = nearest(model, Probe(query), limit).documents.tolist()
    documents, cosines, *_ = nearest(model, Probe(query), limit, also=np.array([50, 41, 50, *best]))
    assert sorted(documents) == sorted({41, 50, *best})
    assert cosines == pytest.approx([(vectors[n] @ query).max() for n in documents], abs=ROUNDING)


def test_of_equals_the_first_documents_and_passages_come(data, query):
    build_model(write_views(data, articles()), finish=False)
    model = with_vectors(data / "model", dict.fromkeys(range(SIZE), np.stack([-query, query, query])))
    found = nearest(model, Probe(query), 3)
    assert (found.documents.tolist(), found.passages.tolist()) == ([0, 1, 2], [1, 1, 1])


def test_the_background_is_that_of_the_live_passages(model, vectors, query):
    cosines = np.concatenate([rows @ query for n, rows in vectors.items() if n not in GONE])
    cosines = cosines[cosines < cosines.mean() + 3 * cosines.std()]
    means, spread = background(model, query)
    assert (*means, spread) == pytest.approx((*[cosines.mean()] * 3, cosines.std()), abs=1e-4)


def test_a_model_without_vectors_finds_nothing(data, query):
    build_model(write_views(data, articles()), finish=False)
    model = Model.open(data / "model")
    assert not len(nearest(model, Probe(query), 5, also=np.arange(3)).documents)
