"""How a search's hits divide by site, language, month and label. Each count is what its filter gives."""

from collections import Counter
from collections.abc import Mapping
from datetime import date
from itertools import islice

import numpy as np

from indexer.model.arrays import Array
from indexer.model.articles import NO_DAY
from indexer.model.labels import LABELS
from indexer.model.mapped import Model
from indexer.query.labels import count_labels
from indexer.query.matching import sites_around
from indexer.query.parsing import site_key

MOST_VALUES = 100
_EPOCH = date(1970, 1, 1).toordinal()


def count_hits(model: Model, documents: Array, without: Mapping[str, Array]) -> dict[str, dict[str, int]]:
    """A label is there only if some hit has one.

    A site or a label takes the place of one that is chosen already, so it is counted among the hits `without` that.
    """
    labels = {field: count_labels(model, field, without.get(field, documents)) for field in LABELS}
    return {
        "site": _by_site(model, documents, without.get("site", documents)),
        "language": _commonest(model.names("language"), model.column("language").take(documents)),
        "month": _by_month(model.column("day").take(documents)),
    } | {field: dict(islice(counts.items(), MOST_VALUES)) for field, counts in labels.items() if counts}


def _by_site(model: Model, documents: Array, among: Array) -> dict[str, int]:
    """The sites of `documents`. Each counts its subdomains too, as site: does."""
    hosts, by_host = model.names("host"), np.bincount(model.column("host").take(among))
    within: Counter[str] = Counter()
    for number in np.flatnonzero(by_host).tolist():
        for site in sites_around(hosts[number]):
            within[site] += by_host.item(number)
    sites = _commonest(model.names("site"), model.column("site").take(documents))
    return dict(Counter({site: count for site in sites if (count := within[site_key(site)])}).most_common())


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
