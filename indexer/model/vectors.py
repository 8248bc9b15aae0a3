"""The TF-IDF vector space, derived from the segments' counts without scikit-learn.

A feature is a stem in any language. It is counted as its terms are, less the uses of the vectorizer's own stop words.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from indexer.analysis.stemming import ANALYSES, stem_in
from indexer.model.arrays import Array, firsts_of_runs, places_in, starts_of
from indexer.model.mapped import Model
from indexer.model.packs import let_go
from indexer.model.segment import Segment

_POSTINGS_AT_ONCE = 2**17  # so that the work on them stays in the processor's cache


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


class _Counts:
    """One segment's."""

    def __init__(self, segment: Segment, stop_words: dict[str, frozenset[str]]) -> None:
        self.segment = segment
        self._stop_words = stop_words

    def of(self, term: int) -> tuple[Array, Array]:
        """Some of the counts may be 0."""
        documents, counts = self.segment.term_lists[term]
        counts = counts.astype(np.int32)
        listed = self._stop_words.get(self.segment.terms[term][:2], ())
        for word in (one for one in self.segment.words_of(term).tolist() if self.segment.words[one] in listed):
            having, uses = self.segment.word_list(word)
            places, is_of_term = places_in(documents, having)  # the others are in another language
            counts[places[is_of_term]] -= uses[is_of_term]
        return documents, counts

    def between(self, first: int, stop: int) -> tuple[Array, Array]:
        """The postings of some neighbouring terms. A count is 0 in a deleted document."""
        lists = self.segment.term_lists
        start, end = lists.starts.item(first), lists.starts.item(stop)
        documents, counts = lists.documents[start:end], lists.counts(start, end).astype(np.int32)
        for term in (term for term in self._terms_of_stop_words if first <= term < stop):
            is_stop_word = self.segment.terms[term][2] == "!"
            places = slice(lists.starts.item(term) - start, lists.starts.item(term + 1) - start)
            counts[places] = 0 if is_stop_word else self.of(term)[1]
        if self.segment.live is not None:
            counts *= self.segment.live.take(documents)
        return documents, counts

    def pieces(self) -> Iterator[tuple[slice, Array, Array, Array]]:
        """All its terms, a few at a time: which they are, the sizes of their lists, and their postings."""
        lists = self.segment.term_lists
        sizes, firsts = lists.sizes(), firsts_of_runs(lists.starts[:-1].astype(np.int64) // _POSTINGS_AT_ONCE).tolist()
        for first, stop in pairwise([*firsts, len(sizes)]):
            yield slice(first, stop), sizes[first:stop], *self.between(first, stop)

    @cached_property
    def _terms_of_stop_words(self) -> set[int]:
        segment, lists = self.segment, self._stop_words.items()
        terms = (segment.term_of(word, name) for name, words in lists for word in segment.words.numbers_of(words))
        return {term for term in terms if term is not None}


class Vectors:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._formula = model.manifest.options["idf"]

    @cached_property
    def _counts(self) -> list[_Counts]:
        return [_Counts(one, self._model.vector_stop_words) for one in self._model.segments if len(one.terms)]

    def column(self, stem: str) -> tuple[Array, Array, float]:
        """The documents that have a feature, its weight in each of their unit vectors, and its idf."""
        found = ((one, one.segment.terms.find(f"{analysis}:{stem}")) for one in self._counts for analysis in ANALYSES)
        documents, counts = self._model.gathered(
            (one.segment, *one.of(term)) for one, term in found if term is not None
        )
        documents, counts = documents[counts > 0], counts[counts > 0]
        if not len(documents):
            return documents, counts, 0.0
        idf = float(inverse_frequencies(np.array(len(documents)), self._model.size, self._formula))
        return documents, counts * idf / self.norms[documents], idf

    @cached_property
    def norms(self) -> Array:
        """The length of each document's vector, or 1 for an empty one. A finished build has saved them."""
        if "norms" in self._model.whole:
            return self._model.whole["norms"]
        squares = np.zeros(self._model.size)
        for one, features in zip(self._counts, self._fitted[2], strict=True):
            idf, sums = np.append(self.idf, 0).take(features), np.zeros(one.segment.size)
            for terms, sizes, documents, counts in one.pieces():
                sums += np.bincount(documents, np.square(idf[terms].repeat(sizes) * counts), len(sums))
            documents, sums = self._model.numbered(one.segment, np.arange(len(sums)), sums)
            squares[documents] = sums
            let_go(one.segment.arrays)
        return np.sqrt(np.where(squares, squares, 1))

    def entries(self) -> Iterator[tuple[Segment, Array, Array]]:
        """For each of a segment's term postings, its feature's number and its count. A count of 0 has no feature."""
        for one, features in zip(self._counts, self._fitted[2], strict=True):
            if self.vocabulary:
                yield one.segment, features.repeat(one.segment.term_lists.sizes()), one.between(0, len(features))[1]

    @property
    def vocabulary(self) -> dict[str, int]:
        return self._fitted[0]

    @property
    def idf(self) -> Array:
        return self._fitted[1]

    @cached_property
    def _fitted(self) -> tuple[dict[str, int], Array, list[Array]]:
        """The features' numbers in sorted order, their idf, and the feature of each segment's terms."""
        numbers: dict[str, int] = {}
        found = []
        for one in self._counts:
            held = np.zeros(len(one.segment.terms), np.int32)
            for some, sizes, _, counts in one.pieces():
                held[some] = np.add.reduceat(counts > 0, starts_of(sizes)[:-1], dtype=np.int32)
            terms = np.flatnonzero(held)
            stems = map(stem_in, one.segment.terms.at(terms.tolist()))
            features = np.zeros(len(held), np.int32)
            features[terms] = [numbers.setdefault(stem, len(numbers)) for stem in stems]
            found.append((features, held))
            let_go(one.segment.arrays)
        ordered = sorted(numbers)
        place_of = np.zeros(len(numbers) + 1, np.int32)
        place_of[list(map(numbers.__getitem__, ordered))] = np.arange(len(ordered))
        numbers.clear()
        frequencies = np.zeros(len(place_of))
        for features, held in found:
            frequencies += np.bincount(place_of[features], held, len(place_of))
        idf = inverse_frequencies(frequencies[:-1], self._model.size, self._formula)
        return dict(zip(ordered, range(len(ordered)), strict=True)), idf, [place_of[features] for features, _ in found]
