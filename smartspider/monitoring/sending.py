"""Sends what waits for each target. An article leaves the queue only once the service has accepted it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import psutil

from smartspider.base.errors import UserError
from smartspider.collection import runs
from smartspider.collection.page_writer import timestamp
from smartspider.monitoring import targets
from smartspider.monitoring.messages import Headline, compose
from smartspider.store import Connection, Database, Row, alerts

PATIENCE_SECONDS = 30.0
MOST_ARTICLES = 200
_PARTING_SECONDS = 5.0
# Only a sender on another machine is waited for this long. One on this machine is seen to have died.
_CLAIM_SECONDS = 300
_UNCLAIMED = {"machine": None, "pid": None, "process_started": None, "claimed_until": 0}
_hanging: dict[str, threading.Thread] = {}  # by address: a thread cannot be stopped, so none is added to it


class Delivery(NamedTuple):
    alert: str
    number: int  # of the target, from 1
    to: str  # the target, without its secrets
    articles: int  # named in the message, if it was delivered
    waiting: int  # left for a later one
    error: str | None = None


class _Errand(NamedTuple):
    target: Row[Any]
    articles: Sequence[Row[Any]]
    waiting: int


class _Answer(NamedTuple):
    articles: int = 0
    error: str | None = None


def send_waiting(database: Database) -> list[Delivery]:
    """One message to each target that has articles waiting, unless another process is sending to it."""
    with database.write() as connection:
        errands = list(_claim(connection))
    unsettled, deliveries = dict(enumerate(errands)), []
    try:
        for place, answer in _side_by_side([(one.target.address, partial(_tell, one)) for one in errands]):
            target, articles, waiting = errands[place]
            database.transact(partial(_settle, target, [row.id for row in articles[: answer.articles]], answer.error))
            del unsettled[place]
            deliveries.append(_delivery(target, answer, waiting - answer.articles))
    finally:
        if unsettled:  # This process may live on, and its claims with it.
            with suppress(UserError), database.write() as connection:
                for errand in unsettled.values():
                    alerts.change_target(connection, errand.target, **_UNCLAIMED)
    return sorted(deliveries)


def send_trial(alert: Row[Any], rows: Sequence[Row[Any]]) -> list[Delivery]:
    def tell(address: str) -> int:
        targets.deliver(targets.open_service(address), f"{alert.name}: a test", "This alert's articles will come here.")
        return 0

    answers = _side_by_side([(row.address, partial(tell, row.address)) for row in rows])
    return sorted(_delivery(rows[place], answer, 0) for place, answer in answers)


def _claim(connection: Connection) -> Iterator[_Errand]:
    process, machine = psutil.Process(), runs.machine_name(connection)
    sender = {"machine": machine, "pid": process.pid, "process_started": process.create_time()}
    for alert in alerts.saved(connection):
        for target in alerts.targets(connection, alert.name):
            if target.claimed_until > target.now and (
                target.machine != machine or runs.is_running(target.pid, target.process_started)
            ):
                continue
            if waiting := alerts.count_waiting(connection, target):
                alerts.change_target(connection, target, claimed_until=target.now + _CLAIM_SECONDS, **sender)
                yield _Errand(target, alerts.waiting(connection, target, MOST_ARTICLES), waiting)


def _tell(errand: _Errand) -> int:
    service = targets.open_service(errand.target.address)
    headlines = [Headline(row.title or "", row.url) for row in errand.articles]
    message = compose(service, errand.target.alert, headlines, errand.waiting)
    targets.deliver(service, message.title, message.body)
    return message.articles


def _settle(target: Row[Any], told: list[int], error: str | None, connection: Connection) -> None:
    if error:
        alerts.change_target(connection, target, failures=target.failures + 1, error=error, **_UNCLAIMED)
        return
    alerts.strike_off(connection, target, told)
    state = {"sent": target.sent + len(told), "last_sent": timestamp(), "failures": 0, "error": None}
    alerts.change_target(connection, target, **state, **_UNCLAIMED)


def _delivery(target: Row[Any], answer: _Answer, waiting: int) -> Delivery:
    return Delivery(target.alert, target.number, targets.shown(target.address), answer.articles, waiting, answer.error)


def _side_by_side(jobs: Sequence[tuple[str, Callable[[], int]]]) -> Iterator[tuple[int, _Answer]]:
    """Takes each job with its address, and gives each one's place and answer as it comes, or when patience ends."""
    answers: dict[int, _Answer] = {}  # not a queue: an interrupt can come between taking an answer and using it
    arrivals = threading.Semaphore(0)

    def attempt(place: int, job: Callable[[], int]) -> None:
        try:
            answers[place] = _Answer(job())
        except UserError as error:
            answers[place] = _Answer(error=str(error))
        except Exception as error:  # whose text may quote the address
            answers[place] = _Answer(error=f"the message could not be made ({type(error).__name__})")
        arrivals.release()

    threads = {}
    for place, (address, job) in enumerate(jobs):
        if address in _hanging and _hanging[address].is_alive():
            answers[place] = _Answer(error="the service has still not answered an earlier message")
            threads[place] = _hanging[address]
        else:
            threads[place] = threading.Thread(target=attempt, args=(place, job), daemon=True)
            threads[place].start()
    deadline, interrupt = time.monotonic() + PATIENCE_SECONDS, None
    while True:
        for place in [place for place in threads if place in answers]:
            del threads[place]
            yield place, answers[place]
        if not threads or (seconds := deadline - time.monotonic()) <= 0:
            break
        try:
            arrivals.acquire(timeout=seconds)
        except KeyboardInterrupt as stop:  # A message on its way would arrive unrecorded, and be sent again.
            if interrupt:
                raise
            deadline, interrupt = min(deadline, time.monotonic() + _PARTING_SECONDS), stop
    if interrupt:
        raise interrupt
    for place, thread in threads.items():
        _hanging[jobs[place][0]] = thread
        yield place, _Answer(error=f"the service did not answer within {PATIENCE_SECONDS:g} seconds")
