"""Encodes articles a few at a time, on the cores or on a Dask cluster."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from functools import partial
from operator import call

import numpy as np
from joblib import cpu_count

from indexer.build.parallel import CLUSTER
from indexer.build.vectors.storing import Encoded
from indexer.errors import IndexerError
from indexer.io.outline import headings
from indexer.meaning import ModelId, load_encoder
from indexer.meaning.passages import MOST_TOKENS, Passage, split
from indexer.model.arrays import Array
from indexer.model.articles import Articles
from indexer.model.embeddings import quantised

# About a second of one core, so little is lost at Ctrl-C.
PASSAGES_PER_TASK = 16
_TASKS_PER_WORKER = 2

Task = dict[int, list[Passage]]  # by document


def encoded(articles: Articles, documents: Array, encoder: ModelId) -> Generator[tuple[int, Encoded], None, None]:
    """In the order of `documents`, each part with the last document in it."""
    tasks = _tasks(articles, documents)
    if cluster := CLUSTER.get():
        try:
            yield from _in_order(articles, tasks, partial(_vectors, encoder, None), *cluster)
        except IndexerError as error:
            raise IndexerError(f"A worker of the cluster cannot encode. There: {error}") from None
        return
    executor, is_over = ThreadPoolExecutor(threads := cpu_count()), threading.Event()
    try:
        yield from _in_order(articles, tasks, partial(_vectors, encoder, is_over), executor, threads)
    finally:
        is_over.set()
        executor.shutdown(cancel_futures=True)


def _tasks(articles: Articles, documents: Array) -> Iterator[Task]:
    task: Task = {}
    for document in map(int, documents):
        title, spans = articles.record(document).get("title", ""), headings(articles.outline(document))
        if passages := split(title, articles.text(document), spans or None):
            task[document] = passages
        if sum(map(len, task.values())) >= PASSAGES_PER_TASK:
            yield task
            task = {}
    if task:
        yield task


def _in_order(
    articles: Articles,
    tasks: Iterable[Task],
    work: Callable[[list[str]], tuple[Array, Array]],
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
        running.append((task, executor.submit(call, partial(work, texts))))
        if len(running) > _TASKS_PER_WORKER * workers:
            yield oldest()
    while running:
        yield oldest()


def _vectors(encoder: ModelId, is_over: threading.Event | None, texts: list[str]) -> tuple[Array, Array]:
    """A thread a core, each with its own texts, shares one copy of the weights and never waits for the others."""
    loaded, vectors = load_encoder(encoder, threads=1), []
    for text in texts:
        if is_over and is_over.is_set():
            raise CancelledError
        vectors.append(loaded.passages([text], MOST_TOKENS))
    return quantised(np.concatenate(vectors))
