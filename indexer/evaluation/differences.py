"""How far two settings differ on the same queries, by the paired t interval."""

from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

CONFIDENCE = 0.95


class Difference(NamedTuple):
    mean: float
    low: float | None  # None for a single query, which has no spread
    high: float | None


def difference(these: Sequence[float], those: Sequence[float]) -> Difference:
    from scipy.stats import t  # slow to import

    gains = [this - that for this, that in zip(these, those, strict=True)]
    mean, count = fmean(gains), len(gains)
    if count < 2:
        return Difference(mean, None, None)
    margin = float(t.ppf((1 + CONFIDENCE) / 2, count - 1) * stdev(gains) / count**0.5)
    return Difference(mean, mean - margin, mean + margin)
