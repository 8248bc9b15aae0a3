"""BM25 and the vector space model, exactly."""

import math
from collections import defaultdict

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model, bm25_saturation
from indexer.model.memory import remembered
from indexer.model.vectors import Vectors
from indexer.query.words import QueryWord
from indexer.ranking.scores import Scores


def bm25_idf(documents: int, frequency: int) -> float:
    return math.log(1 + (documents - frequency + 0.5) / (frequency + 0.5))


@remembered()
def phrase_postings(model: Model, words: tuple[str, ...]) -> tuple[Array, Array]:
    """What the model would hold for a phrase if it were one word."""
    documents, counts = np.unique(model.phrase_places(words)[0], return_counts=True)
    return documents, bm25_saturation(counts, model.relative_lengths(documents))


@remembered()
def idf_of(model: Model, word: QueryWord) -> float:
    """Counted over all languages: a word is not rare because few articles are in the language that holds it."""
    return bm25_idf(model.size, sum(model.frequency(one.term) for one in word.readings if one.term is not None))


def add_bm25(scores: Scores, model: Model, words: list[QueryWord]) -> None:
    for word in words:
        weight = np.float32(word.weight * idf_of(model, word))
        for term in word.terms:
            documents, saturation = model.term_postings(term)
            scores.add("bm25", documents, saturation * weight)


def cosine(model: Model, vectors: Vectors, words: list[QueryWord]) -> Array:
    """The cosine between each document's TF-IDF vector and the query's, the query read in that document's language."""
    uses: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
    for word in words:
        for reading in word.readings:
            uses[reading.analysis][reading.stem] += word.weight
    scores = np.zeros(model.size)
    for analysis, stems in uses.items():
        products, squares = np.zeros(model.size), 0.0
        for stem, count in stems.items():
            documents, weights, idf = vectors.column(stem)
            products[documents] += weights * (count * idf)
            squares += (count * idf) ** 2
        if squares:
            np.copyto(scores, products / math.sqrt(squares), where=model.analysed_as(analysis))
    return scores
