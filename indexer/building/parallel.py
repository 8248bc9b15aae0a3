"""Spreads tasks over every core without reading far ahead."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from joblib import Parallel, delayed, effective_n_jobs

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")
_TASKS_PER_WORKER = 8


def map_on_cores(function: Callable[[Task], Outcome], tasks: Iterable[Task]) -> Iterator[Outcome]:
    """Outcomes in the order of the tasks. `joblib.parallel_config` chooses where they run."""
    remaining = iter(tasks)
    # joblib would pile up outcomes without limit if we were slower than its workers, so it gets a round at a time.
    while tasks_now := list(islice(remaining, _TASKS_PER_WORKER * effective_n_jobs(-1))):
        if len(tasks_now) <= 2:  # not worth starting processes
            yield from map(function, tasks_now)
        else:
            parallel = Parallel(n_jobs=-1, return_as="generator", batch_size=1, pre_dispatch="all")
            yield from parallel(delayed(function)(task) for task in tasks_now)
