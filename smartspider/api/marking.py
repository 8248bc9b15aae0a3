"""Marking the pages that a user names, in the database and in the model."""

from pathlib import Path
from typing import Any

from indexer.errors import IndexerError
from indexer.io.damage import has_model
from smartspider.base import console
from smartspider.base.errors import UsageError
from smartspider.collection.marking import Marking, key_for, pages_named
from smartspider.store import Connection, Database, frontier, marks, options, reports, tags
from smartspider.visits.outcomes import STORED


def mark_named(
    database: Database, folder: Path, url: str, names: list[str], relevant: bool | None, topic: str | None
) -> list[dict[str, Any]]:
    """All are marked, or none."""
    if not isinstance(relevant, bool | None):
        raise UsageError("relevant is True, False, or None to clear a mark")
    with database.write() as connection:
        before = options.changes(connection)
        key = key_for(connection, topic)
        pages = {rows[-1].id: [row.id for row in rows] for rows in [pages_named(connection, name) for name in names]}
        if relevant is None:
            touched = _clear(connection, pages, key if topic else None)
        else:
            marking, touched = Marking(connection, key), set(pages)
            for url_id in pages:
                marking.mark(url_id, relevant)
        results = [_result(connection, url_id, relevant, url_id in touched) for url_id in pages]
        changed, is_empty = options.changes(connection) != before, not reports.count_kept(connection)
    if changed and has_model(folder):
        _update_model(folder, url, is_empty)
    return results


def _clear(connection: Connection, pages: dict[int, list[int]], key: str | None) -> set[int]:
    """For one topic, or with None for all. Returns the pages that had a mark, at any of their addresses."""
    found = [mark for ids in pages.values() for url_id in ids for mark in marks.of_page(connection, url_id)]
    found = [mark for mark in found if key in (None, mark.topic)]
    for topic in sorted({mark.topic for mark in found}):
        Marking(connection, topic).clear([mark.url_id for mark in found if mark.topic == topic])
    marked = {mark.url_id for mark in found}
    return {url_id for url_id, ids in pages.items() if marked.intersection(ids)}


def _result(connection: Connection, url_id: int, relevant: bool | None, changed: bool) -> dict[str, Any]:
    row = frontier.row(connection, url_id)
    lacks_text = bool(relevant) and row.status not in STORED
    return {
        "url": row.url,
        "relevant": relevant,
        "changed": changed,
        "status": row.status,
        "topics": tags.of(connection, url_id),
        "reason": row.reason,
        "needs": ("crawl" if row.due and row.depth is not None else "import") if lacks_text else None,
    }


def _update_model(folder: Path, url: str, is_empty: bool) -> None:
    """In passing, as during a crawl. Only a finishing build may leave a model empty."""
    from indexer.build import build_model

    try:
        build_model(folder, database=url, may_be_empty=True, finish=is_empty, encode=False)
    except IndexerError as error:
        console.say(f"The marks are saved, but a search will not follow them until `smartspider index` is run. {error}")
