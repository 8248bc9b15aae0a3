import numpy as np

from indexer.build import build_model
from indexer.meaning import load_encoder, resolve
from indexer.meaning.passages import split
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions
from tests.support.views import write_views

LONG = "\n".join(f"Banjir merendam rumah warga di desa {number} sejak pagi. " * 12 for number in range(6))
TEXTS = ["Harga beras naik di pasar.", LONG, "The goalkeeper saved two penalties."]


def test_each_passage_has_its_own_vector_and_place(data, tiny_encoder):
    articles = [{"title": f"Kabar {number}", "text": text} for number, text in enumerate(TEXTS)]
    build_model(write_views(data, articles), IndexOptions(meaning_model=str(tiny_encoder)))
    meaning, encoder = Model.open(data / "model").meaning, resolve(tiny_encoder)
    assert (meaning.model, meaning.covered) == (encoder, 3)
    everything = []
    for document, article in enumerate(articles):
        passages, (segment, rows) = split(**article), meaning.rows_of(document)
        assert list(zip(segment.starts[rows], segment.ends[rows], strict=True)) == [one[:2] for one in passages]
        assert set(segment.row_documents[rows]) == {document}
        everything += list(load_encoder(encoder).passages([one.encoded for one in passages]))
    assert len(everything) > len(articles)
    np.testing.assert_allclose(meaning.sample, everything, atol=0.01)
    np.testing.assert_allclose(meaning.mean, np.mean(everything, axis=0), atol=0.01)
