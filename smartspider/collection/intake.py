"""Puts articles that come from outside the frontier through relevance, duplicates and the store."""

import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from itertools import count, islice
from typing import TypeVar

from smartspider.collection.captures import without_outdated
from smartspider.collection.hearsay import Redirect, Revisit, note_redirects, note_revisits
from smartspider.collection.judging import MOST_EXAMPLES, Judging
from smartspider.collection.recorder import Recorded, Recorder
from smartspider.collection.rules import Rules
from smartspider.store import Connection, Database, reports
from smartspider.visits.visit import Outcome, Visit

T = TypeVar("T")

BATCH = 500
# A commit rewrites pages all over the table of keys. Its cost an article stays level if batches grow as the table does.
_RECORDS_PER_BATCHED = 32
_LARGEST_BATCH = 20_000  # other writers wait for it
_MOST_CHARACTERS = 64_000_000
_CHARACTERS_A_LINK = 500  # about what one takes in memory


class Intake:
    def __init__(self, database: Database, rules: Rules) -> None:
        self._database = database
        self._rules = rules
        self._mark = -1 - secrets.randbits(62)  # below 0, as a crawl's mark is the id of its run
        self._judging = Judging(rules, self._mark)
        # A first batch that fills the sample is judged with all that there is to learn.
        self._batch_size = MOST_EXAMPLES if rules.basis else BATCH
        self.records = 0
        self.revisited = 0
        self._redirects: list[Redirect] = []
        self._revisits: list[Revisit] = []

    def add(self, visits: Iterator[Visit]) -> None:
        try:
            while batch := self._next_batch(visits):
                self.add_batch(batch)
        except KeyboardInterrupt:
            self._transact(Judging(self._rules, self._mark).finish)
            raise

    def add_batch(self, batch: list[Visit]) -> list[Outcome]:
        """In one transaction."""
        for visit in batch:
            self._rules.judge_relevance(visit)
            self._rules.fingerprint(visit)
        recorded = self._transact(partial(self._record, batch))
        self.records += len(batch)
        return recorded.outcomes

    @property
    def beyond_reserve(self) -> dict[str, int]:
        return self._judging.beyond_reserve

    def hear(self, said: Redirect | Revisit) -> None:
        """It counts at the end, as the page that it speaks of may be yet to come."""
        if isinstance(said, Redirect):
            self._redirects.append(said)
        else:
            self._revisits.append(said)

    def finish(self) -> Counter[str]:
        """Gives the doubtful records a last look. Returns how many addresses ended with each outcome."""

        def last(connection: Connection) -> Counter[str]:
            self._judging.finish(connection)
            note_redirects(connection, self._redirects)
            self.revisited = note_revisits(connection, self._revisits)
            return reports.outcomes_of(connection, self._mark)

        return self._transact(last)

    def _transact(self, work: Callable[[Connection], T]) -> T:
        """Waits out an outage, after which what was learned from the lost rows is learned again."""
        attempts = count()

        def attempt(connection: Connection) -> T:
            if next(attempts):
                self._judging = Judging(self._rules, self._mark)
            return work(connection)

        return self._database.transact(attempt)

    def _record(self, batch: list[Visit], connection: Connection) -> Recorded:
        """Safe to repeat after an outage: verdicts are laid on copies, and no rolled-back id is remembered."""
        recorder = Recorder(self._rules.detector, judge=self._judging.judge_joined, mark=self._mark)
        return self._judging.record(connection, without_outdated(connection, list(map(copy, batch))), recorder)

    def _next_batch(self, visits: Iterator[Visit]) -> list[Visit]:
        batch, characters = [], 0
        for visit in islice(visits, self._batch_size):
            batch.append(visit)
            characters += len(visit.article.text) + len(visit.article.extra or "") if visit.article else 0
            characters += _CHARACTERS_A_LINK * len(visit.leads)
            if characters > _MOST_CHARACTERS:
                break
        grown = min(self.records // _RECORDS_PER_BATCHED, _LARGEST_BATCH)
        self._batch_size = max(self._batch_size - len(batch), BATCH, grown)
        return batch
