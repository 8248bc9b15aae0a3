"""All that touches scikit-learn: the saved TfidfVectorizer, and searching through it."""

import gzip
import io
import pickle
import warnings
from contextlib import suppress

import joblib
import numpy as np
import xxhash
from scipy import sparse
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from indexer.model.arrays import Array
from indexer.model.manifest import VECTORIZER_NAME
from indexer.model.mapped import Model
from indexer.model.vectors import Vectors
from indexer.text_analyzer import TextAnalyzer


def fitted_vectorizer(model: Model, vectors: Vectors) -> TfidfVectorizer:
    """What `fit` would give, from frequencies counted segment by segment: `fit` needs the whole matrix in memory."""
    analyzer = TextAnalyzer(model.vector_stop_words, model.manifest.stems)
    analyzer.version = model.analysis_version
    vectorizer = TfidfVectorizer(analyzer=analyzer, token_pattern=None)
    vectorizer.vocabulary_ = vectors.vocabulary
    vectorizer.idf_ = vectors.idf
    return vectorizer


def saved_form(vectorizer: TfidfVectorizer) -> bytes:
    """`joblib.load` reads this. Its own `dump` pickles in Python, which takes seconds for a large vocabulary."""
    return gzip.compress(pickle.dumps(vectorizer, protocol=5), compresslevel=1, mtime=0)


class VectorSpace:
    """A model's vectorizer and document matrix, as scikit-learn and SciPy objects."""

    def __init__(self, model: Model, vectors: Vectors) -> None:
        self._model = model
        self.vectorizer = _saved(model) or fitted_vectorizer(model, vectors)
        entries = []
        for segment, features, counts in vectors.entries():
            places = np.flatnonzero(counts)
            entries.append(
                (
                    counts[places],
                    model.numbered(segment, segment.term_lists.documents[places], places)[0],
                    features[places],
                )
            )
        counts, rows, columns = map(np.concatenate, zip(*entries, strict=True))
        transformer = TfidfTransformer()
        transformer.idf_ = self.vectorizer.idf_
        shape = model.size, len(transformer.idf_)
        self.matrix = transformer.transform(sparse.csr_matrix((counts, (rows, columns)), shape, np.float64), copy=False)

    def scores(self, query: str) -> Array:
        scores = np.zeros(self._model.size)
        for analysis in self._model.vector_stop_words:
            documents = self._model.analysed_as(analysis)
            similarities = cosine_similarity(self.vectorizer.transform([(query, analysis)]), self.matrix)[0]
            scores[documents] = similarities[documents]
        return scores


def _saved(model: Model) -> TfidfVectorizer | None:
    """None unless the file is this model's own, and from this release of scikit-learn."""
    with suppress(OSError, InconsistentVersionWarning), warnings.catch_warnings():
        warnings.simplefilter("error", InconsistentVersionWarning)
        content = (model.root / VECTORIZER_NAME).read_bytes()
        if xxhash.xxh3_64_intdigest(content) == model.manifest.vectorizer:
            return joblib.load(io.BytesIO(content))
    return None
