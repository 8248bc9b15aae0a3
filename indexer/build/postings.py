"""Turns a segment's tokens into its packed stream and its lists of counts."""

from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array, Arrays, firsts_of_runs, narrowest, starts_of
from indexer.model.segment import LARGE_COUNT, MOST_DOCUMENTS, RARE

_DOCUMENT_BITS = (MOST_DOCUMENTS - 1).bit_length()
_COUNT_BITS = 24


class Counts(NamedTuple):
    """Sorted by key, then by document."""

    keys: Array
    documents: Array
    counts: Array

    def only(self, chosen: Array) -> "Counts":
        return Counts(*(column[chosen] for column in self))

    def packed(self, name: str, key_count: int) -> Arrays:
        large = np.flatnonzero(self.counts >= LARGE_COUNT)
        columns = {
            "starts": starts_of(np.bincount(self.keys, minlength=key_count)),
            "documents": self.documents,
            "counts": np.minimum(self.counts, LARGE_COUNT),
            "large.places": large,
            "large.counts": self.counts[large],
        }
        return {f"{name}.{column}": narrowest(values) for column, values in columns.items()}


def count_words(tokens: Array, sizes: Array) -> Counts:
    # Sorting both in one integer is several times faster than an argsort.
    pairs = tokens.astype(np.int64)
    pairs <<= _DOCUMENT_BITS
    pairs |= np.arange(len(sizes), dtype=np.uint16).repeat(sizes)
    pairs.sort()
    firsts = firsts_of_runs(pairs)
    pairs = pairs[firsts]
    return _unpacked(pairs, np.diff(firsts, append=len(tokens)))


def count_terms(words: Counts, terms: Array) -> Counts:
    """`terms` has the term of each of the words' postings."""
    triples = terms.astype(np.uint64)
    for bits, column in ((_DOCUMENT_BITS, words.documents), (_COUNT_BITS, words.counts.view(np.uint32))):
        triples <<= bits
        triples |= column
    triples.sort()
    counts = triples.astype(np.int32) & (2**_COUNT_BITS - 1)
    triples >>= _COUNT_BITS
    firsts = firsts_of_runs(triples)
    return _unpacked(triples[firsts], np.add.reduceat(counts, firsts) if len(firsts) else counts)


def _unpacked(pairs: Array, counts: Array) -> Counts:
    documents = pairs.astype(np.uint16)
    pairs >>= _DOCUMENT_BITS
    return Counts(pairs.astype(np.int32), documents, counts.astype(np.int32))


def packed_tokens(tokens: Array, sizes: Array, uses: Array) -> Arrays:
    """The commonest words get a code of two bytes, and the places of the others are listed."""
    common = np.sort(np.argsort(-uses, kind="stable")[:RARE])
    code_of = np.full(len(uses), RARE, np.uint16)
    code_of[common] = np.arange(len(common))
    codes = code_of[tokens]
    rare = np.flatnonzero(codes == RARE)
    columns = {"starts": starts_of(sizes), "common": common, "rare.words": tokens[rare]}
    arrays = {f"tokens.{name}": narrowest(values) for name, values in columns.items()}
    return arrays | {"tokens.codes": codes, "tokens.rare.places": rare.astype(np.uint32)}
