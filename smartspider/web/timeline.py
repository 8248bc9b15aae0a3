"""The bars of the chart of hits over time."""

from collections import Counter
from collections.abc import Mapping
from datetime import MAXYEAR, date
from typing import NamedTuple

from smartspider.web.languages import Words

MOST_BARS = 36


class Period(NamedTuple):
    label: str
    hits: int
    start: date
    end: date | None  # the first day after it


def periods(by_month: Mapping[str, int], words: Words) -> list[Period]:
    """Months, or the latest years where months would be too many. Empty ones are included."""
    months = {int(name[:-3]) * 12 + int(name[-2:]) - 1: hits for name, hits in by_month.items()}
    if not months:
        return []
    length = 1 if max(months) - min(months) < MOST_BARS else 12
    hits: Counter[int] = Counter()
    for month, count in months.items():
        hits[month - month % length] += count
    first = min(month for month in hits if month > max(hits) - MOST_BARS * length)
    return [
        Period(
            words.month(_first_day(month)) if length == 1 else str(month // 12),
            hits[month],
            _first_day(month),
            _first_day(month + length) if (month + length) // 12 <= MAXYEAR else None,
        )
        for month in range(first, max(hits) + 1, length)
    ]


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)
