"""The one writer of a crawl: a thread that runs its transactions in turn, many pages at a time."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from sqlalchemy import Connection

from smartspider.recording.pages import Outcome
from smartspider.recording.recorder import Recorded
from smartspider.store import Database
from smartspider.visit import Visit

T = TypeVar("T")

GATHERING_SECONDS = 0.02


class Writer:
    def __init__(
        self,
        database: Database,
        record: Callable[[Connection, Sequence[Visit]], Recorded],
        committed: Callable[[Sequence[Visit], Recorded], None],
    ) -> None:
        self._database = database
        self._record = record
        self._committed = committed
        self._thread = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[Visit, asyncio.Future[Outcome]]] = []
        self._flushing: asyncio.Task[None] | None = None
        self._failure: Exception | None = None

    async def transact(self, work: Callable[[Connection], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._transact, work)

    async def commit(self, visit: Visit) -> Outcome:
        """Returns once the visit is on disk."""
        done: asyncio.Future[Outcome] = asyncio.get_running_loop().create_future()
        self._waiting.append((visit, done))
        if not self._flushing or self._flushing.done():
            self._flushing = asyncio.create_task(self._flush())
        return await done

    def close(self) -> None:
        self._thread.shutdown()

    def _transact(self, work: Callable[[Connection], T]) -> T:
        # The recorder remembers ids that a failed commit took back, so nothing may be written after one.
        if self._failure:
            raise self._failure
        try:
            with self._database.write() as connection:
                return work(connection)
        except Exception as error:
            self._failure = error
            raise

    async def _flush(self) -> None:
        while self._waiting:
            await asyncio.sleep(GATHERING_SECONDS)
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

    async def _commit_all(self, visits: list[Visit]) -> list[Outcome]:
        recorded = await self.transact(lambda connection: self._record(connection, visits))
        self._committed(visits, recorded)
        return recorded.outcomes
