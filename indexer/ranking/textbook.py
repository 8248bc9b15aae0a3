"""BM25 and the vector space model, exactly."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.matching import phrase_places
from indexer.query.words import QueryWord
from indexer.ranking.scores import Scores

# These are built into the postings' weights, so changing them changes the model's format.
K1 = 1.2
B = 0.75


def bm25_saturation(counts: Array, relative_lengths: Array) -> Array:
    """The part of BM25 that does not depend on the query."""
    weights: Array = counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_lengths))
    return weights


def bm25_idf(documents: int, frequency: int) -> float:
    return math.log(1 + (documents - frequency + 0.5) / (frequency + 0.5))


def phrase_postings(model: Model, words: Sequence[str]) -> tuple[Array, Array]:
    """What the model would hold for a phrase if it were one word."""
    documents, counts = np.unique(phrase_places(model, words)[0], return_counts=True)
    return documents, bm25_saturation(counts, model.relative_lengths(documents))


def idf_of(model: Model, word: QueryWord) -> float:
    """Counted over all languages: a word is not rare because few articles are in the language that holds it."""
    return bm25_idf(model.size, sum(model.frequency(one.term) for one in word.readings if one.term is not None))


def add_bm25(scores: Scores, model: Model, words: list[QueryWord]) -> None:
    for word in words:
        weight = np.float32(word.weight * idf_of(model, word))
        for term in word.terms:
            documents, saturation = model.term_postings[term]
            scores.add("bm25", documents, saturation * weight)


def cosine(model: Model, words: list[QueryWord]) -> Array:
    """The cosine between each document's TF-IDF vector and the query's, the query read in that document's language."""
    vectors: defaultdict[str, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for word in words:
        for reading in word.readings:
            if (feature := model.features.find(reading.stem)) is not None:
                vectors[reading.analysis][feature] += word.weight * float(model.idf[feature])
    scores = np.zeros(model.size)
    for analysis, vector in vectors.items():
        if not (norm := math.hypot(*vector.values())):
            continue
        products = np.zeros(model.size)
        for feature, weight in vector.items():
            documents, weights = model.cosine_postings[feature]
            np.add.at(products, documents, weights * (weight / norm))
        np.copyto(scores, products, where=model.analysed_as(analysis))
    return scores
