"""Reads a model of format 1 as one segment, until the next build replaces it."""

import re
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from indexer.model.arrays import Array, Arrays
from indexer.model.packs import map_file
from indexer.model.segment import Lists, Segment
from indexer.model.strings import Strings

FOLDER_PATTERN = re.compile(r"build-[0-9a-f]{12}")
_K1, _B = 1.2, 0.75


def open_folder(root: Path, fields: dict[str, Any]) -> "FirstSegment":
    """`fields` are the manifest's. Each array is a file of its own."""
    if not FOLDER_PATTERN.fullmatch(fields["folder"]):
        raise ValueError(f"{fields['folder']} is not the name of a build")
    arrays = {
        name: np.frombuffer(map_file(root / fields["folder"] / Path(name).name, size, ends), dtype)
        for name, (dtype, size, ends) in fields["files"].items()
    }
    return FirstSegment(arrays, fields["average_length"])


class WeighedLists(Lists):
    """They hold BM25's saturation, from which the counts follow."""

    def __init__(self, arrays: Arrays, name: str, average_length: float) -> None:
        super().__init__(arrays, name)
        self._average_length = average_length

    def counts(self, start: int, stop: int) -> Array:
        weights = self._arrays[f"{self._name}.weights"][start:stop].astype(np.float64)
        lengths = self._arrays["documents.length"][self.documents[start:stop]] / self._average_length
        counts: Array = np.rint(weights * _K1 * (1 - _B + _B * lengths) / (_K1 + 1 - weights)).astype(np.int32)
        return counts


class FirstSegment(Segment):
    def __init__(self, arrays: Arrays, average_length: float) -> None:
        self.average_length = average_length
        # Alone in its model, it can know a term by its number.
        arrays["terms.key"] = np.arange(len(arrays["terms.word"]), dtype=np.uint32)
        super().__init__(arrays)

    def _open_tables(self) -> None:
        self.words, self.terms, self.texts = (Strings(self.arrays, name) for name in ("words", "terms", "texts"))
        self.term_lists = WeighedLists(self.arrays, "term_postings", self.average_length)
        self._word_lists = WeighedLists(self.arrays, "word_postings", self.average_length)
        self._codes = self.arrays["tokens.words"]

    @cached_property
    def _word_of_code(self) -> Array:
        """Each word is its own code."""
        return np.arange(len(self.words) + 1, dtype=np.int32)

    @property
    def variety(self) -> int:
        spans = (self.terms.range_of(f"{analysis}:") for analysis in self.word_terms)
        return sum(self.term_lists.starts.item(stop) - self.term_lists.starts.item(first) for first, stop in spans)

    def word_frequencies(self, words: Array) -> Array:
        return self._word_lists.sizes_of(words)

    def words_at(self, places: Array) -> Array:
        words: Array = self._codes.take(places)
        return words

    def positions(self, word: int) -> Array:
        start, stop = self.arrays["word_positions.starts"][word : word + 2].tolist()
        return self.arrays["word_positions.positions"][start:stop].astype(np.int64)
