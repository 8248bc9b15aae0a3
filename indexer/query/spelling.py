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
    utf8 = np.frombuffer(word.encode(), np.uint8)
    own, letters = letter_bits(utf8, np.array([0, len(utf8)])), model.arrays["words.letters"]
    most_slips = 1 if len(word) < _LONG else 2
    # A slip takes away at most one letter and brings at most one, and one that changes the length does only one.
    near = np.flatnonzero(np.bitwise_count(letters ^ own) <= 2 * most_slips)
    starts = model.arrays["words.starts"]
    longer = starts[near + 1] - starts[near] - len(utf8)
    fewest_slips = np.maximum(
        np.bitwise_count(letters[near] & ~own) + np.maximum(-longer, 0),
        np.bitwise_count(own & ~letters[near]) + np.maximum(longer, 0),
    )
    found = (_commonest(model, word, near[fewest_slips <= slips], slips) for slips in range(1, most_slips + 1))
    return next(filter(None, found), None)


def _commonest(model: Model, word: str, candidates: Array, slips: int) -> str | None:
    from rapidfuzz.distance import OSA

    starts = model.word_postings.starts
    order = np.argsort(starts[candidates] - starts[candidates + 1], kind="stable")[:_MOST_CANDIDATES]
    others = map(model.words.__getitem__, candidates[order].tolist())
    return next((other for other in others if OSA.distance(word, other, score_cutoff=slips) == slips), None)


def corrected(model: Model, text: str, unknown: set[str]) -> str | None:
    """The query as typed, with its `unknown` words replaced where the collection has a near one."""
    better = {word: nearest_word(model, word) for word in sorted(unknown)[:_MOST_CORRECTIONS]}
    plain = _OPERATOR.sub(lambda found: " " * len(found[0]), text)
    spans = token_spans(plain, model.analysis_version)
    changes = [(start, end, word) for token, start, end in spans if (word := better.get(token))]
    for start, end, word in reversed(changes):
        text = text[:start] + word + text[end:]
    return text if changes else None
