"""Each article's most telling terms, which feedback and similarity use in place of its whole vector."""

from collections.abc import Sequence

import numpy as np

from indexer.build.postings import Counts
from indexer.model.arrays import Array, Arrays, narrowest, places_in, starts_of
from indexer.model.segment import KEY_TERMS, Segment

_LEVEL_BITS = 16


def packed_key_terms(content: Counts, documents: int, keys: Array, neighbours: Sequence[Segment]) -> Arrays:
    """`content` has no stop words. How rare a term is, is judged in this segment and its `neighbours` together."""
    held = np.bincount(content.keys, minlength=len(keys))
    for segment in neighbours:
        order = segment.arrays["terms.key"].argsort()
        places, is_there = places_in(segment.arrays["terms.key"][order], keys)
        held[is_there] += segment.term_lists.sizes()[order[places[is_there]]]
    total = documents + sum(segment.size for segment in neighbours)
    idf = np.log(1 + (total - held + 0.5) / (held + 0.5)).astype(np.float32)
    weights = (1 + np.log(content.counts, dtype=np.float32)) * idf[content.keys]
    weights /= np.sqrt(np.bincount(content.documents, weights**2)).astype(np.float32)[content.documents]
    # A term that no other article holds leads nowhere.
    shared = np.flatnonzero(held[content.keys] > 1)
    # By article, then heaviest first. The place rides in the low bits, as sorting is faster than an argsort.
    order = content.documents[shared].astype(np.int64)
    starts = starts_of(np.bincount(order, minlength=documents))
    levels, place_bits = (
        ((1 - weights[shared]).clip(0) * (2**_LEVEL_BITS - 1)).astype(np.uint16),
        len(weights).bit_length(),
    )
    for bits, column in ((_LEVEL_BITS, levels), (place_bits, shared)):
        order <<= bits
        order |= column
    order.sort()
    wanted = starts[:-1, None] + np.arange(KEY_TERMS)
    is_there = wanted < starts[1:, None]
    chosen = order[wanted[is_there]] & (2**place_bits - 1)
    terms, their_weights = np.zeros(wanted.shape, np.int32), np.zeros(wanted.shape, np.float16)
    terms[is_there], their_weights[is_there] = content.keys[chosen], weights[chosen]
    return {"key_terms.terms": narrowest(terms), "key_terms.weights": their_weights}
