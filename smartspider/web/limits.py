"""How much of the server each client may use."""

import ipaddress
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable
from contextvars import ContextVar
from typing import NamedTuple, TypeVar

from fastapi import HTTPException

from smartspider.urls.address import ip_literal

MOST_CLIENTS = 50_000
CPU_SECONDS_A_SEARCH = 0.1
# In searches. Any other route costs one.
COSTS = {
    "/health": 0,
    "/digest.css": 0,
    "/api/suggest": 0.2,
    "/api/suggest/opensearch": 0.2,
    "/digest": 10,
    "/crawl/sign-in": 10,
    "/search.csv": 20,
    "/search.xlsx": 20,
}
_MINUTE = 60

Answer = TypeVar("Answer")


class TooManyError(HTTPException):
    def __init__(self, wait: float) -> None:
        self.seconds = math.ceil(wait)
        super().__init__(429, "error_too_many", {"Retry-After": str(self.seconds)})


class Allowances:
    """A token bucket for each client, which holds a minute's searches. It is kept as the time when it is full again."""

    def __init__(self, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._a_minute, self._clock = a_minute, clock
        self._full_at: OrderedDict[str, float] = OrderedDict()
        self._lock = threading.RLock()

    def spend(self, client: str, searches: float) -> None:
        """A refusal costs nothing. What costs more than the bucket holds takes a full one."""
        searches = min(searches, self._a_minute)
        with self._lock:
            owed = self._full_at.get(client, -math.inf) - self._clock()
            if (wait := owed + _MINUTE * searches / self._a_minute - _MINUTE) > 0:
                self._full_at.move_to_end(client)
                raise TooManyError(wait)
            self.charge(client, searches)

    def charge(self, client: str, searches: float) -> None:
        """For work that is done already, so it may leave a debt."""
        with self._lock:
            now = self._clock()
            self._full_at[client] = max(self._full_at.pop(client, now), now) + _MINUTE * searches / self._a_minute
            if len(self._full_at) > MOST_CLIENTS:
                self._full_at.popitem(last=False)


class Account(NamedTuple):
    allowances: Allowances
    client: str
    paid: float = 1  # searches, on being let in

    def timed(self, work: Callable[[], Answer], is_first: bool) -> Answer:
        """Charges the CPU time beyond what was paid. A download that has begun is never refused."""
        if is_first:  # Requests that were sent together may have left a debt since this one was let in.
            self.allowances.spend(self.client, 0)
        started = time.thread_time()
        try:
            return work()
        finally:
            searches = (time.thread_time() - started) / CPU_SECONDS_A_SEARCH
            self.allowances.charge(self.client, max(0, searches - self.paid) if is_first else searches)


# That of the request in hand, where it is limited.
account: ContextVar[Account | None] = ContextVar("account", default=None)


def client_at(host: str) -> str:
    """An IPv6 subscriber has a whole /64. All that is no address counts as one client."""
    address = ip_literal(host)
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address or "")
