from collections import Counter
from datetime import date

import numpy as np
import pytest

from indexer.model.articles import NO_DAY
from indexer.ranking.counting import _by_month


@pytest.mark.parametrize(
    "dates",
    [[], ["2024-02-29"], ["2024-03-01", "9999-12-31", "1969-12-31", "2024-02-29", "2024-03-31", "0001-01-01"] * 2],
)
def test_days_are_counted_by_month_in_order(dates):
    days = np.array([NO_DAY, *(date.fromisoformat(day).toordinal() for day in dates)])
    assert list(_by_month(days).items()) == sorted(Counter(day[:7] for day in dates).items())
