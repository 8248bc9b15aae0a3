"""What a sample of pages teaches about a topic, with no labels but the scores of the topic's own terms.

A page is believed by the company it keeps: the scores of its nearest neighbours, and its likeness to the accepted
pages as a whole (Rocchio's classifier). Its own verdicts never become labels, so it cannot drift.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from smartspider.topics.belief import EXCLUDED, belief_from
from smartspider.topics.examples import Example

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

_NEIGHBOURS = 30
# An imagined off-topic neighbour, so that a page which is like no other is not taken for one of the majority.
_DOUBT = 0.02
_OWN_SHARE = 0.3  # of an example's label, the rest being its neighbours'
_ENOUGH = 0.4
_LEAST_LIKENESS, _SURE_LIKENESS = 0.3, 0.85
_TELLING_WORDS = 10


class _Vector(NamedTuple):
    columns: Places
    weights: Floats


class Classifier:
    """Needs examples on both sides of the threshold."""

    def __init__(self, examples: Sequence[Example]) -> None:
        # Each page's words are counted twice, as holding the counts of all would take far more memory.
        pages_with: Counter[str] = Counter()
        for example in examples:
            pages_with.update(dict.fromkeys(example.words.split()).keys())
        self._words = [word for word, pages in pages_with.items() if pages > 1]
        self._columns = {word: column for column, word in enumerate(self._words)}
        frequencies = np.array([pages_with[word] for word in self._words], dtype=np.intp)
        self._idf = np.log((len(examples) + 1) / frequencies)
        self._vectors = [self._vector(Counter(example.words.split())) for example in examples]
        self._places = {example.words: place for place, example in enumerate(examples)}

        columns = np.concatenate([vector.columns for vector in self._vectors])
        weights = np.concatenate([vector.weights for vector in self._vectors])
        rows = np.repeat(np.arange(len(examples)), [len(vector.columns) for vector in self._vectors])
        self._by_word = sparse.csc_array((weights, (rows, columns)), (len(examples), len(self._words)))

        self._labels = np.array([belief_from(example.strength) for example in examples])
        accepted = self._labels >= 0.5
        self._shares = np.where(accepted, 1 / accepted.sum(), -1 / (~accepted).sum())
        self._direction = np.bincount(columns, weights * self._shares[rows], len(self._words))
        along = np.array([self._along(vector, place) for place, vector in enumerate(self._vectors)])
        self._unlike = float(np.quantile(along[~accepted], 0.3))
        self._span = float(np.median(along[accepted])) - self._unlike
        # Accepted pages that have nothing in common, beyond chance, teach nothing.
        self._coherent = self._span > 2 * float(np.median(np.abs(along[~accepted] - np.median(along[~accepted]))))
        # Turning pages down takes much evidence, and a collection that is plainly not all about the topic.
        self.can_reject = self._coherent and len(examples) >= 200 and 30 <= accepted.sum() < len(examples) / 3

    def belief(self, words: str, strength: float) -> float:
        """From 0 to 1, and on topic from a half. An example is judged by the others, never by itself."""
        own = belief_from(strength)
        if strength == EXCLUDED or not self._coherent:
            return own
        place = self._places.get(words)
        vector = self._vector(Counter(words.split())) if place is None else self._vectors[place]
        rows, shares = self._neighbours(vector, place) if place is None else self._graph[place]
        likeness = min(max((self._along(vector, place) - self._unlike) / self._span, 0.0), 1.5)
        evidence = (float(shares @ self._smoothed[rows]) + 0.2 * own + 0.3 * likeness) / 1.5 / _ENOUGH
        if strength < 1:
            # Pages that lack the terms may be each other's nearest, yet be just like the accepted ones.
            evidence = min(max(evidence, likeness / _SURE_LIKENESS), likeness / _LEAST_LIKENESS)
        return belief_from(evidence)

    def telling_words(self, words: str) -> list[str]:
        """The words of a page that speak most for the topic."""
        vector = self._vector(Counter(words.split()))
        points = vector.weights * self._direction[vector.columns]
        return [self._words[vector.columns[at]] for at in np.argsort(-points)[:_TELLING_WORDS] if points[at] > 0]

    @cached_property
    def _graph(self) -> list[tuple[Places, Floats]]:
        return [self._neighbours(vector, place) for place, vector in enumerate(self._vectors)]

    @cached_property
    def _smoothed(self) -> Floats:
        around = np.array([shares @ self._labels[rows] for rows, shares in self._graph])
        return np.asarray(_OWN_SHARE * self._labels + (1 - _OWN_SHARE) * around, dtype=np.float64)

    def _vector(self, counts: Counter[str]) -> _Vector:
        """Sublinear TF-IDF, of length 1."""
        known = [word for word in counts if word in self._columns]
        columns = np.array([self._columns[word] for word in known], dtype=np.intp)
        weights = (1 + np.log([counts[word] for word in known])) * self._idf[columns]
        return _Vector(columns, weights / (np.sqrt(weights @ weights) or 1.0))

    def _along(self, vector: _Vector, place: int | None) -> float:
        itself = 0.0 if place is None or not len(vector.columns) else self._shares[place]
        return float(vector.weights @ self._direction[vector.columns] - itself)

    def _neighbours(self, vector: _Vector, place: int | None) -> tuple[Places, Floats]:
        """The most similar examples, and the share of the vote that each has."""
        cosines = self._by_word[:, vector.columns] @ vector.weights
        if place is not None:
            cosines[place] = 0
        rows = np.argpartition(-cosines, min(_NEIGHBOURS, len(cosines) - 1))[:_NEIGHBOURS].copy()
        votes = cosines[rows] ** 2
        return rows, votes / (votes.sum() + _DOUBT)
