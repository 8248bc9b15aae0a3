"""Supervises the rounds of a watch. All that can crash, hang or wait for a lock is done in other processes."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, replace
from datetime import datetime
from functools import partial
from itertools import count
from typing import Protocol

from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.collection.choices import RuleChoices
from smartspider.collection.rules import chosen_values
from smartspider.collection.seeds import by_site
from smartspider.crawl.frontier import plan
from smartspider.crawl.options import CrawlOptions
from smartspider.monitoring.forking import Forker, Mishap
from smartspider.monitoring.rounds import Order, Round, crawl_round
from smartspider.monitoring.watcher import only_watcher
from smartspider.store import Database, seeds
from smartspider.store.database import Outage
from smartspider.store.sqlite import BUSY_SECONDS

SHORTEST_BOUND = 60.0  # of a round, without --max-time
HUNG_AFTER = 120.0  # beyond that bound
_LONGEST_PUBLISHING = 2 * 3600.0
_NAP_SECONDS = 30.0


class Publisher(Protocol):
    """Makes the articles searchable, and sends the alerts."""

    def warm_up(self) -> Callable[[], None]: ...

    def keep_following(self) -> None: ...

    def publish(self, forker: Forker, seconds: float) -> list[str]: ...


class _Terminated(BaseException):
    pass


class Watch:
    def __init__(self, options: CrawlOptions, every: float) -> None:
        """Raises UserError for a mistake in the options."""
        self._every = every
        self._bound = options.max_time or max(every, SHORTEST_BOUND)
        named = plan.Plan.of(options).seeds if options.names_seeds else []
        remembered = [] if named else plan.recall(options)
        trusted = [seed.address for seed in named] or plan.trusted_seeds(options, remembered)
        chosen_values(options.rules, options.data, options.database)
        self._options = replace(options, new=True, max_time=self._bound, headers_for=trusted)
        self._named = {seed.address.key for seed in named}
        self._left_out: frozenset[str] = frozenset()
        self._watched: frozenset[str] | None = None
        self._owed: frozenset[str] | None = None
        plan.say_what_is_missing(options, remembered)

    def run(self, publisher: Publisher, rounds: int | None) -> None:
        """Returns after so many rounds, or on SIGTERM."""
        data, url = self._options.data, self._options.database
        with suppress(_Terminated), _ended_by_sigterm():
            with Database.open(data, create=True, url=url) as database, database.read() as connection:
                others = [seed for seed in seeds.load(connection) if self._named and seed.key not in self._named]
            with only_watcher(data, url) as renew, closing(Forker(publisher.warm_up())) as forker:
                self._left_out = frozenset(seed.key for seed in others)
                if others:
                    console.say(f"Not watched: {_some(sorted(by_site(others)))}. With no seed, `watch` takes them all.")
                console.note_progress(stage="watching")
                for number in count(1):
                    renew()
                    publisher.keep_following()
                    next_round = time.time() + self._every
                    line = self._crawl(forker, number, next_round)
                    said = _publish(publisher, forker, line)
                    console.say(f"{datetime.now():%Y-%m-%d %H:%M:%S} Round {number}: {' '.join([line, *said])}")
                    if number == rounds:
                        return
                    self._rest_until(next_round)

    def _crawl(self, forker: Forker, number: int, next_round: float) -> str:
        order, began = Order(self._options, self._every, next_round, self._left_out, self._owed), time.monotonic()
        try:
            done = forker.do(partial(crawl_round, order), self._bound + HUNG_AFTER)
        except (Mishap, UserError) as error:
            may_pass = isinstance(error, Mishap | Outage) or time.monotonic() - began >= BUSY_SECONDS
            if number == 1 and not may_pass:
                raise
            self._owed = None
            return f"the crawl failed: {str(error).rstrip('.')}. The next round carries on."
        if self._watched is None:
            self._options = _after_the_first(self._options)
        before, self._watched = self._watched, done.watched
        # A first sight of a site, or of the rest of it, does not wait for its turn.
        self._owed = done.asked if done.is_cut_short else frozenset()
        return describe(done, before)

    def _rest_until(self, moment: float) -> None:
        """By the wall clock, which goes on while a laptop sleeps; but no longer than --every, if it is set back."""
        latest = time.monotonic() + self._every
        while (left := min(moment - time.time(), latest - time.monotonic())) > 0:
            time.sleep(min(left, _NAP_SECONDS))


def describe(done: Round, watched_before: frozenset[str] | None) -> str:
    def counted(number: int, noun: str) -> str:
        return f"{number:,} {noun}{'s' * (number != 1)}"

    sites = f"{len(done.asked)} of {counted(len(done.watched), 'site')} asked"
    parts = [f"{sites}, {counted(done.pages, 'page')}, {counted(done.articles, 'new article')}."]
    if done.is_cut_short:
        parts.append("More pages wait for the next round.")
    if watched_before is not None:
        changes = {"Added": done.watched - watched_before, "Dropped": watched_before - done.watched}
        parts += [f"{change}: {_some(sorted(names))}." for change, names in changes.items() if names]
    if done.problems:
        parts.append(f"Failing: {_some(list(done.problems))}.")
    return " ".join(parts)


def _after_the_first(options: CrawlOptions) -> CrawlOptions:
    """The collection now holds the seeds and the rules, and what the user changes there from now on must stand."""
    options = replace(options, rules=RuleChoices(), refresh=options.older_than is not None)
    if not options.names_seeds:
        return options
    stored = plan.to_store(options)
    defaults = {one.name: one.default for one in fields(options) if one.name in (*stored, "seed", "seeds")}
    return replace(options, **defaults, given=options.given.difference(stored))  # type: ignore[arg-type]


def _publish(publisher: Publisher, forker: Forker, said_already: str) -> list[str]:
    try:
        return publisher.publish(forker, _LONGEST_PUBLISHING)
    except (Mishap, UserError) as error:
        cause = str(error).rstrip(".")
        return [] if cause in said_already else [f"Indexing and alerts wait for the next round: {cause}."]


def _some(names: list[str]) -> str:
    return "; ".join(names[:3]) + (f"; and {len(names) - 3} more" if len(names) > 3 else "")


@contextmanager
def _ended_by_sigterm() -> Iterator[None]:
    def end(*_: object) -> None:
        raise _Terminated

    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = {
        number: signal.signal(number, end) for number in (signal.SIGTERM, getattr(signal, "SIGBREAK", 0)) if number
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
