"""Suggests corrections from the collection's own words."""

import re

import numpy as np

from indexer.analysis.tokens import token_spans
from indexer.model.arrays import Array
from indexer.model.mapped import Model

_SHORTEST = 4
_LONG = 7  # from here on, two slips are allowed
_MOST_CANDIDATES = 3000
_MOST_CORRECTIONS = 8
_OPERATOR = re.compile(r"\b(?:site|lang|after|before):\s?\S*|\btitle:", re.IGNORECASE)


def letter_bits(utf8: Array, starts: Array) -> Array:
    """For each of a table's words, a bit for each letter that it holds."""
    bits: Array = np.bitwise_or.reduceat(np.uint32(1) << (utf8 & 31), starts[:-1]) if len(utf8) else np.zeros(0)
    return bits


def nearest_word(model: Model, word: str) -> str | None:
    """The commonest of the collection's words that is the fewest slips from `word`."""
    if len(word) < _SHORTEST or not word.isalpha():
        return None
    from rapidfuzz.distance import OSA

    slips = 1 if len(word) < _LONG else 2
    utf8 = np.frombuffer(word.encode(), np.uint8)
    # A slip changes at most two of the bits.
    differing = np.bitwise_count(model.arrays["words.letters"] ^ letter_bits(utf8, np.array([0, len(utf8)])))
    near = np.flatnonzero(differing <= 2 * slips)
    starts, postings = model.arrays["words.starts"], model.word_postings.starts
    near = near[abs(starts[near + 1] - starts[near] - len(utf8)) <= slips]
    frequencies = postings[near + 1] - postings[near]
    likeliest = np.lexsort((-frequencies, differing[near]))[:_MOST_CANDIDATES]
    choices = [
        (distance, -frequency, other)
        for number, frequency in zip(near[likeliest].tolist(), frequencies[likeliest].tolist(), strict=True)
        if 0 < (distance := OSA.distance(word, other := model.words[number], score_cutoff=slips)) <= slips
    ]
    return min(choices)[2] if choices else None


def corrected(model: Model, text: str, unknown: set[str]) -> str | None:
    """The query as typed, with its `unknown` words replaced where the collection has a near one."""
    better = {word: nearest_word(model, word) for word in sorted(unknown)[:_MOST_CORRECTIONS]}
    plain = _OPERATOR.sub(lambda found: " " * len(found[0]), text)
    changes = [(start, end, word) for token, start, end in token_spans(plain) if (word := better.get(token))]
    for start, end, word in reversed(changes):
        text = text[:start] + word + text[end:]
    return text if changes else None
