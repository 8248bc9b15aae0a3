"""How a search's hits divide by site, language, month, label and pay. Each count is what its filter gives."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

import numpy as np

from indexer.model.arrays import Array
from indexer.model.articles import NO_DAY
from indexer.model.labels import LABELS
from indexer.model.mapped import Model
from indexer.query.conditions import PAY
from indexer.query.labels import count_labels, known_names
from indexer.query.matching import sites_around
from indexer.query.parsing import site_key
from indexer.query.pay import count_pay

MOST_VALUES = 100
_EPOCH = date(1970, 1, 1).toordinal()


def count_hits(model: Model, documents: Array, without: Mapping[str, Array]) -> dict[str, dict[str, int]]:
    """A field is there only if some hit has a value, and the type only if the collection has more than articles.

    A site or a value takes the place of one that is chosen already, so it is counted among the hits `without` that.
    """
    facets = [label for label, field in LABELS.items() if field.facet and not _says_nothing(model, label)]
    fields = {label: count_labels(model, label, without.get(label, documents), MOST_VALUES) for label in facets}
    fields[PAY] = count_pay(model, without.get(PAY, documents))
    return {
        "site": _by_site(model, documents, without.get("site", documents)),
        "language": _commonest(model.names("language"), model.column("language").take(documents)),
        "month": _by_month(model.column("day").take(documents)),
    } | {name: counts for name, counts in fields.items() if counts}


def _says_nothing(model: Model, label: str) -> bool:
    return label == "type" and known_names(model, label) == ["article"]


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
