import pickle

import numpy as np
import pytest

from indexer.meaning import ModelId, load_encoder, resolve


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return load_encoder(resolve(str(tiny_encoder)))


def test_translations_agree_and_other_words_do_not(encoder):
    question = encoder.queries(["Harga beras?"])[0]
    same, other, unlisted = encoder.passages(["rice prices", "river flood", "qzxwvkj zebra"]) @ question
    assert same > 0.99
    assert max(abs(other), abs(unlisted)) < 0.25


def test_any_text_has_a_vector(encoder):
    vectors = encoder.passages(["flood", "rain \ud800\x00", "river " * 5000, ""])
    assert (vectors.shape, vectors.dtype) == ((4, encoder.dimensions), np.float32)
    assert np.linalg.norm(vectors[:3], axis=1) == pytest.approx(1, abs=1e-5)
    assert np.isfinite(vectors).all()
    assert encoder.queries([]).shape == (0, encoder.dimensions)


def test_a_passage_is_cut_but_counted_whole(encoder):
    assert np.array_equal(encoder.passages(["rain river rice"], max_tokens=4), encoder.passages(["rain river"]))
    assert encoder.count_tokens(["", "rain river", "rain " * 600]) == [0, 2, 600]
    assert encoder.max_tokens == 512


def test_a_model_is_opened_once_and_its_id_travels(encoder):
    model = encoder.model
    assert ModelId.from_json(model.to_json()) == pickle.loads(pickle.dumps(model)) == model
    assert load_encoder(model) is encoder
