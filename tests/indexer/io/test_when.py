from datetime import UTC, date, datetime, timedelta

import pytest

from indexer.errors import IndexerError
from indexer.io.when import parse_duration, parse_when


def test_durations():
    cases = {"30s": 30, "15m": 900, " 24H ": 86_400, "1.5d": 129_600, "2w": 1_209_600, "1h 30m": 5400}
    assert {text: parse_duration(text) for text in cases} == cases


@pytest.mark.parametrize("text", ["", "15", "0s", "-1h", "1y", "h", "1e9s", "2024-03-31"])
def test_what_is_no_duration(text):
    with pytest.raises(IndexerError, match="15m"):
        parse_duration(text)


def test_moments_are_in_utc():
    midnight = datetime(2024, 3, 31, tzinfo=UTC)
    for when in ("2024-03-31", "2024-03-31T07:00+07:00", "2024-03-31 00:00:00Z", date(2024, 3, 31), midnight):
        assert parse_when(when).isoformat() == midnight.isoformat()
    for when in ("24h", timedelta(days=1)):
        assert (datetime.now(UTC) - parse_when(when)).total_seconds() == pytest.approx(86_400, abs=60)
    assert parse_when("999999999w").year == 1


@pytest.mark.parametrize(
    "when", ["", "yesterday", "31/03/2024", "2024-02-30", "0001-01-01T00:00+07:00", 24, timedelta(-1)]
)
def test_what_is_no_moment(when):
    with pytest.raises(IndexerError, match="24h"):
        parse_when(when)
