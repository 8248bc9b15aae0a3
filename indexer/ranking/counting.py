"""How a search's hits divide by site, language and month."""

from datetime import date

import numpy as np

from indexer.model.arrays import Array
from indexer.model.articles import NO_DAY
from indexer.model.mapped import Model

MOST_VALUES = 100
_EPOCH = date(1970, 1, 1).toordinal()


def count_hits(model: Model, documents: Array) -> dict[str, dict[str, int]]:
    days = model.column("day")[documents]
    months, counts = np.unique((days[days != NO_DAY] - _EPOCH).astype("M8[D]").astype("M8[M]"), return_counts=True)
    return {
        "site": _commonest(model.names("site"), model.column("site")[documents]),
        "language": _commonest(model.names("language"), model.column("language")[documents]),
        "month": dict(zip(months.astype(str).tolist(), counts.tolist(), strict=True)),
    }


def _commonest(names: list[str], numbers: Array) -> dict[str, int]:
    counts = np.bincount(numbers)
    order = np.argsort(-counts, kind="stable")[:MOST_VALUES].tolist()
    return {names[number]: int(counts[number]) for number in order if counts[number] and names[number]}
