"""How a search's hits divide by site, language, month and label."""

from datetime import date
from itertools import islice

import numpy as np

from indexer.model.arrays import Array
from indexer.model.articles import NO_DAY
from indexer.model.labels import LABELS
from indexer.model.mapped import Model
from indexer.query.labels import count_labels

MOST_VALUES = 100
_EPOCH = date(1970, 1, 1).toordinal()


def count_hits(model: Model, documents: Array) -> dict[str, dict[str, int]]:
    """A label is there only if some hit has one."""
    labels = {field: count_labels(model, field, documents) for field in LABELS}
    return {
        "site": _commonest(model.names("site"), model.column("site").take(documents)),
        "language": _commonest(model.names("language"), model.column("language").take(documents)),
        "month": _by_month(model.column("day").take(documents)),
    } | {field: dict(islice(counts.items(), MOST_VALUES)) for field, counts in labels.items() if counts}


def _by_month(days: Array) -> dict[str, int]:
    """Counted by day first, so that only a few days need the calendar."""
    days = days[days != NO_DAY]
    if not len(days):
        return {}
    first = days.min()
    by_day = np.bincount(days - first)
    found = np.flatnonzero(by_day > 0)
    months = (found + (first - _EPOCH)).astype("M8[D]").astype("M8[M]")
    starts = np.flatnonzero(np.append(True, months[1:] != months[:-1]))
    return dict(zip(months[starts].astype(str).tolist(), np.add.reduceat(by_day[found], starts).tolist(), strict=True))


def _commonest(names: list[str], numbers: Array) -> dict[str, int]:
    counts = np.bincount(numbers)
    order = np.argsort(-counts, kind="stable")[:MOST_VALUES]
    pairs = zip(order.tolist(), counts[order].tolist(), strict=True)
    return {names[number]: count for number, count in pairs if count and names[number]}
