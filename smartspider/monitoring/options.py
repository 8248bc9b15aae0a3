"""The options that `watch` has beside those of `run`."""

import argparse

from indexer.errors import IndexerError
from indexer.io.when import parse_duration
from smartspider.collection.choices import at_least

_SHORTEST, _LONGEST = 1, 365 * 86400


def add_watch_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--every", metavar="DURATION", type=_every, default="15m", help="between rounds, such as 30s or 1d (15m)")
    add("--rounds", metavar="N", type=at_least(1), help="end after so many rounds")


def _every(text: str) -> float:
    try:
        seconds = parse_duration(text)
    except IndexerError:
        seconds = 0
    if not _SHORTEST <= seconds <= _LONGEST:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a time from 1s to 365d; write it like 30s, 15m or 1d")
    return seconds
