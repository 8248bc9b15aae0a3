"""The operator salary:, and the bands that hits are counted in. No currency is converted into another."""

from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.fields import NO_PAY
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.amounts import PayRange, parse_pay
from indexer.query.conditions import PAY, Condition, Group, leaves
from indexer.query.notices import Notice, notice

_BAND_STARTS = np.array([0, *(step * 10**power for power in range(1, 16) for step in (1, 2, 3, 5, 8))])


def paying(model: Model, amount: str) -> Array:
    """A mask of the documents whose own range shares an amount with the one asked for."""
    asked = parse_pay(amount)
    if asked is None or not _currencies(model):
        return np.zeros(model.size, bool)
    return _overlapping(model, asked, np.arange(model.size))


def count_pay(model: Model, documents: Array) -> dict[str, int]:
    """By each band's operand. A band is offered if some hit's range ends in it, and counts all that reach into it."""
    counts = {}
    for currency in _currencies(model):
        paid = documents[_overlapping(model, PayRange(currency, 0, None), documents)]
        least, most = (np.sort(model.column(end).take(paid)) for end in ("pay_least", "pay_most"))
        for band in sorted(set(_BAND_STARTS.searchsorted(np.append(least, most), side="right").tolist())):
            start, stop = _BAND_STARTS[band - 1 : band + 1].tolist()
            counts[f"{currency}{start}..{stop - 1}"] = int(least.searchsorted(stop) - most.searchsorted(start))
    return counts


def pay_notices(model: Model, conditions: Sequence[Condition | Group]) -> list[Notice]:
    said = []
    for asked in filter(None, (parse_pay(one.words[0]) for one, _ in leaves(conditions) if one.field == PAY)):
        known = _currencies(model)
        if not known:
            said.append(notice("no_labels" if model.has_column("currency_code") else "older_model", field=PAY))
        elif asked.currency and asked.currency not in known and known != [""]:
            said.append(notice("unknown_currency", currency=asked.currency, known=", ".join(known)))
        elif not asked.currency and len(known) > 1:
            said.append(notice("assumed_currency", currency=known[0], other=known[1]))
    return said


def _overlapping(model: Model, asked: PayRange, documents: Array) -> Array:
    """Pay that names no currency, in a query or in an article, is taken to be in the collection's commonest."""
    usual = _currencies(model)[0] or asked.currency
    names = model.names("currency_code")
    is_wanted = np.array([(name or usual) == (asked.currency or usual) for name in names])
    meeting: Array = is_wanted.take(model.column("currency_code").take(documents))
    meeting &= model.column("pay_most").take(documents) >= max(asked.least, NO_PAY + 1)
    if asked.most is not None:
        meeting &= model.column("pay_least").take(documents) <= asked.most
    return meeting


@remembered()
def _currencies(model: Model) -> list[str]:
    """Those that articles pay in, the commonest first; only "" if none of them names one."""
    if not model.has_column("currency_code"):
        return []
    names = model.names("currency_code")
    counts = np.bincount(model.column("currency_code")[model.column("pay_most") != NO_PAY])
    used = sorted((-counts.item(number), names[number]) for number in np.flatnonzero(counts).tolist())
    return [name for _, name in used if name or len(used) == 1]
