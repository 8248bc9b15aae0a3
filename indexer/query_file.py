"""Reads a file of queries: JSON Lines with `_id` and `text`, as in a BEIR folder."""

import json
from pathlib import Path

from indexer.analysis import decode_text
from indexer.errors import IndexerError


def read_queries(path: Path) -> list[tuple[str, str]]:
    """Pairs of id and text. The whole file is checked first, so that a bad line never leaves half a run."""
    try:
        lines = decode_text(path.read_bytes()).split("\n")
    except OSError as error:
        raise IndexerError(f"Cannot read {path} ({error.strerror}). Check the path after --queries.") from error
    queries = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case {"_id": str() | int() as name, "text": str() as text} if len(str(name).split()) == 1:
                queries.append((str(name).strip(), text))
            case _:
                raise IndexerError(
                    f'{path}, line {number}: not a query. Write each line as {{"_id": "q1", "text": "some words"}}, '
                    "with no spaces in the id."
                )
    return queries
