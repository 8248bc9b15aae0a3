"""Encodes articles a few at a time, on the cores or on a Dask cluster."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from functools import partial
from operator import call

import numpy as np
from joblib import cpu_count

from indexer.build.parallel import CLUSTER
from indexer.build.vectors.storing import Encoded
from indexer.errors import IndexerError
from indexer.meaning import ModelId, load_encoder
from indexer.meaning.passages import MOST_TOKENS, Passage, split
from indexer.model.arrays import Array
from indexer.model.articles import Articles
from indexer.model.embeddings import quantised

# About a second of one core, so there is little to lose or wait for at Ctrl-C.
PASSAGES_PER_TASK = 16
_TASKS_PER_WORKER = 2

Task = dict[int, list[Passage]]  # by document


def encoded(articles: Articles, documents: Array, encoder: ModelId) -> Generator[tuple[int, Encoded], None, None]:
    """In the order of `documents`, each part with the last document in it."""
    tasks = _tasks(articles, documents)
    if cluster := CLUSTER.get():
        try:
            yield from _in_order(articles, tasks, encoder, *cluster)
        except IndexerError as error:
            raise IndexerError(f"A worker of the cluster cannot encode. There: {error}") from None
        return
    executor = ThreadPoolExecutor(threads := cpu_count())
    try:
        yield from _in_order(articles, tasks, encoder, executor, threads)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)


def _tasks(articles: Articles, documents: Array) -> Iterator[Task]:
    task: Task = {}
    for document in map(int, documents):
        if passages := split(articles.record(document).get("title", ""), articles.text(document)):
            task[document] = passages
        if sum(map(len, task.values())) >= PASSAGES_PER_TASK:
            yield task
            task = {}
    if task:
        yield task


def _in_order(
    articles: Articles,
    tasks: Iterable[Task],
    encoder: ModelId,
    executor: Executor,
    workers: int,
) -> Iterator[tuple[int, Encoded]]:
    running: deque[tuple[Task, Future[tuple[Array, Array]]]] = deque()

    def oldest() -> tuple[int, Encoded]:
        task, future = running.popleft()
        (vectors, scales), documents = future.result(), list(task)
        starts, ends = np.array([(one.start, one.end) for some in task.values() for one in some], np.uint32).T
        ids, digests = (articles.column(name)[documents] for name in ("id", "digest"))
        passages = {"vectors": vectors, "scale": scales, "start": starts, "end": ends}
        return documents[-1], Encoded(ids, digests, np.array(list(map(len, task.values()))), passages)

    for task in tasks:
        texts = [passage.encoded for passages in task.values() for passage in passages]
        # Dask would search a bare list for tasks of its own.
        running.append((task, executor.submit(call, partial(_vectors, encoder, texts))))
        if len(running) > _TASKS_PER_WORKER * workers:
            yield oldest()
    while running:
        yield oldest()


def _vectors(encoder: ModelId, texts: list[str]) -> tuple[Array, Array]:
    """A thread a core, each with its own texts, shares one copy of the weights and never waits for the others."""
    return quantised(load_encoder(encoder, threads=1).passages(texts, MOST_TOKENS))
