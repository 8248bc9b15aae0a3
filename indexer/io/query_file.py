"""Reads a file of queries: JSON Lines with `_id` and `text`, as in a BEIR folder, or a table of ids and texts."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.table_file import file_rows, headed_rows, read_text

QUERY_ID = "(?:query|q|topic)(?:id|no|number)|id(?:kueri|query)"
QUERY_TEXT = "query|queries|querytext|question|kueri|pertanyaan|katakunci"
_COLUMNS = {"id": f"{QUERY_ID}|id|no|number|nomor", "text": f"{QUERY_TEXT}|text|teks"}


def read_queries(path: Path) -> list[tuple[str, str]]:
    """Pairs of id and text. The whole file is checked first, so that a bad line never leaves half a run."""
    content = read_text(path)
    is_json = re.match(r"\s*[{\[]", content) or ".jsonl" in path.suffixes
    queries: dict[str, str] = {}
    for line, fields in _json_records(content) if is_json else _table_records(path, content):
        match fields:
            case {"_id": str() | int() as name, "text": str() as text} if len(str(name).split()) == 1:
                if queries.setdefault(str(name).strip(), text) != text:
                    raise IndexerError(f"{path}, line {line}: another query has the id {name}. Give each its own.")
            case _:
                form = '{"_id": "q1", "text": "some words"}' if is_json else "an id and a text, under `id,query`"
                raise IndexerError(
                    f"{path}, line {line}: not a query. Write each line as {form}, with no spaces in the id."
                )
    return list(queries.items())


def _json_records(content: str) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                yield number, None


def _table_records(path: Path, content: str) -> Iterator[tuple[int, object]]:
    if (rows := headed_rows(path, content, _COLUMNS, [{"id", "text"}])) is not None:
        return ((line, {"_id": row["id"], "text": row["text"] or None}) for line, row in rows)
    return (
        (line, {"_id": cells[0], "text": cells[1]} if len(cells) == 2 else None)
        for line, cells in file_rows(path, content, "\t")
    )
