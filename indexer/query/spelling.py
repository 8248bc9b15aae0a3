"""Suggests corrections from the collection's own words."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from indexer.analysis.tokens import token_spans
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.model.segment import Segment
from indexer.model.strings import letter_bits
from indexer.query.conditions import FILTERS
from indexer.query.words import QueryWord

_SHORTEST = 4
_LONG = 7  # from here on, two slips are allowed
_MOST_CANDIDATES = 3000
_BEST_OF_A_SEGMENT = 3
_MOST_CORRECTIONS = 8
_RARE = 3  # articles
# How many times commoner a word must be for a rare one to be taken for its slip. Short words have many neighbours.
_ODDS = {5: 40, 6: 15}
_ODDS_IF_LONG = 10
_ODDS_IF_UNUSUAL = 25
_KEYS_SIDE_BY_SIDE = {frozenset(pair) for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm") for pair in pairwise(row)}
_OPERATOR = re.compile(rf'\b(?:{"|".join(FILTERS)}):\s?=?(?:"[^"]*"|\S*)|\btitle:', re.IGNORECASE)


@remembered()
def nearest_word(model: Model, word: str, most_slips: int = 2) -> str | None:
    """The commonest of the collection's words that is the fewest slips from `word`."""
    if len(word) < _SHORTEST or not word.isalpha():
        return None
    most_slips = 1 if len(word) < _LONG else most_slips
    candidates = [
        (segment, *_candidates(segment, word, most_slips)) for segment in model.segments if len(segment.words)
    ]
    for slips in range(1, most_slips + 1):
        found = {
            one
            for segment, near, fewest in candidates
            for one in _commonest(segment, word, near[fewest <= slips], slips)
        }
        if held := sorted(filter(model.word_frequency, found)):
            return max(held, key=model.word_frequency)
    return None


def _candidates(segment: Segment, word: str, most_slips: int) -> tuple[Array, Array]:
    """The words whose letters are near enough, and the fewest slips that each could be away."""
    utf8 = np.frombuffer(word.encode(), np.uint8)
    own, (letters, lengths) = letter_bits(utf8, np.array([0, len(utf8)])), segment.word_shapes
    # A slip takes away at most one letter and brings at most one, and one that changes the length does only one.
    near = np.flatnonzero(np.bitwise_count(letters ^ own) <= 2 * most_slips)
    longer = lengths[near] - len(utf8)
    return near, np.maximum(
        np.bitwise_count(letters[near] & ~own) + np.maximum(-longer, 0),
        np.bitwise_count(own & ~letters[near]) + np.maximum(longer, 0),
    )


def _commonest(segment: Segment, word: str, candidates: Array, slips: int) -> Iterator[str]:
    from rapidfuzz.distance import OSA

    order = np.argsort(-segment.word_frequencies(candidates), kind="stable")[:_MOST_CANDIDATES]
    others = map(segment.words.__getitem__, candidates[order].tolist())
    return islice((one for one in others if OSA.distance(word, one, score_cutoff=slips) == slips), _BEST_OF_A_SEGMENT)


def _meant(model: Model, word: QueryWord) -> str | None:
    """For a word that a few articles hold, the far commoner one that their writers most likely meant too."""
    text, uses = word.text, model.word_counts(word.text)[1]
    if not len(uses) or len(text) <= _SHORTEST or model.thesaurus[0].find(text) is not None:
        return None
    odds = _ODDS.get(len(text), _ODDS_IF_LONG)
    # A writer repeats a name or a term, but seldom a slip.
    least = int(uses.sum()) ** 2 / len(uses)
    if odds * least > model.size or (near := nearest_word(model, text, 1)) is None:
        return None
    if not _is_usual_slip(text, near):
        if len(text) <= _LONG or text[0] != near[0]:
            return None
        odds = _ODDS_IF_UNUSUAL
    return near if model.word_frequency(near) >= odds * least else None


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
    # One language's stop word is rightly spelled, though the other language's articles lack it.
    words = [word for word in words if not word.is_in_a_field and not any(one.is_stop_word for one in word.readings)]
    held = {word: sum(map(model.frequency, word.terms)) for word in words}
    doubtful = sorted((word for word in held if held[word] <= _RARE), key=held.__getitem__)[:_MOST_CORRECTIONS]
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
