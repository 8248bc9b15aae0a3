"""Operators such as topic:, which ask for an article by one of its names."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.labels import LABELS, label_key, names_in
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.conditions import Condition, Group, leaves
from indexer.query.notices import Notice, notice

_MOST_LISTED = 20


def labelled(model: Model, field: str, key: str) -> Array:
    """A mask of the documents that have the name with this key."""
    if not model.has_column(field):
        return np.zeros(model.size, bool)
    return np.isin(model.column(field), _values_by_key(model, field).get(key, []))


def count_labels(model: Model, field: str, documents: Array) -> dict[str, int]:
    """The commonest first. A document counts for each of its names."""
    counts: Counter[str] = Counter()
    if model.has_column(field):
        values, tallies = model.names(field), np.bincount(model.column(field).take(documents))
        for number in np.flatnonzero(tallies).tolist():
            counts.update(dict.fromkeys(names_in(values[number]), tallies.item(number)))
    return dict(sorted(counts.items(), key=lambda one: (-one[1], one[0])))


def unknown_labels(model: Model, conditions: Sequence[Condition | Group]) -> list[Notice]:
    said = []
    for one, _ in leaves(conditions):
        if one.field not in LABELS or labelled(model, one.field, one.words[0]).any():
            continue
        if not model.has_column(one.field):
            said.append(notice("older_model", field=one.field))
        elif known := list(count_labels(model, one.field, np.arange(model.size))):
            listed = ", ".join(known[:_MOST_LISTED]) + ", …" * (len(known) > _MOST_LISTED)
            said.append(notice("unknown_label", field=one.field, name=one.value[:60], known=listed))
        else:
            said.append(notice("no_labels", field=one.field))
    return list(dict.fromkeys(said))


@remembered()
def _values_by_key(model: Model, field: str) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for number, value in enumerate(model.names(field)):
        for name in names_in(value):
            found.setdefault(label_key(name), []).append(number)
    return found
