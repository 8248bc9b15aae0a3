"""Rankings. Each gives an array with a score for every document; zero means no match."""

import math
from collections import defaultdict

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query import QueryWord

# These are built into the postings' weights, so changing them changes the model's format.
K1 = 1.2
B = 0.75
_GROUP_SIZE = 64


def bm25_saturation(counts: Array, relative_lengths: Array) -> Array:
    """The part of BM25 that does not depend on the query."""
    weights: Array = counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_lengths))
    return weights


def bm25(model: Model, words: list[QueryWord]) -> Array:
    scores = np.zeros(model.size, np.float32)
    for word in words:
        postings = {one.term: model.term_postings[one.term] for one in word.readings if one.term is not None}
        # Counted over all languages: a word is not rare because few articles are in the language that holds it.
        frequency = sum(len(documents) for documents, _ in postings.values())
        idf = math.log(1 + (model.size - frequency + 0.5) / (frequency + 0.5))
        for term in word.terms:
            documents, weights = postings[term]
            np.add.at(scores, documents, weights * np.float32(word.weight * idf))
    return scores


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


def top_documents(scores: Array, limit: int) -> Array:
    """The best matching documents, best first; the one stored first wins a tie."""
    floor = 0.0
    groups = len(scores) // _GROUP_SIZE
    if 0 < limit < groups:
        # At least `limit` documents reach the limit-th best of the groups' maxima, and few others do.
        maxima = scores[: groups * _GROUP_SIZE].reshape(_GROUP_SIZE, groups).max(axis=0)
        floor = np.sort(maxima)[-limit]
    candidates = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    return candidates[np.argsort(-scores[candidates], kind="stable")[:limit]]
