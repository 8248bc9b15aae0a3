"""Finds the documents whose passages are nearest in meaning to a query's vector."""

from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.model.arrays import Array, ranges, starts_of
from indexer.model.embeddings import Embeddings, VectorSegment, quantised
from indexer.model.mapped import Model
from indexer.model.neighbours import Neighbours, neighbours_of

# Picking a row out costs about this many times what reading it in a scan does.
_PICKING_COST = 5
# The same for each passage that the graph is asked for.
_GRAPH_COST = 200
# The graph is asked for this many passages for each document that is wanted. More find more of the true nearest.
_BREADTH = 10
_FEWEST_WANTED = 100
# A language's mean cosine leans on that of all passages, as if it had this many of those too.
_BORROWED = 1
_OUTSTANDING = 3  # deviations
_LEAST_SPREAD = 1e-3


class Nearest(NamedTuple):
    documents: Array  # the nearest first
    cosines: Array  # of each one's best passage
    passages: Array  # that passage's number in its document, from 0
    openings: Array  # the cosine of its first passage


class Probe:
    """A query's vector, for one model. It is quantised as the passages are, which moves a cosine by about 0.0003."""

    def __init__(self, vector: Array) -> None:
        self.vector, self._scale = quantised(vector.reshape(1, -1))
        self.scanned: Array | None = None  # every document's cosine, once a search has needed them all

    def cosines(self, segment: VectorSegment, rows: Array | slice) -> Array:
        import numkong  # comes with the `meaning` extra

        cosines: Array = segment.scales[rows] * self._scale
        cosines *= np.asarray(numkong.cdist(self.vector, segment.vectors[rows], "dot", out_dtype="float32")).ravel()
        return cosines


def nearest(model: Model, query: Probe, limit: int, allowed: Array | None = None, also: Array | None = None) -> Nearest:
    """The `limit` nearest documents in the mask `allowed`, and besides them those of `also` that have vectors."""
    if (meaning := model.meaning) is None:
        return Nearest(np.zeros(0, np.intp), np.zeros(0, np.float32), np.zeros(0, np.intp), np.zeros(0, np.float32))
    wanted = meaning.has_vectors if allowed is None else meaning.has_vectors & allowed
    graph = neighbours_of(model)
    candidates = _proposed(graph, meaning, query, wanted, limit) if graph else np.flatnonzero(wanted)
    documents = _best_of(meaning, query, candidates, limit)
    if also is not None and len(also):
        documents = np.union1d(documents, also[meaning.has_vectors[also]])
    cosines, passages, openings = _best_passages(meaning, query, documents)
    order = np.lexsort((documents, -cosines))
    return Nearest(documents[order], cosines[order], passages[order], openings[order])


def background(model: Model, query_vector: Array) -> tuple[Array, float]:
    """The query's mean cosine in each analysis, and the deviation from those means, over a sample of the passages."""
    if model.meaning is None or not model.meaning.covered:
        return np.zeros(len(ANALYSES)), _LEAST_SPREAD
    documents, vectors = model.meaning.sample
    cosines, languages = vectors @ query_vector.astype(np.float32).ravel(), model.column("analysis")[documents]
    means, spread = _usual(cosines, languages)
    # Where much of the collection answers the query, those passages would hide one another.
    is_usual = cosines - means[languages] <= _OUTSTANDING * spread
    return _usual(cosines[is_usual], languages[is_usual])


def _usual(cosines: Array, languages: Array) -> tuple[Array, float]:
    sums, sizes = (np.bincount(languages, weights, len(ANALYSES)) for weights in (cosines, None))
    means = (sums + _BORROWED * cosines.mean()) / (sizes + _BORROWED)
    return means, max(float((cosines - means[languages]).std()), _LEAST_SPREAD)


def _proposed(graph: Neighbours, meaning: Embeddings, query: Probe, wanted: Array, limit: int) -> Array:
    """The wanted documents that the graph finds or lacks. All of them, if it would be slower or finds too few."""
    share = np.count_nonzero(wanted) / max(meaning.covered, 1)
    asked = int(max(limit, _FEWEST_WANTED) * _BREADTH / share) if share else 0
    if asked * _GRAPH_COST < meaning.passages * min(share * _PICKING_COST, 1):
        found = graph.near(query.vector, asked)
        if len(found := found[wanted[found]]) >= limit:
            return np.union1d(found, graph.left_out[wanted[graph.left_out]])
    return np.flatnonzero(wanted)


def _best_of(meaning: Embeddings, query: Probe, documents: Array, limit: int) -> Array:
    """Exactly. Of equals, those that come first in `documents`."""
    if not 0 < limit < len(documents):
        return documents[: max(limit, 0)]
    if query.scanned is None and len(documents) * _PICKING_COST < meaning.covered:
        cosines = _best_passages(meaning, query, documents)[0]
    else:
        if query.scanned is None:
            query.scanned = _scanned(meaning, query)
        cosines = query.scanned[documents]
    places = np.flatnonzero(cosines >= np.partition(cosines, -limit)[-limit])
    return documents[places[np.argsort(-cosines[places], kind="stable")[:limit]]]


def _scanned(meaning: Embeddings, query: Probe) -> Array:
    """The best cosine of every document."""
    best = np.full(len(meaning.has_vectors) + 1, -np.inf, np.float32)  # the rows of gone articles go to the last
    for segment in meaning.segments:
        np.maximum.at(best, segment.row_documents, query.cosines(segment, slice(None)))
    return best[:-1]


def _best_passages(meaning: Embeddings, query: Probe, documents: Array) -> tuple[Array, Array, Array]:
    """Each document's best cosine, the number of the first passage that has it, and the cosine of its opening."""
    best, passages = np.zeros(len(documents), np.float32), np.zeros(len(documents), np.intp)
    openings = best.copy()
    for segment, places, articles in meaning.by_segment(documents):
        firsts = segment.firsts[articles]
        sizes = segment.firsts[articles + 1] - firsts
        cosines, starts = query.cosines(segment, ranges(firsts, sizes)), starts_of(sizes)[:-1]
        best[places], openings[places] = np.maximum.reduceat(cosines, starts), cosines[starts]
        peaks = np.flatnonzero(cosines == best[places].repeat(sizes))
        passages[places] = peaks[peaks.searchsorted(starts)] - starts
    return best, passages, openings
