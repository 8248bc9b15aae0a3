"""The collection's tokens in order, a block of documents at a time."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.build.inverting import cut_evenly
from indexer.build.lexicon import Lexicon
from indexer.build.scanning import Scan
from indexer.model.arrays import Array, ArrayWriter

BLOCK_TOKENS = 1_000_000


class Block(NamedTuple):
    """Consecutive documents. The arrays have an entry for each token."""

    first: int
    stop: int
    words: Array
    documents: Array
    analyses: Array  # a single number if all its documents have the same

    def looked_up(self, table: Array) -> Array:
        """Each token's entry in one of the lexicon's tables."""
        found: Array = table[self.analyses, self.words] if self.analyses.ndim else table[self.analyses].take(self.words)
        return found


def blocks(scan: Scan, lexicon: Lexicon, scratch: ArrayWriter) -> Iterator[Block]:
    for first, stop in pairwise(cut_evenly(scan.starts, BLOCK_TOKENS)):
        words = lexicon.renumbering.take(scratch.read("tokens", int(scan.starts[first]), int(scan.starts[stop])))
        sizes, analyses = np.diff(scan.starts[first : stop + 1]), scan.analyses[first:stop]
        documents = np.arange(first, stop, dtype=np.int32).repeat(sizes)
        yield Block(first, stop, words, documents, analyses.repeat(sizes) if np.ptp(analyses) else analyses[0])


def write_stream(scan: Scan, lexicon: Lexicon, output: ArrayWriter, scratch: ArrayWriter) -> Array:
    """Returns the length of each document, stop words left out."""
    lengths = np.zeros(len(scan.analyses), np.int32)
    output.append("tokens.starts", scan.starts, "<i8")
    output.append("tokens.words", [], "<i4")
    for block in blocks(scan, lexicon, scratch):
        output.append("tokens.words", block.words, "<i4")
        so_far = np.concatenate([[0], np.cumsum(block.looked_up(lexicon.is_content), dtype=np.int32)])
        bounds = scan.starts[block.first : block.stop + 1]
        lengths[block.first : block.stop] = np.diff(so_far[bounds - bounds[0]])
    output.append("documents.length", lengths, "<i4")
    return lengths
