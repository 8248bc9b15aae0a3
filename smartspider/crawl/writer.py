"""The one writer of a crawl: a thread that runs its transactions in turn, many pages at a time."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from smartspider.collection.recorder import Recorded
from smartspider.store import Connection, Database, claims
from smartspider.visits.visit import Outcome, Visit

T = TypeVar("T")

GATHERING_SECONDS = 0.02
_LONGEST_GATHERING = 0.5
_FULL_BATCH = 64
_STANDSTILL_SECONDS = 0.15


class Writer:
    def __init__(
        self,
        database: Database,
        run: int,
        record: Callable[[Connection, Sequence[Visit]], Recorded],
        committed: Callable[[Sequence[Visit], Recorded], None],
        rolled_back: Callable[[], None],
    ) -> None:
        """`rolled_back` is called before a transaction that an outage cut short is run again."""
        self._run = run
        self._rolled_back = rolled_back
        self._transactions = 0
        self._database = database
        self._record = record
        self._committed = committed
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Visit, asyncio.Future[Outcome]]] = []
        self._flushing: asyncio.Task[None] | None = None
        self._failure: Exception | None = None

    async def transact(self, work: Callable[[Connection], T]) -> T:
        done = self._thread.submit(self._transact, work)
        if not self._database.is_server:
            # Two busy threads waste time in handing the interpreter lock to and fro, so the event
            # loop stands still for a short write. It goes on if this one is slow, or waits for another process.
            wait([done], _STANDSTILL_SECONDS)
        return await asyncio.wrap_future(done)

    async def commit(self, visit: Visit) -> Outcome:
        """Returns once the visit is on disk."""
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((visit, done))
        if not self._flushing or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        return await done

    def close(self, last: Callable[[], None]) -> None:
        """`last` runs in the writer's thread, whose freed memory the C library would not give to another."""
        with self._thread:
            self._thread.submit(last).result()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        # The recorder remembers ids that a failed commit took back, so nothing may be written after one.
        if self._failure:
            raise self._failure
        try:
            return self._database.transact(self._exactly_once(work) if self._database.is_server else work)
        except Exception as error:
            self._failure = error
            raise

    def _exactly_once(self, work: Callable[[Connection], T]) -> Callable[[Connection], T]:
        """When the line drops during a commit, only the database knows whether that went through."""
        self._transactions += 1
        results: list[T] = []
        was_tried = False

        def once(connection: Connection) -> T:
            nonlocal was_tried
            if claims.count_commit(connection, self._run, self._transactions):
                if was_tried:
                    self._rolled_back()
                was_tried = True
                results.append(work(connection))
            return results[-1]

        return once

    async def _flush(self) -> None:
        while self._waiting:
            await self._gather()
            batch, self._waiting = self._waiting, []
            try:
                outcomes = await self._commit_all([visit for visit, _ in batch])
            except Exception as error:
                for _, done in batch:
                    if not done.cancelled():
                        done.set_exception(error)
            else:
                for (_, done), outcome in zip(batch, outcomes, strict=True):
                    if not done.cancelled():
                        done.set_result(outcome)

    async def _gather(self) -> None:
        """Waits for as long as pages keep coming: much of a commit's cost does not depend on its size."""
        gathered, deadline = 0, time.monotonic() + _LONGEST_GATHERING
        while gathered < len(self._waiting) < _FULL_BATCH and time.monotonic() < deadline:
            gathered = len(self._waiting)
            await asyncio.sleep(GATHERING_SECONDS)

    async def _commit_all(self, visits: list[Visit]) -> list[Outcome]:
        recorded = await self.transact(lambda connection: self._record(connection, visits))
        self._committed(visits, recorded)
        return recorded.outcomes
