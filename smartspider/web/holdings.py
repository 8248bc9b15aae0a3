"""What the server has to show: a collection, with its slow reports remembered."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, NamedTuple, TypeVar
from weakref import WeakSet

from indexer.errors import IndexerError
from indexer.io.views import damage_notice
from indexer.searcher import Searcher
from smartspider.api import Collection
from smartspider.api.snapshot import Snapshot
from smartspider.base.errors import UserError
from smartspider.topics.growing import LearnedTerm
from smartspider.visits.outcomes import READ, Status

_QUICK_SECONDS = 0.1
_REST_FACTOR = 10
_CHECKUP_REST_FACTOR, _LONGEST_CHECKUP_REST = 40, 5.0
_MOST_SLICES, _FEWEST_IN_SLICE = 40, 5

Answer = TypeVar("Answer")


class Holdings:
    def __init__(self, collection: Collection) -> None:
        self.collection = collection
        self.searcher, self.snapshot = collection.searcher, collection.snapshot
        self.is_followed = collection.is_followed
        self.alerts = collection.alerts
        self.checkup = Checkup(collection)
        self.status = Report(self, lambda snapshot: snapshot.status())
        self.harvest = Report(self, self._harvest)
        self.outdated = Report(self, lambda snapshot: snapshot.count_outdated())
        self._learned: dict[str, Report[list[LearnedTerm]]] = {}

    def learned(self, topic: str) -> list[LearnedTerm]:
        return self._learned.setdefault(topic, Report(self, lambda snapshot: snapshot.learned_terms(name=topic))).get()

    def forget_topics(self) -> None:
        self._learned.clear()
        self.status.forget()

    def forget(self) -> None:
        """After a job, which may have changed anything."""
        self.forget_topics()
        self.outdated.forget()

    def abandoned(self) -> dict[str, int]:
        """By site, the queued pages that neither resuming nor watching would fetch, as the site was dropped."""
        with self.snapshot() as snapshot:
            seeds = snapshot.seeds()
        if any(seed["options"].get("follow_external") for seed in seeds):
            return {}
        remembered = {seed["site"] for seed in seeds}
        queued = {site["site"]: site["counts"][Status.QUEUED] for site in self.status.get()["sites"]}
        return {site: count for site, count in queued.items() if count and site not in remembered}

    def indexed(self) -> int | None:
        """The number of articles that can be searched; None without a model."""
        try:
            return len(self.searcher())
        except IndexerError:
            return None

    def totals(self) -> dict[str, int]:
        """URLs by outcome, over all sites. Those that are abandoned do not count as waiting."""
        sites = self.status.get()["sites"]
        totals = {status.value: sum(site["counts"][status] for site in sites) for status in Status}
        totals[Status.QUEUED] = max(0, totals[Status.QUEUED] - sum(self.abandoned().values()))
        return totals

    def _harvest(self, snapshot: Snapshot) -> list[float]:
        totals = self.totals()
        read = sum(totals[status] for status in READ)
        return snapshot.harvest(read, max(1, min(_MOST_SLICES, read // _FEWEST_IN_SLICE)))


class Condition(NamedTuple):
    stale: bool = False  # The model lags the database, and no crawl is catching it up.
    damage: str | None = None  # what a search by the command says of a damaged database


class Checkup:
    """Opens the database only so often that it takes a few hundredths of a busy server's time."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._checked: WeakSet[Searcher] = WeakSet()
        self._condition, self._good_until = Condition(), 0.0

    def of(self, searcher: Searcher) -> Condition:
        started = time.monotonic()
        if started > self._good_until or searcher not in self._checked:
            # While a slow database answers, other requests make do with what is known.
            self._good_until = started + _LONGEST_CHECKUP_REST
            self._checked.add(searcher)
            damage = damage_notice(self._collection.folder, self._collection.database)
            stale = not damage and searcher.is_stale() and not self._collection.is_followed()
            self._condition, ended = Condition(stale, damage), time.monotonic()
            self._good_until = ended + min(_CHECKUP_REST_FACTOR * (ended - started), _LONGEST_CHECKUP_REST)
        return self._condition


class Report(Generic[Answer]):
    """An answer that reads the whole collection. Once that is slow, the last one is given and renewed behind it."""

    def __init__(self, holdings: Holdings, ask: Callable[[Snapshot], Answer]) -> None:
        self._holdings, self._ask = holdings, ask
        self._lock = threading.Lock()
        self._answer: Any = None
        self._seconds = self._good_until = 0.0

    def get(self) -> Answer:
        with self._lock:
            if self._seconds < _QUICK_SECONDS:
                self._renew()
            elif time.monotonic() > self._good_until:
                self._good_until = float("inf")
                threading.Thread(target=self._renew_behind, daemon=True).start()
            answer: Answer = self._answer
            return answer

    def forget(self) -> None:
        """Makes the next answer a fresh one."""
        self._seconds = 0.0

    def _renew(self) -> None:
        started = time.monotonic()
        try:
            with self._holdings.snapshot() as snapshot:
                self._answer = self._ask(snapshot)
        except BaseException:
            self.forget()
            raise
        self._seconds = time.monotonic() - started
        self._good_until = time.monotonic() + _REST_FACTOR * self._seconds

    def _renew_behind(self) -> None:
        with suppress(UserError):  # The next request asks again, and is told.
            self._renew()
