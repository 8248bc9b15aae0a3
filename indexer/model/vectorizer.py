"""All that touches scikit-learn: the saved TfidfVectorizer, its weights, and searching through it."""

import io
import warnings
from pathlib import Path

import joblib
import numpy as np
from scipy import sparse
from sklearn.exceptions import InconsistentVersionWarning
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from indexer.errors import IndexerError
from indexer.model.arrays import Array
from indexer.model.manifest import VECTORIZER_NAME
from indexer.model.mapped import Model
from indexer.text_analyzer import TextAnalyzer


def inverse_frequencies(frequencies: Array, documents: int, formula: str) -> Array:
    idf: Array
    match formula:
        case "smooth":
            idf = np.log((documents + 1) / (frequencies + 1)) + 1
        case "log":
            idf = np.log(documents / frequencies)
        case "inverse":
            idf = 1 / frequencies
        case _:
            raise ValueError(f"unknown idf formula {formula!r}")
    return idf


def fitted_vectorizer(vocabulary: dict[str, int], idf: Array, analyzer: TextAnalyzer) -> TfidfVectorizer:
    """What `fit` would give, from frequencies counted block by block: `fit` needs the whole matrix in memory."""
    vectorizer = TfidfVectorizer(analyzer=analyzer, token_pattern=None)
    vectorizer.vocabulary_ = vocabulary
    vectorizer.idf_ = idf
    return vectorizer


def save(vectorizer: TfidfVectorizer, path: Path) -> None:
    joblib.dump(vectorizer, path)


def weigh(vectorizer: TfidfVectorizer, features: Array, rows: Array, counts: Array, row_count: int) -> Array:
    """The second half of `vectorizer.transform`, on counts that are sorted by feature and then by row."""
    transformer = TfidfTransformer(norm=vectorizer.norm, sublinear_tf=vectorizer.sublinear_tf)
    transformer.idf_ = vectorizer.idf_
    matrix = sparse.csr_matrix((counts, (rows, features)), (row_count, len(vectorizer.idf_)), dtype=np.float64)
    weights: Array = transformer.transform(matrix, copy=False).tocsc().data
    return weights


class VectorSpace:
    """A model's vectorizer and document matrix, as scikit-learn and SciPy objects."""

    def __init__(self, model: Model) -> None:
        self._model = model
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("error", InconsistentVersionWarning)
                self.vectorizer = joblib.load(io.BytesIO(model.arrays[VECTORIZER_NAME].data))
        except Exception as error:  # Unpickling can raise anything.
            raise IndexerError(
                f"The vectorizer in {model.root} is damaged or from another release of scikit-learn. "
                "Run `smartspider index` to build it again."
            ) from error
        postings = model.cosine_postings
        by_feature = (postings.weights, postings.documents, postings.starts)
        self.matrix = sparse.csc_matrix(by_feature, (model.size, len(model.features))).tocsr()

    def scores(self, query: str) -> Array:
        scores = np.zeros(self._model.size)
        for analysis in self._model.vector_stop_words:
            documents = self._model.analysed_as(analysis)
            similarities = cosine_similarity(self.vectorizer.transform([(query, analysis)]), self.matrix)[0]
            scores[documents] = similarities[documents]
        return scores
