"""When a site may next be asked."""

import time
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

LONGEST_WAIT = 300.0  # a site that asks for more is left for a later run
LONGEST_RETRY_AFTER = 7 * 24 * 3600.0
LONGEST_THROTTLE = 30.0
LONGEST_BACK_OFF = 15.0
FAILURES_TO_WARN, FAILURES_TO_GIVE_UP = 4, 12


class Pace:
    def __init__(self, delay: float, paused_for: float = 0.0) -> None:
        self._delay = delay
        self._throttle = 0.0
        self._last_request = -float("inf")
        self._paused_until = time.monotonic() + paused_for
        self._failing: set[str] = set()
        self.crawl_delay = 0.0

    @property
    def given_up(self) -> bool:
        return len(self._failing) >= FAILURES_TO_GIVE_UP

    @property
    def seems_down(self) -> bool:
        return len(self._failing) >= FAILURES_TO_WARN

    @property
    def set_gap(self) -> float:
        """What the user and the site ask for, without throttling."""
        return max(self._delay, self.crawl_delay)

    def pause_left(self) -> float:
        return self._paused_until - time.monotonic()

    def wait_left(self) -> float:
        gap = max(self.set_gap, self._throttle)
        return max(self._last_request + gap - time.monotonic(), self.pause_left())

    def asking(self) -> None:
        self._last_request = time.monotonic()

    def answered(self, latency: float) -> None:
        """Auto-throttling: the gap follows the response time, so a struggling site has one request at a time."""
        self._failing.clear()
        if self._delay:
            self._throttle = min(max(latency, (self._throttle + latency) / 2), LONGEST_THROTTLE)

    def failed(self, url: str, *, whole_site: bool) -> None:
        """Backs off further for each page in a row that fails in a way that speaks of the whole site."""
        if whole_site:
            self._failing.add(url)
        self.pause(min(0.4 * 1.5 ** len(self._failing) + self._delay, LONGEST_BACK_OFF))

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)


def retry_after(value: str, server_date: str = "") -> float | None:
    """Seconds to wait, from either form of RFC 9110, section 10.2.3. A date is read by the server's own clock."""
    value = value.strip()
    if value.isascii() and value.replace(".", "", 1).isdigit():
        return min(float(value), LONGEST_RETRY_AFTER)
    if not (until := _http_date(value)):
        return None
    now = _http_date(server_date) or datetime.now(UTC)
    return min(max((until - now).total_seconds(), 0.0), LONGEST_RETRY_AFTER)


def _http_date(text: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
