"""What a sample of pages teaches about a topic, with no labels but the scores of the topic's own terms.

A page is believed by the company it keeps: the scores of its nearest neighbours, and its likeness to the accepted
pages as a whole (Rocchio's classifier). Its own verdicts never become labels, so it cannot drift.
Each language is learned apart, or the language that most accepted pages are in would itself pass for the topic.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smartspider.topics.belief import EXCLUDED, Example, are_enough, belief_from
from smartspider.topics.everyday import commonest_language, read_wording

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

_NEIGHBOURS = 30
# An imagined off-topic neighbour, so that a page which is like no other is not taken for one of the majority.
_DOUBT = 0.02
_OWN_SHARE = 0.3  # of an example's label, the rest being its neighbours'
_ENOUGH = 0.4
_LEAST_LIKENESS, _SURE_LIKENESS = 0.3, 0.85
# A page with none of the topic's terms needs so many times the evidence, and this likeness.
_WITHOUT_TERMS, _LIKENESS_WITHOUT_TERMS = 1.2, 0.6
_TELLING_WORDS = 10


class _Vector(NamedTuple):
    columns: Places
    weights: Floats


class Classifier:
    """In a language with too few examples on either side of the threshold, the topic's terms have the last word."""

    def __init__(self, examples: Sequence[Example]) -> None:
        pages = [read_wording(example.words.split()) for example in examples]
        self._usual = commonest_language(pages)
        by_language = defaultdict(list)
        for example, page in zip(examples, pages, strict=True):
            by_language[page.language_or(self._usual)].append(Example(example.strength, " ".join(page.words)))
        self._lessons = {
            language: _Lesson(some)
            for language, some in by_language.items()
            if are_enough(len(some), sum(example.strength >= 1 for example in some))
        }

    def belief(self, words: str, strength: float) -> float:
        """From 0 to 1, and on topic from a half."""
        lesson, telling = self._read(words)
        return lesson.belief(telling, strength) if lesson else belief_from(strength)

    def can_reject(self, words: str) -> bool:
        lesson, _ = self._read(words)
        return bool(lesson and lesson.can_reject)

    def telling_words(self, words: str) -> list[str]:
        """The words of a page that speak most for the topic."""
        lesson, telling = self._read(words)
        return lesson.telling_words(telling) if lesson else []

    def _read(self, words: str) -> tuple["_Lesson | None", str]:
        page = read_wording(words.split())
        return self._lessons.get(page.language_or(self._usual)), " ".join(page.words)


class _Lesson:
    """What the examples of one language teach."""

    def __init__(self, examples: Sequence[Example]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # a second and 70 MB, which most runs never need

        self._coherent = self.can_reject = False
        self._words: list[str] = []
        self._vectorizer = TfidfVectorizer(analyzer=str.split, min_df=2, sublinear_tf=True, smooth_idf=False)
        try:
            self._vectorizer.fit(example.words for example in examples)
        except ValueError:  # no two pages share a word
            return
        # ln((pages + 1) / pages with the word). The usual 1 is taken off, so that a word on every page hardly counts.
        self._vectorizer.idf_ = self._vectorizer.idf_ - 1 + np.log1p(1 / len(examples))
        self._vectors = self._vectorizer.transform(example.words for example in examples)
        self._words = self._vectorizer.get_feature_names_out().tolist()
        self._by_word = self._vectors.tocsc()
        self._places = {example.words: place for place, example in enumerate(examples)}

        self._labels = np.array([belief_from(example.strength) for example in examples])
        accepted = self._labels >= 0.5
        self._shares = np.where(accepted, 1 / accepted.sum(), -1 / (~accepted).sum())
        self._direction = self._shares @ self._vectors
        along = np.array([self._along(self._row(place), place) for place in range(len(examples))])
        self._unlike = float(np.quantile(along[~accepted], 0.3))
        self._is_mostly_accepted = accepted.mean() > 2 / 3
        self._typical = float(np.median(along[accepted]))
        self._span = self._typical - self._unlike
        # Accepted pages that have nothing in common, beyond chance, teach nothing.
        self._coherent = self._span > 2 * float(np.median(np.abs(along[~accepted] - np.median(along[~accepted]))))
        # Turning pages down takes much evidence, and a collection that is plainly not all about the topic.
        self.can_reject = self._coherent and len(examples) >= 200 and 30 <= accepted.sum() < len(examples) / 3

    def belief(self, words: str, strength: float) -> float:
        """An example is judged by the others, never by itself."""
        own = belief_from(strength)
        if strength == EXCLUDED or not self._coherent:
            return own
        place = self._places.get(words)
        vector = self._vector(words)
        rows, shares = self._neighbours(vector, place) if place is None else self._graph[place]
        along = self._along(vector, place)
        likeness = min(max((along - self._unlike) / self._span, 0.0), 1.5)
        evidence = (float(shares @ self._smoothed[rows]) + 0.2 * own + 0.3 * likeness) / 1.5 / _ENOUGH
        if strength < 1:
            # Pages that lack the terms may be each other's nearest, yet be just like the accepted ones.
            evidence = min(max(evidence, likeness / _SURE_LIKENESS), likeness / _LEAST_LIKENESS)
        if not strength:
            evidence = min(evidence / _WITHOUT_TERMS, likeness / _LIKENESS_WITHOUT_TERMS)
            # Where most examples are accepted, a page that is like neither side would go with them.
            if self._is_mostly_accepted and along < self._typical / 2:
                evidence = min(evidence, likeness / 2)
        return belief_from(evidence)

    def telling_words(self, words: str) -> list[str]:
        if not self._words:
            return []
        vector = self._vector(words)
        points = vector.weights * self._direction[vector.columns]
        return [self._words[vector.columns[at]] for at in np.argsort(-points)[:_TELLING_WORDS] if points[at] > 0]

    @cached_property
    def _graph(self) -> list[tuple[Places, Floats]]:
        return [self._neighbours(self._row(place), place) for place in range(len(self._labels))]

    @cached_property
    def _smoothed(self) -> Floats:
        around = np.array([shares @ self._labels[rows] for rows, shares in self._graph])
        return np.asarray(_OWN_SHARE * self._labels + (1 - _OWN_SHARE) * around, dtype=np.float64)

    def _vector(self, words: str) -> _Vector:
        if words in self._places:
            return self._row(self._places[words])
        # As `transform`, whose checks cost several times as much as one page's arithmetic.
        vocabulary = self._vectorizer.vocabulary_
        counts = Counter(vocabulary[word] for word in words.split() if word in vocabulary)
        columns = np.array(sorted(counts), dtype=np.intp)
        weights = (1 + np.log([counts[column] for column in columns.tolist()])) * self._vectorizer.idf_[columns]
        return _Vector(columns, weights / (np.linalg.norm(weights) or 1))

    def _row(self, place: int) -> _Vector:
        span = slice(*self._vectors.indptr[place : place + 2])
        return _Vector(self._vectors.indices[span], self._vectors.data[span])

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
