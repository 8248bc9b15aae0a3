"""When each site last gave something new, and so how often it is worth asking, and whether to worry."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from smartspider.store import Connection, Row
from smartspider.store import sites as site_rows

DAY = 24 * 3600
_SILENCE_PER_WAIT = 8
_MOST_INTERVALS, _LONGEST_WAIT = 4, DAY / 4
_RUNS_TO_FAIL = 3
_NEWS_FOR_A_HABIT, _LULLS_TO_SILENCE, _LULL_HALF_LIFE = 5, 3, 30 * DAY


def due_sites(connection: Connection, sites: Sequence[str], every: float, now: float) -> list[str]:
    """Those that a round at `now`, in seconds since 1970, should ask, if rounds are `every` seconds apart.

    A round is a crawl with `new` and `thrifty`, which keeps the record that this reads.
    """
    known = site_rows.named(connection, sites)
    return [site for site in sites if site not in known or _is_due(known[site], every, now)]


def _is_due(site: Row[Any], every: float, now: float) -> bool:
    if site.asked_at is None or site.asked_at > now:  # the clock may have been set back
        return True
    silence = site.asked_at - (site.news_at or 0)
    wait = min(silence / _SILENCE_PER_WAIT, _MOST_INTERVALS * every, _LONGEST_WAIT)
    # Rounds are not punctual, so the nearest one will do.
    return bool(wait <= every or now - site.asked_at >= wait - every / 2)


def note_news(connection: Connection, name: str, now: float, on_topic: bool) -> None:
    """The site gave an article that the collection had not met, on topic or not."""
    values: dict[str, Any] = {"news_at": now} | ({"kept_at": now} if on_topic else {})
    site = site_rows.named(connection, [name]).get(name)
    if site and site.news_at and site.news_at < (site.asked_at or 0):
        lull = max(now - site.news_at, 0)
        remembered = site.longest_lull * 0.5 ** (lull / _LULL_HALF_LIFE)
        values |= {"longest_lull": max(lull, remembered), "lulls": site.lulls + 1}
    site_rows.change(connection, name, **values)


def warning(site: Row[Any]) -> str | None:
    """Silence counts only up to the last time that the site was asked."""
    if site.unanswered >= _RUNS_TO_FAIL:
        return "failing"
    if site.lulls < _NEWS_FOR_A_HABIT:
        return None
    return "silent" if site.asked_at - site.news_at > max(_LULLS_TO_SILENCE * site.longest_lull, DAY) else None


def figures(site: Row[Any] | None, retries: Row[Any] | None) -> dict[str, Any]:
    """For `status`. A site that was only imported has none."""
    return {
        "last_asked": moment(site and site.asked_at),
        "last_answered": moment(site and site.answered_at),
        "last_new": moment(site and site.news_at),
        "last_kept": moment(site and site.kept_at),
        "warning": warning(site) if site else None,
        "to_retry": retries.pages if retries else 0,
        "next_retry": moment(retries and retries.soonest),
    }


def moment(seconds: Any) -> str | None:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds else None
