"""What the server has to show: the newest model, and the database if there is one."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from indexer.errors import IndexerError
from indexer.searcher import Searcher
from smartspider.base.errors import UserError
from smartspider.collection.explaining import status_report
from smartspider.collection.learned import learned_terms
from smartspider.store import Connection, Database, browsing
from smartspider.visits.outcomes import READ, Status

_QUICK_SECONDS = 0.1
_REST_FACTOR = 10
_MOST_SLICES, _FEWEST_IN_SLICE = 40, 5

Answer = TypeVar("Answer")


class NoCollectionError(UserError):
    """The database could not be opened, most often because nothing has been crawled."""


class Holdings:
    def __init__(self, data: Path) -> None:
        self.data = data
        self._searcher: Searcher | None = None
        self._opening = threading.Lock()
        self.status = Report(self, status_report)
        self.harvest = Report(self, self._harvest)
        self.learned = Report(self, learned_terms)

    def searcher(self) -> Searcher:
        """Raises IndexerError until there is a model. From then on the old one serves until a new one is open."""
        held = self._searcher
        try:
            if not (held is not None and held.is_current()) and self._opening.acquire(blocking=held is None):
                try:
                    self._searcher = Searcher.open(self.data)
                finally:
                    self._opening.release()
        except IndexerError:
            if held is None:
                raise
        assert self._searcher is not None
        return self._searcher

    def indexed(self) -> int | None:
        """The number of articles that can be searched; None without a model."""
        try:
            return len(self.searcher())
        except IndexerError:
            return None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Opened each time, since a collection may appear, or be replaced, while the server runs."""
        try:
            database = Database.open(self.data)
        except UserError as error:
            raise NoCollectionError(str(error)) from error
        with database, database.read() as connection:
            yield connection

    def totals(self) -> dict[str, int]:
        """URLs by outcome, over all sites."""
        sites = self.status.get()["sites"]
        return {status.value: sum(site["counts"][status] for site in sites) for status in Status}

    def _harvest(self, connection: Connection) -> list[float]:
        totals = self.totals()
        read = sum(totals[status] for status in READ)
        return browsing.harvest_over_time(connection, read, max(1, min(_MOST_SLICES, read // _FEWEST_IN_SLICE)))


class Report(Generic[Answer]):
    """An answer that reads the whole collection. Once that is slow, the last one is given and renewed behind it."""

    def __init__(self, holdings: Holdings, ask: Callable[[Connection], Answer]) -> None:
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
            with self._holdings.read() as connection:
                self._answer = self._ask(connection)
        except BaseException:
            self.forget()
            raise
        self._seconds = time.monotonic() - started
        self._good_until = time.monotonic() + _REST_FACTOR * self._seconds

    def _renew_behind(self) -> None:
        with suppress(UserError):  # The next request asks again, and is told.
            self._renew()
