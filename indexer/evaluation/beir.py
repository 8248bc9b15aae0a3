"""A BEIR folder: finding its files, and indexing its corpus apart from any collection."""

import io
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from indexer.build import build_model
from indexer.errors import IndexerError
from indexer.io.decoding import open_saved
from indexer.io.location import DATABASE_NAME, MODEL_NAME
from indexer.io.table_file import json_records
from indexer.io.views import SCHEMA_VERSION
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions

_ENDINGS = (".jsonl", ".tsv", ".csv", ".txt", ".trec", ".qrels", "")
_VIEWS = f"""
    PRAGMA journal_mode = OFF;
    CREATE TABLE index_state AS SELECT {SCHEMA_VERSION} AS schema_version, 'evaluation' AS collection, 0 AS changes;
    CREATE TABLE index_articles (
        id INTEGER PRIMARY KEY, url, site, title, text, language, published, expires,
        author, organisation, place, fetched_at, change
    );
    CREATE TABLE index_copies (article_id, url);
    CREATE TABLE index_links (source_id, target_id, anchor);
    CREATE TABLE index_synonyms (group_id, term);
"""


class Document(NamedTuple):
    id: str
    title: str
    text: str


def find_file(folder: Path, *stems: str) -> Path | None:
    names = (stem + ending + packed for stem in stems for ending in _ENDINGS for packed in ("", ".gz"))
    return next((folder / name for name in names if (folder / name).is_file()), None)


def find_judgements(folder: Path, split: str | None = None) -> Path | None:
    """Of several splits, the one that BEIR reports on."""
    splits = sorted(path for path in (folder / "qrels").glob("[!.]*") if path.is_file())
    if split is None:
        usual = find_file(folder, "qrels/test", "qrels/dev", "qrels", "judgements", "judgments")
        if usual or len(splits) < 2:
            return usual or next(iter(splits), None)
    elif chosen := find_file(folder / "qrels", split):
        return chosen
    names = ", ".join(path.name.partition(".")[0] for path in splits) or "none"
    raise IndexerError(f"Give --split one of the splits in {folder / 'qrels'} (it has {names}), or give --judgements.")


def read_corpus(path: Path) -> Iterator[Document]:
    """Line by line, since a corpus may be larger than memory."""
    with open_saved(path, IndexerError) as stream:
        encoding = "utf-16" if stream.peek(2)[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        for number, fields in json_records(io.TextIOWrapper(stream, encoding, "replace")):
            yield _document(fields, path, number)


def _document(fields: object, path: Path, number: int) -> Document:
    match fields:
        case {"_id": str() | int() as name, "text": str() | None as text, **rest}:
            parts = (str(name).strip(), str(rest.get("title") or ""), text or "")
            # JSON can hold half of a surrogate pair, which SQLite refuses.
            return Document._make(part.encode(errors="replace").decode() for part in parts)
    raise IndexerError(
        f'{path}, line {number}: not a document. Write each line as {{"_id": "d1", "title": "...", "text": "..."}}.'
    )


@contextmanager
def indexed_corpus(
    path: Path,
    language_of: Callable[[str], str | None],
    report: Callable[[str], None] = lambda line: None,
    options: IndexOptions = IndexOptions(),  # noqa: B008
) -> Iterator[tuple[Model, dict[str, int]]]:
    """A temporary model of every document, copies and empty ones too, and the document number of each id."""
    numbers: dict[str, int] = {}

    def rows() -> Iterator[tuple[object, ...]]:
        for number, document in enumerate(read_corpus(path)):
            if numbers.setdefault(document.id, number) != number:
                raise IndexerError(f"{path}: two documents have the id {document.id}. Give each its own.")
            yield number, *document, language_of(f"{document.title}\n{document.text}")

    with TemporaryDirectory(prefix="smartspider-evaluate-", ignore_cleanup_errors=True) as scratch:
        data = Path(scratch)
        try:
            with closing(sqlite3.connect(data / DATABASE_NAME)) as connection, connection:
                connection.executescript(_VIEWS)
                connection.executemany(
                    "INSERT INTO index_articles (id, url, title, text, language) VALUES (?, ?, ?, ?, ?)", rows()
                )
        except sqlite3.Error as error:
            raise IndexerError(f"Cannot write in {data} ({error}). Set TMPDIR to a folder with more room.") from error
        if not numbers:
            raise IndexerError(f"{path} has no documents. Write one JSON object a line.")
        build_model(data, options, report=report, database="")
        yield Model.open(data / MODEL_NAME), numbers
