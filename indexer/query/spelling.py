"""Suggests corrections from the collection's own words."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indexer.analysis.tokens import token_spans
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.words import QueryWord

_SHORTEST = 4
_LONG = 7  # from here on, two slips are allowed
_MOST_CANDIDATES = 3000
_MOST_CORRECTIONS = 8
_RARE = 3  # articles
# How many times commoner a word must be for a rare one to be taken for its slip. Short words have many neighbours.
_ODDS = {5: 40, 6: 15}
_ODDS_IF_LONG = 10
_ODDS_IF_UNUSUAL = 25
_KEYS_SIDE_BY_SIDE = {frozenset(pair) for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm") for pair in pairwise(row)}
_OPERATOR = re.compile(r"\b(?:site|lang|after|before):\s?\S*|\btitle:", re.IGNORECASE)


def letter_bits(utf8: Array, starts: Array) -> Array:
    """For each of a table's words, a bit for each letter that it holds."""
    bits: Array = np.bitwise_or.reduceat(np.uint32(1) << (utf8 & 31), starts[:-1]) if len(utf8) else np.zeros(0)
    return bits


def nearest_word(model: Model, word: str, most_slips: int = 2) -> str | None:
    """The commonest of the collection's words that is the fewest slips from `word`."""
    if len(word) < _SHORTEST or not word.isalpha():
        return None
    utf8 = np.frombuffer(word.encode(), np.uint8)
    own, letters = letter_bits(utf8, np.array([0, len(utf8)])), model.arrays["words.letters"]
    most_slips = 1 if len(word) < _LONG else most_slips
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


def _meant(model: Model, word: QueryWord) -> str | None:
    """For a word that a few articles hold, the far commoner one that their writers most likely meant too."""
    text, number = word.text, model.words.find(word.text)
    if number is None or len(text) <= _SHORTEST or model.thesaurus_keys.find(text) is not None:
        return None
    articles = len(model.word_postings[number][0])
    odds = _ODDS.get(len(text), _ODDS_IF_LONG)
    # A writer repeats a name or a term, but seldom a slip.
    least = len(model.positions(number)) ** 2 / max(articles, 1)
    if odds * least > model.size or (near := nearest_word(model, text, most_slips=1)) is None:
        return None
    if not _is_usual_slip(text, near):
        if len(text) <= _LONG or text[0] != near[0]:
            return None
        odds = _ODDS_IF_UNUSUAL
    other = model.words.find(near)
    return near if other is not None and len(model.word_postings[other][0]) >= odds * least else None


def _is_usual_slip(typed: str, meant: str) -> bool:
    """Two letters swapped, or after the first a letter dropped or doubled, or the key beside the right one."""
    at = next((at for at, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), len(meant))
    if sorted(typed) == sorted(meant):
        return True
    if not at or len(typed) < len(meant):
        return at > 0
    aimed_at = meant[at] if len(typed) == len(meant) else meant[at - 1 : at + 1]
    return any(key == typed[at] or {key, typed[at]} in _KEYS_SIDE_BY_SIDE for key in aimed_at)


def corrected(model: Model, text: str, words: Sequence[QueryWord]) -> str | None:
    """The query as typed, with its unknown words and likely slips replaced where the collection has a near one."""
    held = {word: sum(map(model.frequency, word.terms)) for word in words}
    doubtful = sorted((word for word in words if held[word] <= _RARE), key=held.__getitem__)[:_MOST_CORRECTIONS]
    better = {word.text: _meant(model, word) if word.terms else nearest_word(model, word.text) for word in doubtful}
    if not any(better.values()):
        return None
    plain = _OPERATOR.sub(lambda found: " " * len(found[0]), text)
    spans = token_spans(plain, model.analysis_version)
    changes = [(start, end, word) for token, start, end in spans if (word := better.get(token))]
    # One word in lower case would turn the AND of a query in capitals into an operator.
    for start, end, word in reversed(changes):
        text = text[:start] + (word.upper() if plain.isupper() else word) + text[end:]
    return text if changes else None
