"""A segment: some articles with their own vocabulary and counts, as docs/model-format.md describes it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.model.arrays import Array, Arrays, places_in, ranges
from indexer.model.memory import remembered
from indexer.model.sections import Sections
from indexer.model.strings import Strings, Texts, Vocabulary

MOST_DOCUMENTS = 2**16  # so that a posting's document takes two bytes
KEY_TERMS = 48
RARE = 2**16 - 1  # the code of every word that has none of its own
LARGE_COUNT = 255  # stands for itself and for any larger count
# Reading a token at a given place costs about as much as passing over this many in order.
_SCANNED_PER_READ = 32


class Lists:
    """For each key, its documents in rising order and how often it occurs in each."""

    def __init__(self, arrays: Arrays, name: str) -> None:
        self.starts, self.documents = arrays[f"{name}.starts"], arrays[f"{name}.documents"]
        self._arrays, self._name = arrays, name

    def __getitem__(self, key: int) -> tuple[Array, Array]:
        start, stop = self.starts.item(key), self.starts.item(key + 1)
        return self.documents[start:stop], self.counts(start, stop)

    def sizes(self) -> Array:
        return np.diff(self.starts).astype(np.int64)

    def sizes_of(self, keys: Array) -> Array:
        sizes: Array = (self.starts.take(keys + 1) - self.starts.take(keys)).astype(np.int64)
        return sizes

    def counts(self, start: int, stop: int) -> Array:
        """Of the postings between two places."""
        counts, places = self._arrays[f"{self._name}.counts"][start:stop], self._arrays[f"{self._name}.large.places"]
        first, last = places.searchsorted([start, stop]) if len(places) else (0, 0)
        if first < last:
            counts = counts.astype(np.int32)
            counts[places[first:last].astype(np.int64) - start] = self._arrays[f"{self._name}.large.counts"][first:last]
        return counts


class Segment:
    """Documents, words and terms are known by their numbers within it. `live` masks the documents not deleted."""

    def __init__(self, arrays: Arrays, live: Array | None = None) -> None:
        self.arrays = arrays
        self.size = len(arrays["documents.id"])
        self.live = live
        self.records = Strings(arrays, "records")
        self.word_terms = {one: arrays[name] for one in ANALYSES if (name := f"word_terms.{one}") in arrays}
        self.key_terms = arrays["key_terms.terms"].reshape(-1, KEY_TERMS)
        self.key_weights = arrays["key_terms.weights"].reshape(-1, KEY_TERMS)
        self.sections = Sections(arrays) if "sections.starts" in arrays else None
        self._open_tables()

    def _open_tables(self) -> None:
        self.words: Strings = Vocabulary(self.arrays, "words")
        self.terms: Strings = Vocabulary(self.arrays, "terms")
        self.texts: Strings | Texts = Texts(self.arrays, "texts")
        self.term_lists, self._word_lists = Lists(self.arrays, "term_postings"), Lists(self.arrays, "word_postings")
        self._codes = self.arrays["tokens.codes"]

    @cached_property
    def field_words(self) -> Vocabulary | None:
        """None in a segment of an earlier release."""
        return Vocabulary(self.arrays, "field_words") if "field_words.starts" in self.arrays else None

    @cached_property
    def field_lists(self) -> Lists:
        return Lists(self.arrays, "field_postings")

    @cached_property
    def live_documents(self) -> Array:
        return np.arange(self.size) if self.live is None else np.flatnonzero(self.live)

    def outline(self, document: int) -> str | None:
        return self._outlines[document] or None if self._outlines is not None else None

    @cached_property
    def _outlines(self) -> Texts | None:
        """Only a segment in which some article has one holds them."""
        return Texts(self.arrays, "outlines") if "outlines.starts" in self.arrays else None

    @property
    def variety(self) -> int:
        """The distinct terms of each live document, stop words aside, added up."""
        return int(self.arrays["documents.variety"][self.live_documents].sum())

    def word_list(self, word: int) -> tuple[Array, Array]:
        """A word that is the only form of its only term has no list of its own."""
        documents, counts = self._word_lists[word]
        if len(documents):
            return documents, counts
        return self.term_lists[min(table.item(word) for table in self.word_terms.values())]

    def word_frequencies(self, words: Array) -> Array:
        """Deleted documents count too."""
        own = self._word_lists.sizes_of(words)
        terms = np.minimum.reduce([table.take(words).astype(np.int64) for table in self.word_terms.values()])
        return np.where(own, own, self.term_lists.sizes_of(terms))

    @cached_property
    def word_shapes(self) -> tuple[Array, Array]:
        return self.words.shapes()

    def term_of(self, word: int | None, analysis: str) -> int | None:
        """None unless an article of that analysis holds the word."""
        term = self.word_terms[analysis].item(word) if word is not None and analysis in self.word_terms else -1
        return term if 0 <= term < len(self.terms) else None

    @cached_property
    def token_starts(self) -> Array:
        return self.arrays["tokens.starts"].astype(np.int64)

    def tokens(self, document: int) -> Array:
        """A document's words in order: its title, then its text."""
        start, stop = self.token_starts.item(document), self.token_starts.item(document + 1)
        words: Array = self._word_of_code.take(self._codes[start:stop])
        if len(rare := (words < 0).nonzero()[0]):
            words[rare] = self.words_at(rare + start)
        return words

    def places_of(self, documents: Array) -> tuple[Array, Array]:
        """The places of their tokens, and how many each has."""
        firsts = self.token_starts[documents]
        sizes = self.token_starts[1:][documents] - firsts
        return ranges(firsts, sizes), sizes

    def occurrences(self, terms: Sequence[int], documents: Array, most: int) -> tuple[Array, Array, Array]:
        """Where these terms, given in rising order, stand among the first `most` tokens of each document.

        Returns a place in `terms`, a place in `documents` and an offset for each occurrence.
        """
        is_wanted = np.zeros(len(self._word_of_code), bool)
        for term in terms:
            is_wanted[self._codes_of(term)] = True
        firsts = self.token_starts.take(documents)
        sizes = np.minimum(self.token_starts.take(documents + 1) - firsts, most)
        codes, ends = self._codes.data, sizes.cumsum()
        read = b"".join([codes[a:b] for a, b in zip(firsts.tolist(), (firsts + sizes).tolist(), strict=True)])
        found = is_wanted.take(np.frombuffer(read, self._codes.dtype)).nonzero()[0]
        rows = ends.searchsorted(found, side="right")
        offsets = found - (ends - sizes).take(rows)
        # Rare words share a code, and a word has another term in another language.
        words = self.words_at(firsts.take(rows) + offsets)
        analyses = self.arrays["documents.analysis"].take(documents).take(rows)
        held = np.zeros(len(words), np.intp)
        for analysis, table in self.word_terms.items():
            np.copyto(held, table.take(words), where=analyses == ANALYSES.index(analysis))
        which, is_held = places_in(np.array(terms), held)
        return which[is_held], rows[is_held], offsets[is_held]

    def words_of(self, term: int) -> Array:
        return np.flatnonzero(self.word_terms[self.terms[term][:2]] == term)

    @remembered()
    def _codes_of(self, term: int) -> Array:
        codes, is_common = places_in(self._word_of_code[:-1], self.words_of(term).astype(np.int32))
        return np.where(is_common, codes, len(self._word_of_code) - 1)

    def words_at(self, places: Array) -> Array:
        codes = self._codes.take(places)
        words: Array = self._word_of_code.take(codes)
        if len(rare := (codes == RARE).nonzero()[0]):
            listed = self.arrays["tokens.rare.places"]
            words[rare] = self.arrays["tokens.rare.words"].take(listed.searchsorted(places[rare].astype(listed.dtype)))
        return words

    def positions(self, word: int) -> Array:
        """Where a word stands among all the tokens."""
        code = int(self._word_of_code[:-1].searchsorted(word))
        if self._word_of_code[code] == word:
            return np.flatnonzero(self._codes == code)
        found: Array = self.arrays["tokens.rare.places"][self.arrays["tokens.rare.words"] == word].astype(np.int64)
        return found

    def phrase_places(self, words: Sequence[int]) -> tuple[Array, Array]:
        """The document of each place where these words stand together, and how far into it that is."""
        lists = [self.word_list(word)[0] for word in words]
        rarest = min(range(len(words)), key=lambda step: len(lists[step]))
        candidates = lists[rarest]
        for other in lists:
            candidates = candidates[other.take(other.searchsorted(candidates), mode="clip") == candidates]
        if len(candidates) * _SCANNED_PER_READ > self.size:
            places = self.positions(words[rarest])
        else:
            places = self.places_of(candidates)[0]
            places = places[self.words_at(places) == words[rarest]]
        starts, places = self.token_starts, places - rarest
        places = places[(places >= 0) & (places + len(words) <= starts[-1])]
        for step, word in enumerate(words):
            places = places[self.words_at(places + step) == word]
        documents = starts.searchsorted(places, side="right") - 1
        offsets, title = places - starts[documents], self.arrays["documents.title_length"][documents]
        within = (places + len(words) <= starts[documents + 1]) & ((offsets >= title) | (offsets + len(words) <= title))
        return documents[within], offsets[within]

    @cached_property
    def _word_of_code(self) -> Array:
        """Its last entry stands for the rare words."""
        return np.concatenate([self.arrays["tokens.common"], [-1]], dtype=np.int32)
