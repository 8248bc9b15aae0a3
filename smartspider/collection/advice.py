"""The next command to type."""

from pathlib import Path

from smartspider.base import console
from smartspider.store import Database, reports


def suggest_next(command: str, data: Path, url: str | None = None) -> None:
    """Names `command`, unless the collection has no article for it to work on."""
    with Database.open(data, url=url) as database, database.read() as connection:
        console.suggest(command if reports.has_kept(connection) else "status", data, url)
