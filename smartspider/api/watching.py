"""Starting a watch, and its work after each round: the index and the alerts."""

import io
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import ExitStack, closing, redirect_stderr, suppress
from functools import partial
from importlib import import_module
from typing import NamedTuple

from indexer import command as indexing
from indexer.following import Followed, following, indexed_state, update
from indexer.io.location import MODEL_NAME
from indexer.io.views import read_state
from smartspider.api.collection import Collection
from smartspider.crawl.options import CrawlOptions
from smartspider.monitoring import rounds
from smartspider.monitoring.forking import Forker
from smartspider.monitoring.watch import Watch

# A full build also refits what needs the whole collection, such as the links. Rounds in between only add to the model.
_BETWEEN_FULL_BUILDS = 3600.0

State = tuple[str, int] | None


class _Published(NamedTuple):
    built: State  # what the latest full build saw
    said: list[str]


def watch(options: CrawlOptions, arguments: Namespace, every: float, most_rounds: int | None) -> None:
    """`arguments` are those of `index`."""
    supervisor = Watch(options, every)
    with closing(_Publisher(arguments)) as publisher:
        supervisor.run(publisher, most_rounds)


class _Publisher:
    def __init__(self, arguments: Namespace) -> None:
        self._arguments = arguments
        self._followed = indexing.to_follow(arguments)
        self._follower = ExitStack()
        self._is_following = False
        self._built: State = None
        self._built_at = -float("inf")

    def warm_up(self) -> Callable[[], None]:
        return _warm_up

    def keep_following(self) -> None:
        """What made it fail is said by `publish`, which meets the same."""
        if not self._is_following:
            self._follower.close()
            self._is_following = True
            self._follower.enter_context(following(self._followed, lambda _: setattr(self, "_is_following", False)))

    def publish(self, forker: Forker, seconds: float) -> list[str]:
        may_build = time.monotonic() - self._built_at > _BETWEEN_FULL_BUILDS
        done = forker.do(partial(_publish, self._followed, self._arguments, self._built, may_build), seconds)
        if done.built != self._built:
            self._built, self._built_at = done.built, time.monotonic()
        return done.said

    def close(self) -> None:
        self._follower.close()


def _warm_up() -> None:
    rounds.warm_up()
    for name in ("indexer.build", "indexer.searcher"):
        import_module(name)


def _publish(followed: Followed, arguments: Namespace, built: State, may_build: bool) -> _Published:
    """The vectors are left to the follower, so that no alert waits for them."""
    from indexer.build import build_model
    from indexer.build.cluster import on_cluster
    from indexer.build.replacing import NothingToIndexError

    data, database, options, force = followed
    state = read_state(data, database)
    if may_build and state != built:
        rebuild = not built and (arguments.rebuild or arguments.full)
        with suppress(NothingToIndexError), ExitStack() as stack:
            if arguments.cluster:
                stack.enter_context(on_cluster(arguments.cluster))
            build_model(data, options, database=database, rebuild=rebuild, force=force, encode=False)
            built = state
    elif state != indexed_state(data / MODEL_NAME):
        update(followed)
    with redirect_stderr(io.StringIO()) as said:
        Collection(data, database).send_alerts()
    return _Published(built, said.getvalue().splitlines())
