"""A collection has one watcher at most. Its locks die with its process."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NoReturn

from indexer.io.locks import holding, is_held
from smartspider.base.errors import UserError
from smartspider.store import Connection, watcher

_LOCK = "watch.lock"


@contextmanager
def only_watcher(folder: Path, database: str | None) -> Iterator[Callable[[], None]]:
    """Gives a function to call before each round, since a server that restarts forgets its locks."""

    def refuse() -> NoReturn:
        raise UserError("this collection is being watched already; stop that watch first, or add a site with `crawl`")

    def renew() -> None:
        is_ours = True
        with suppress(UserError):  # the round will say that the server is away
            is_ours = on_server.take()
        if not is_ours:
            refuse()

    folder.mkdir(parents=True, exist_ok=True)
    with holding(folder / _LOCK, refuse), closing(watcher.ServerLock(database)) as on_server:
        if not on_server.take():
            refuse()
        yield renew


def watcher_status(connection: Connection, folder: Path) -> dict[str, Any] | None:
    """None without a watcher. Its figures are None until its first round has begun."""
    if not (is_held(folder / _LOCK) or watcher.is_locked_on_server(connection)):
        return None
    row = watcher.schedule(connection)
    next_round = row and datetime.fromtimestamp(row.next_round, UTC).isoformat(timespec="seconds")
    return {"every": row and row.every, "next_round": next_round}
