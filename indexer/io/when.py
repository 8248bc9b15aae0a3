"""Durations such as 15m, and moments given as one of those or as an ISO 8601 date or time."""

import re
from datetime import UTC, date, datetime, timedelta

from indexer.errors import IndexerError

When = str | date | timedelta

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*([smhdw])\s*"
_EARLIEST = datetime(1, 1, 1, tzinfo=UTC)


def parse_duration(text: str) -> float:
    """In seconds, and more than 0. Parts add up, as in 1h30m."""
    if not (seconds := _seconds(text)):
        raise IndexerError(f"{text[:40]!r} is not a length of time. Write it like 30s, 15m, 24h, 7d or 2w.")
    return seconds


def parse_when(when: When) -> datetime:
    """A moment in UTC. A duration counts back from now, and a date or time without an offset is taken as UTC."""
    text, now = str(when).strip(), datetime.now(UTC)
    seconds = when.total_seconds() if isinstance(when, timedelta) else _seconds(text)
    if seconds is not None and seconds >= 0:
        return now - timedelta(seconds=seconds) if seconds < (now - _EARLIEST).total_seconds() else _EARLIEST
    try:
        moment = datetime.fromisoformat(text)
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise IndexerError(
            f"{text[:40]!r} is not a time. Write it like 24h, 7d, 2024-03-31 or 2024-03-31T08:00+07:00."
        ) from None


def _seconds(text: str) -> float | None:
    text = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(_PART, text))
