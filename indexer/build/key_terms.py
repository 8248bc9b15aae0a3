"""Each article's most telling terms, which feedback and similarity use in place of its whole vector."""

from collections.abc import Iterator

import numpy as np

from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import KEY_TERMS

_LEVELS = 2**16


class TermStatistics:
    """Counted block by block."""

    def __init__(self, is_content: Array, scratch: ArrayWriter) -> None:
        self._is_content = is_content
        self._scratch = scratch
        self._articles = np.zeros(len(is_content), np.int64)
        self._uses = np.zeros(len(is_content))
        self._blocks: list[tuple[int, int, int]] = []

    def add(self, first: int, stop: int, terms: Array, documents: Array, counts: Array) -> None:
        content = self._is_content[terms]
        self._articles += np.bincount(terms, minlength=len(self._articles))
        self._uses += np.bincount(terms, counts, len(self._uses))
        self._scratch.append(f"terms.{first}", [terms[content], documents[content] - first, counts[content]], "<i4")
        self._blocks.append((first, stop, int(np.count_nonzero(content))))

    def write(self, documents: int, output: ArrayWriter) -> None:
        usual = (self._uses[self._is_content].sum() + 1) / (self._articles[self._is_content].sum() + 1)
        burstiness = (self._uses + 2 * usual) / (self._articles + 2) / usual
        output.append("terms.burstiness", np.clip(burstiness, 0.5, 2), "<f4")
        output.append("key_terms.terms", [], "<i4")
        output.append("key_terms.weights", [], "<f2")
        idf = np.log(1 + (documents - self._articles + 0.5) / (self._articles + 0.5))
        for terms, weights in self._rows(idf):
            output.append("key_terms.terms", terms, "<i4")
            output.append("key_terms.weights", weights, "<f2")

    def _rows(self, idf: Array) -> Iterator[tuple[Array, Array]]:
        for first, stop, size in self._blocks:
            terms, rows, counts = self._scratch.read(f"terms.{first}", 0, 3 * size).reshape(3, size)
            (self._scratch.folder / f"terms.{first}").unlink()
            weights = (1 + np.log(counts)) * idf[terms]
            weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
            # A term that no other article holds leads nowhere.
            shared = np.flatnonzero(self._articles[terms] > 1)
            levels = ((1 - weights[shared]) * (_LEVELS - 1)).astype(np.int64)
            # By article, then heaviest first. The place rides in the low bits, as sorting is faster than an argsort.
            place_bits = size.bit_length()
            packed = (rows[shared].astype(np.int64) * _LEVELS + levels) << place_bits | shared
            packed.sort()
            order = packed & ((1 << place_bits) - 1)
            places = np.arange(len(order)) - rows[order].searchsorted(np.arange(stop - first))[rows[order]]
            order, places = order[places < KEY_TERMS], places[places < KEY_TERMS]
            chosen, their_weights = np.zeros((2, stop - first, KEY_TERMS))
            chosen[rows[order], places], their_weights[rows[order], places] = terms[order], weights[order]
            yield chosen, their_weights
