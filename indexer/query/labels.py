"""Operators such as topic: and place:, which ask for an article by one of its names."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.model.fields import with_field_phrase
from indexer.model.labels import LABELS, LONGEST_NAME, SEARCHABLE, label_key, name_words, names_in
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.conditions import Condition, Group, leaves
from indexer.query.notices import Notice, notice
from indexer.query.pay import pay_notices

_MOST_LISTED = 20


class _Names(NamedTuple):
    """A label's names, of which those with the same key are one."""

    shown: list[str]  # the commonest spelling of each, sorted
    numbers: dict[str, int]  # by key, the place in `shown`
    values: Array  # with `held`: each value of the column, once for each name in it
    held: Array


def labelled(model: Model, condition: Condition) -> Array:
    """A mask of the documents that have the name, or where the label is searchable, a name with these words."""
    label, meeting = condition.field, np.zeros(model.size, bool)
    if not model.has_column(label):
        return meeting
    if label in SEARCHABLE and not condition.is_exact and (words := name_words(label, condition.value)):
        meeting[with_field_phrase(model, tuple(words), (label,))] = True
        return meeting
    names = _names(model, label)
    return np.isin(model.column(label), names.values[names.held == names.numbers.get(condition.words[0], -1)])


def count_labels(model: Model, label: str, documents: Array, most: int) -> dict[str, int]:
    """The commonest first. A document counts for each of its names."""
    if not (shown := known_names(model, label)):
        return {}
    names = _names(model, label)
    tallies = np.bincount(model.column(label).take(documents), minlength=len(model.names(label)))
    counts = np.bincount(names.held, tallies.take(names.values)).astype(np.int64)
    found = np.flatnonzero(counts)
    order = found[np.argsort(-counts[found], kind="stable")[:most]].tolist()
    return {shown[number]: counts.item(number) for number in order if len(shown[number]) <= LONGEST_NAME}


def known_names(model: Model, label: str) -> list[str]:
    return _names(model, label).shown if model.has_column(label) else []


def unknown_labels(model: Model, conditions: Sequence[Condition | Group]) -> list[Notice]:
    said = pay_notices(model, conditions)
    for one, _ in leaves(conditions):
        if one.field not in LABELS or labelled(model, one).any():
            continue
        if not model.has_column(one.field):
            said.append(notice("older_model", field=one.field))
        elif known := list(count_labels(model, one.field, np.arange(model.size), _MOST_LISTED + 1)):
            between = "; " if any("," in name for name in known) else ", "
            listed = between.join(known[:_MOST_LISTED] + ["…"] * (len(known) > _MOST_LISTED))
            said.append(notice("unknown_label", field=one.field, name=one.value[:60], known=listed))
        else:
            said.append(notice("no_labels", field=one.field))
    return list(dict.fromkeys(said))


@remembered(32)
def _names(model: Model, label: str) -> _Names:
    values, tallies = model.names(label), np.bincount(model.column(label)).tolist()
    spelling: dict[str, str] = {}
    pairs = set()
    for value in sorted(np.flatnonzero(tallies).tolist(), key=lambda one: (-tallies[one], values[one])):
        for name in names_in(values[value]):
            if key := label_key(name):
                spelling.setdefault(key, name)
                pairs.add((value, key))
    numbers = {key: number for number, key in enumerate(sorted(spelling, key=spelling.__getitem__))}
    columns = np.array([(value, numbers[key]) for value, key in pairs], np.intp).reshape(-1, 2).T
    return _Names(sorted(spelling.values()), numbers, *columns)
