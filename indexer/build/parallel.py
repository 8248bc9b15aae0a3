"""Spreads tasks over the cores, or over a Dask cluster, without reading far ahead."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextvars import ContextVar
from functools import partial
from itertools import islice
from operator import call
from typing import NamedTuple, TypeVar

from joblib import Parallel, cpu_count, delayed

from indexer.io.orphans import end_with

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

_TASKS_PER_WORKER = 4
# One process reads and packs for them all, and more than these would only wait for it and take memory.
_MOST_WORKERS = 4
# Starting processes takes about as long as this many tasks of full size.
_WORTH_SPREADING = 2.0


class Cluster(NamedTuple):
    executor: Executor
    threads: int


CLUSTER: ContextVar[Cluster | None] = ContextVar("cluster", default=None)


def map_on_cores(
    function: Callable[[Task], Outcome], tasks: Iterable[Task], size: Callable[[Task], float] = lambda task: 1.0
) -> Iterator[Outcome]:
    """Outcomes in the order of the tasks."""
    cluster, workers = CLUSTER.get(), min(cpu_count(), _MOST_WORKERS)
    remaining, at_once = iter(tasks), _TASKS_PER_WORKER * (cluster.threads if cluster else workers)

    def start(some: list[Task]) -> Iterable[Outcome]:
        work = sum(map(size, some))
        if cluster and work:
            # Dask would search a bare list or tuple, word by word, for tasks of its own.
            return cluster.executor.map(call, [partial(function, task) for task in some])
        if work <= _WORTH_SPREADING:
            return map(function, some)
        parallel = Parallel(
            n_jobs=workers,
            return_as="generator",
            batch_size=1,
            pre_dispatch="all",
            initializer=end_with,
            initargs=(os.getpid(),),
        )
        outcomes: Iterable[Outcome] = parallel(delayed(function)(task) for task in some)
        return outcomes

    # Outcomes would pile up without limit if we were slower than the workers, so they get a round at a time.
    coming = list(islice(remaining, at_once))
    outcomes = start(coming)
    while coming:
        coming = list(islice(remaining, at_once))
        done = list(outcomes)
        outcomes = start(coming)
        yield from done
