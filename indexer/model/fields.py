"""The articles whose fields hold some words."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise

import numpy as np

from indexer.model.arrays import Array
from indexer.model.labels import CODE_OF, SEARCHABLE, name_words, names_in
from indexer.model.mapped import Model
from indexer.model.memory import remembered

NO_PAY = 0
MOST_PAY = 10**15


@remembered(16)
def with_field_word(model: Model, word: str) -> Array:
    """The documents that have it as written in a searchable field. Names are not stemmed."""
    found = ((one, one.field_words.find(word)) for one in model.segments if one.field_words is not None)
    documents = model.gathered((one, *one.field_lists[number]) for one, number in found if number is not None)[0]
    if word in CODE_OF:
        return np.union1d(documents, with_field_phrase(model, (CODE_OF[word],), ("employment",)))
    return documents


@remembered(16)
def with_field_phrase(model: Model, words: tuple[str, ...], labels: tuple[str, ...] = SEARCHABLE) -> Array:
    """The documents that have these words side by side within one name of these labels."""
    candidates: Array = reduce(np.intersect1d, (with_field_word(model, word) for word in words))
    if not len(candidates) or (len(words) == 1 and labels == SEARCHABLE):
        return candidates
    holds = np.zeros(len(candidates), bool)
    for label in filter(model.has_column, labels):
        values, numbers = model.names(label), model.column(label).take(candidates)
        holds |= np.isin(numbers, [one for one in set(numbers.tolist()) if _holds(label, values[one], words)])
    found: Array = candidates[holds]
    return found


def field_spans(model: Model, tokens: Sequence[str]) -> list[tuple[str, ...]]:
    """Each token that a field has, and each two neighbours that one has as a single word, as full time is."""
    if not model.has_field_words:
        return []
    spans = dict.fromkeys([*zip(tokens), *pairwise(tokens)])
    return [span for span in spans if len(with_field_word(model, "".join(span)))]


def _holds(label: str, value: str, words: Sequence[str]) -> bool:
    names = (" ".join(name_words(label, name)) for name in names_in(value))
    return any(f" {' '.join(words)} " in f" {name} " for name in names)
