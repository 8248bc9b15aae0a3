"""Spreads tasks over every core, or over a Dask cluster, without reading far ahead."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import islice
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_TASKS_PER_WORKER = 8
# Starting processes takes about as long as this many tasks of full size.
WORTH_SPREADING: ContextVar[float] = ContextVar("worth_spreading", default=2.0)


def map_on_cores(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], size: Callable[[Task], float] = lambda task: 1.0
) -> Iterator[Outcome]:
    """Outcomes in the order of the tasks. `joblib.parallel_config` chooses where they run."""
    remaining, at_once = iter(tasks), _TASKS_PER_WORKER * effective_n_jobs(-1)
    # joblib would pile up outcomes without limit if we were slower than its workers, so it gets a round at a time.
    coming = list(islice(remaining, at_once))
    outcomes = _start(function, coming, size)
    while coming:
        coming = list(islice(remaining, at_once))
        done = list(outcomes)
        outcomes = _start(function, coming, size)
        yield from done


def _start(function: Callable[[Task], Outcome], tasks: list[Task], size: Callable[[Task], float]) -> Iterable[Outcome]:
    if sum(map(size, tasks)) <= WORTH_SPREADING.get():
        return map(function, tasks)
    parallel = Parallel(n_jobs=-1, return_as="generator", batch_size=1, pre_dispatch="all")
    outcomes: Iterable[Outcome] = parallel(delayed(function)(task) for task in tasks)
    return outcomes
