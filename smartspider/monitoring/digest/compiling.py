"""Makes the digest of a period from the stored articles."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Any

from indexer.io.when import When, parse_when
from smartspider.base.errors import UsageError
from smartspider.collection.explaining import topic_key
from smartspider.collection.followed import topic_names
from smartspider.monitoring.digest.report import Digest, Entry, Story
from smartspider.monitoring.digest.rising import rising_words
from smartspider.monitoring.digest.stories import group
from smartspider.monitoring.digest.tellings import (
    LONGEST_TITLE,
    OPENING,
    Telling,
    lead_of,
    shortened,
    without_boilerplate,
)
from smartspider.store import Connection, options, periods
from smartspider.topics.naming import MAIN

MOST_ARTICLES = 20_000
_EARLIER, _MOST_EARLIER = timedelta(weeks=4), 2000
_FEWEST_DAYS, _MOST_DAYS = 14, 31


def compile_digest(connection: Connection, when: When, topic: str | None) -> Digest:
    since, now = parse_when(when), datetime.now(UTC)
    if since > now:
        raise UsageError(f"{since:%Y-%m-%d %H:%M} UTC is still to come; give an earlier time, or a length such as 24h")
    if topic is not None:
        values = options.load(connection)
        topic = topic_names(values)[topic_key(values, str(topic)) or MAIN]
    start = _stamp(since)
    sights = periods.first_sights(connection, _stamp(since - _EARLIER) if since.year > 1 else "", topic)
    new = [sight.id for sight in sights if sight.first_seen >= start]
    old = [sight.id for sight in sights[len(new) :]]
    rows = periods.openings(connection, new[:MOST_ARTICLES], OPENING)
    sample = periods.openings(connection, old[:: len(old) // _MOST_EARLIER + 1] if new else [], OPENING)
    tellings = without_boilerplate([_telling(row) for row in (*rows, *sample)])
    period, earlier = tellings[: len(rows)], tellings[len(rows) :]
    languages = Counter(telling.language for telling in period)
    return Digest(
        since=since.isoformat(timespec="seconds"),
        until=now.isoformat(timespec="seconds"),
        topic=topic,
        language="id" if languages["id"] > len(period) / 2 else "en",
        articles=len(new),
        left_out=len(new) - len(rows),
        last_new=sights[0].first_seen if sights else periods.latest_sight(connection, topic),
        days=_by_day([sight.first_seen for sight in sights], since.date(), now.date()),
        rising=rising_words(period, earlier) if new else [],
        stories=_stories(connection, rows, period, earlier, topic),
    )


def _stamp(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="seconds")


def _telling(row: Any) -> Telling:
    day = date.fromisoformat(row.first_seen[:10])
    with suppress(ValueError):
        day = date.fromisoformat((row.published or "")[:10])
    return Telling(row.title[:OPENING], row.opening, row.language, row.site or "", day.toordinal())


def _by_day(sights: Sequence[str], first: date, today: date) -> dict[str, int]:
    counts = Counter(sight[:10] for sight in sights)
    length = min(max((today - first).days + 1, _FEWEST_DAYS), _MOST_DAYS)
    return {(day := str(today - timedelta(days=back))): counts[day] for back in reversed(range(length))}


def _stories(
    connection: Connection,
    rows: Sequence[Any],
    tellings: Sequence[Telling],
    earlier: Sequence[Telling],
    topic: str | None,
) -> list[Story]:
    """Those at the most sites first, then those with the most articles, then the newest."""
    ids = [row.id for row in rows]
    copies, topics = periods.copies_of(connection, ids), periods.topics_of(connection, ids)
    stories = []
    for numbers in group(tellings, earlier):
        numbers.sort(key=lambda number: not rows[number].title)
        members, typical = [rows[number] for number in numbers], tellings[numbers[0]]
        entries = [_entry(row, [copy.url for copy in copies[row.id]]) for row in members]
        sites = [page.site for row in members for page in (row, *copies[row.id]) if page.site]
        names = sorted({name for row in members for name in topics[row.id] if topic in (None, name)})
        stories.append(
            Story(entries[0].title, lead_of(typical), typical.language, list(dict.fromkeys(sites)), names, entries)
        )
    stories.reverse()
    stories.sort(key=lambda s: (len(s.sites), len(s.articles), max(one.first_seen for one in s.articles)), reverse=True)
    return stories


def _entry(row: Any, also_at: list[str]) -> Entry:
    title = shortened(row.title, LONGEST_TITLE) or shortened(row.url, LONGEST_TITLE)
    return Entry(row.url, title, row.site or "", row.published, row.first_seen, also_at)
