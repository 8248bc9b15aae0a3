"""Turns a segment's tokens into its packed stream and its lists of counts."""

from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array, Arrays, firsts_of_runs, narrowest, starts_of
from indexer.model.segment import LARGE_COUNT, MOST_DOCUMENTS, RARE

_DOCUMENT_BITS = (MOST_DOCUMENTS - 1).bit_length()
_ROWS_AT_ONCE = 2**17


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


def count_words(tokens: Array, sizes: Array, word_count: int) -> Counts:
    documents = np.arange(len(sizes), dtype=np.uint16).repeat(sizes)
    return _summed(Counts(tokens, documents, np.broadcast_to(np.int32(1), len(tokens))), word_count)


def count_terms(words: Counts, terms: Array, term_count: int) -> Counts:
    """`terms` has the term of each of the words' postings."""
    return _summed(words._replace(keys=terms), term_count)


def _summed(unsorted: Counts, key_count: int) -> Counts:
    """Sorting all three in one integer is several times faster than an argsort."""
    count_bits = min(31, 64 - _DOCUMENT_BITS - key_count.bit_length())
    triples = unsorted.keys.astype(np.uint64)
    for bits, column in ((_DOCUMENT_BITS, unsorted.documents), (count_bits, unsorted.counts.view(np.uint32))):
        triples <<= bits
        triples |= column
    triples.sort()
    # The rest is done in pieces, to spare memory. No piece ends between two rows that are to be added up.
    cuts = np.unique(triples.searchsorted(triples[::_ROWS_AT_ONCE] >> count_bits << count_bits))
    columns, size = Counts(*(np.empty(len(triples), kind) for kind in (np.int32, np.uint16, np.int32))), 0
    for piece in np.split(triples, cuts)[1:]:
        counts = piece.astype(np.int32) & (2**count_bits - 1)
        piece >>= count_bits
        firsts = firsts_of_runs(piece)
        pairs, places = piece[firsts], slice(size, size := size + len(firsts))
        columns.keys[places], columns.documents[places] = pairs >> _DOCUMENT_BITS, pairs.astype(np.uint16)
        columns.counts[places] = np.add.reduceat(counts, firsts, dtype=np.int32)
    return Counts(*(column[:size] for column in columns))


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
