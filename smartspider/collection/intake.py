"""Puts articles that come from outside the frontier through relevance, duplicates and the store."""

from collections import Counter
from collections.abc import Callable, Iterator
from copy import copy
from functools import partial
from itertools import count, islice
from typing import TypeVar

from smartspider.collection.judging import MOST_EXAMPLES, Judging
from smartspider.collection.recorder import Recorded, Recorder
from smartspider.collection.rules import Rules
from smartspider.store import Connection, Database
from smartspider.visits.outcomes import Status
from smartspider.visits.visit import Outcome, Visit

T = TypeVar("T")

BATCH = 500
_MOST_CHARACTERS = 64_000_000


class Intake:
    def __init__(self, database: Database, rules: Rules) -> None:
        self._database = database
        self._rules = rules
        self._judging = Judging(rules)
        # A first batch that fills the sample is judged with all that there is to learn.
        self._batch_size = MOST_EXAMPLES if rules.basis else BATCH
        self.outcomes: Counter[str] = Counter()

    def add(self, visits: Iterator[Visit]) -> None:
        while batch := self._next_batch(visits):
            self.add_batch(batch)

    def add_batch(self, batch: list[Visit]) -> list[Outcome]:
        """In one transaction."""
        for visit in batch:
            self._rules.judge_relevance(visit)
            self._rules.fingerprint(visit)
        recorded = self._transact(partial(self._record, batch))
        self.outcomes.update(
            o.status if o.changed or o.status == Status.EXCLUDED else "unchanged" for o in recorded.outcomes
        )
        self._count(recorded.moved)
        return recorded.outcomes

    def finish(self) -> None:
        """Gives the best off-topic records a last look."""
        self._count(self._transact(lambda connection: self._judging.finish(connection)))

    def _transact(self, work: Callable[[Connection], T]) -> T:
        """Waits out an outage, after which what was learned from the lost rows is learned again."""
        attempts = count()

        def attempt(connection: Connection) -> T:
            if next(attempts):
                self._judging = Judging(self._rules)
            return work(connection)

        return self._database.transact(attempt)

    def _record(self, batch: list[Visit], connection: Connection) -> Recorded:
        """Safe to repeat after an outage: verdicts are laid on copies, and no rolled-back id is remembered."""
        return self._judging.record(connection, list(map(copy, batch)), Recorder(self._rules.detector))

    def _next_batch(self, visits: Iterator[Visit]) -> list[Visit]:
        batch, characters = [], 0
        for visit in islice(visits, self._batch_size):
            batch.append(visit)
            characters += len(visit.article.text) if visit.article else 0
            if characters > _MOST_CHARACTERS:
                break
        self._batch_size = max(self._batch_size - len(batch), BATCH)
        return batch

    def _count(self, moves: list[tuple[Status, Status]]) -> None:
        for before, after in moves:
            if self.outcomes[before]:
                self.outcomes -= Counter([before])
                self.outcomes[after] += 1
