"""Keeps a model up to date beside a crawl, from a process of its own, and its vectors from a second.

The settings go in by standard input, as they may hold a password. If the process fails, it prints why and ends.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import NamedTuple

from indexer.errors import IndexerError
from indexer.io.location import MODEL_NAME
from indexer.io.locks import FOLLOWING, holding
from indexer.io.orphans import end_with
from indexer.io.program import tune_process
from indexer.io.views import read_state
from indexer.model.manifest import DamagedModelError, OlderModelError, read_fields
from indexer.model.options import IndexOptions

_LEAST_REST_SECONDS = 2.0
_REST_PER_CPU_SECOND = 2.0  # so it takes a third of one core at most
_GRACE_SECONDS = 3
_NICENESS = 10


class Followed(NamedTuple):
    """As `build_model` takes them."""

    data: Path
    database: str | None
    options: IndexOptions
    force: bool


@contextmanager
def following(followed: Followed, report: Callable[[str], None]) -> Iterator[None]:
    """Until the block ends, what is committed is added to the model every few seconds. A failure is only reported."""
    encoding = _in_a_child(followed, report, by_meaning=True) if followed.options.meaning_model else nullcontext()
    with encoding, _in_a_child(followed, report, by_meaning=False):
        yield


@contextmanager
def _in_a_child(followed: Followed, report: Callable[[str], None], by_meaning: bool) -> Iterator[None]:
    is_over = threading.Event()

    def failed(cause: object) -> None:
        report(f"New articles cannot be searched{' by meaning' * by_meaning} until the crawl ends: {cause}")

    def watch(child: subprocess.Popen[bytes]) -> None:
        said, _ = child.communicate(pickle.dumps((os.getpid(), followed, by_meaning)))
        if said or not is_over.is_set():
            failed(said.decode(errors="replace").strip() or f"the indexing process died (code {child.returncode})")

    try:
        child = _start()
    except OSError as error:
        failed(error)
        child = None
    if child is None:
        yield
        return
    watcher = threading.Thread(target=watch, args=(child,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        is_over.set()
        child.terminate()
        watcher.join(_GRACE_SECONDS)
        child.kill()  # which harms no model
        watcher.join()


def _start() -> subprocess.Popen[bytes]:
    settings = {
        "PYTHONPATH": os.pathsep.join(map(str, sys.path)),
        "PYTHONIOENCODING": "utf-8:replace",
        "LOKY_MAX_CPU_COUNT": "1",  # the other cores are the crawl's
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | settings,
        # Ctrl-C is for the crawl, which goes on committing while its downloads finish.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def follow(followed: Followed) -> None:
    """Ends only by an exception. It rests first, so a short crawl never pays for a build's imports."""
    time.sleep(_LEAST_REST_SECONDS)
    while not read_state(followed.data, followed.database):
        time.sleep(_LEAST_REST_SECONDS)
    root = followed.data / MODEL_NAME
    root.mkdir(parents=True, exist_ok=True)
    with holding(root / FOLLOWING):
        seen, last_cost = indexed_state(root), 0.0
        while True:
            started = time.process_time()
            if (state := read_state(followed.data, followed.database)) not in (None, seen):
                seen = update(followed) or state
                cost = time.process_time() - started
                # One costly update, such as a large merge, is no reason to keep the next articles waiting.
                rest, last_cost = _REST_PER_CPU_SECOND * min(cost, last_cost), cost
            else:
                rest = 0.0
            time.sleep(max(rest, _LEAST_REST_SECONDS))


def follow_with_vectors(followed: Followed) -> None:
    """Encodes what `follow` publishes, with the time that the crawl leaves it. Ends only by an exception."""
    if sys.platform != "win32":
        os.nice(_NICENESS)
    time.sleep(_LEAST_REST_SECONDS)
    from indexer.build.vectors.catching_up import catch_up
    from indexer.meaning import ModelId
    from indexer.model.mapped import manifest_version

    root, encoder, seen = followed.data / MODEL_NAME, followed.options.meaning_model, None
    while isinstance(encoder, ModelId):
        if (version := manifest_version(root)) != seen:
            seen = version
            with suppress(DamagedModelError, OlderModelError):  # which `follow` will replace
                catch_up(root, encoder)
            gc.collect()
        time.sleep(_LEAST_REST_SECONDS)


def indexed_state(root: Path) -> tuple[str, int] | None:
    with suppress(IndexerError, KeyError):
        fields = read_fields(root)
        return fields["collection"], fields["changes"]
    return None


def update(followed: Followed) -> tuple[str, int] | None:
    """The state that is now indexed, or None if there was no article to index."""
    from indexer.build import build_model
    from indexer.build.replacing import NothingToIndexError

    data, database, options, force = followed
    with suppress(NothingToIndexError):
        manifest = build_model(data, options, database=database, force=force, finish=False)
        gc.collect()  # A merged segment keeps its disk space for as long as it is mapped.
        return manifest.collection, manifest.changes
    return None


def _serve() -> None:
    tune_process()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # so that a build clears up after itself
    parent, followed, by_meaning = pickle.load(sys.stdin.buffer)
    end_with(parent)
    try:
        (follow_with_vectors if by_meaning else follow)(followed)
    except Exception as error:
        print(error if isinstance(error, IndexerError | OSError) else repr(error))


if __name__ == "__main__":
    _serve()
