"""Reads files of queries, and the headed tables that judgements come in too."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.decoding import decode_text, read_saved
from indexer.io.tables import ROWS_ABOVE_A_HEADING, Cells, OpenQuote, readings, split_rows

Row = tuple[int, dict[str, str]]  # the line's number, and its cells by column

QUERY_ID = "(?:query|q|topic)(?:id|no|number)|id(?:kueri|query)"
QUERY_TEXT = "query|queries|querytext|question|kueri|pertanyaan|katakunci"
_COLUMNS = {"id": f"{QUERY_ID}|id|no|number|nomor", "text": f"{QUERY_TEXT}|text|teks"}


def read_text(path: Path) -> str:
    # Files that were joined carry a byte order mark in the middle, and DOS ended a file with Ctrl-Z.
    return decode_text(read_saved(path, IndexerError)).replace("\ufeff", "").rstrip("\x1a")


def file_rows(path: Path, text: str, delimiter: str) -> list[Cells]:
    try:
        return list(split_rows(text, delimiter))
    except OpenQuote as error:
        raise IndexerError(f"{path}, line {error.line}: {error}.") from error


def headed_rows(path: Path, text: str, names: Mapping[str, str], needed: list[set[str]]) -> list[Row] | None:
    """The rows under the first heading that has one of the `needed` sets of columns; None without such a heading.

    `names` gives for each column a pattern of its headings, which are compared as lower-case letters alone.
    Any other column goes by its own heading, in backticks.
    """
    for delimiter, rows in readings(text).items():
        for heading_line, heading in rows[:ROWS_ABOVE_A_HEADING]:
            columns: dict[str, int] = {}
            for place, cell in enumerate(heading):
                word = re.sub(r"\(.*\)|[\W_]", "", cell.lower())
                for name in [name for name, pattern in names.items() if re.fullmatch(pattern, word)] or [f"`{cell}`"]:
                    columns.setdefault(name, place)
            if any(some <= columns.keys() for some in needed):
                return [
                    (line, {name: "".join(cells[place : place + 1]) for name, place in columns.items()})
                    for line, cells in file_rows(path, text, delimiter)
                    if line > heading_line and cells != heading
                ]
    return None


def read_queries(path: Path) -> list[tuple[str, str]]:
    """Pairs of id and text. The whole file is checked first, so that a bad line never leaves half a run."""
    content = read_text(path)
    is_json = re.match(r"\s*[{\[]", content) or ".jsonl" in path.suffixes
    queries: dict[str, str] = {}
    for line, fields in json_records(content.split("\n")) if is_json else _table_records(path, content):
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


def json_records(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    for number, line in enumerate(lines, 1):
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
