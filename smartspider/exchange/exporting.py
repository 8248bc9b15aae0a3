"""Writes the records out, in the format that is asked for."""

import argparse
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self

from indexer.io.printing import printable, without_controls
from indexer.io.spreadsheet import LONGEST_CELL, csv_chunks, escape_cell
from indexer.io.when import parse_when
from smartspider.base.console import json_line, say
from smartspider.base.errors import UsageError, UserError
from smartspider.exchange.manifest import Manifest, manifest_path
from smartspider.exchange.markdown import write_markdown
from smartspider.exchange.options import FORMATS
from smartspider.exchange.packing import packing_for, plain_name
from smartspider.exchange.parquet import arrow, write_parquet
from smartspider.exchange.passages import PASSAGE_FIELDS, passage_records
from smartspider.exchange.replacing import check_replacing
from smartspider.exchange.workbook import xlsx_chunks
from smartspider.store import Connection, Database
from smartspider.store.database import FILE_NAME
from smartspider.store.records import FIELDS, SPREADSHEET_FIELDS, stored_records
from smartspider.store.selection import Selection, selected_records

_PIECE = 32_000
_NOT_TEXT = {"parquet": "Parquet", "xlsx": "a workbook"}


def export(folder: Path, arguments: argparse.Namespace, open_database: Callable[[], Database]) -> None:
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    form = arguments.format or _format_of(path)
    packing = packing_for(path) if path else None
    selection = selection_in(arguments)
    manifest = Manifest(path, form, arguments) if arguments.manifest else None
    if path and path.resolve().parent == folder.resolve() and path.resolve().name.startswith(FILE_NAME):
        raise UsageError(f"{path} is the collection's own database; choose another name")
    if form == "parquet":
        arrow()
    if form == "markdown":
        _check_markdown(path, arguments.passages)
    columns = PASSAGE_FIELDS if arguments.passages else FIELDS if form == "parquet" else SPREADSHEET_FIELDS
    with _followed_by(manifest, path) as noted, ExitStack() as stack:
        chosen = stack.enter_context(_Chosen(selection))
        database = stack.enter_context(open_database())
        database.check_every_page()
        if path and form == "markdown":
            with database.read() as connection:
                write_markdown(noted(connection, chosen.records(connection)), path)
            return
        if path and os.path.isfile(path) and not arguments.force:  # noqa: PTH113 - no OSError
            with database.read() as connection:
                is_empty = not any(stored_records(connection, every_url=arguments.all or bool(arguments.status)))
                check_replacing(path, connection, is_empty)
        output = stack.enter_context(replacing(path)) if path else sys.stdout.buffer
        on_terminal = output.isatty()
        if form in _NOT_TEXT and on_terminal:
            raise UsageError(f"{_NOT_TEXT[form]} is not text; add --output articles.{form}")
        if packing:
            output = stack.enter_context(packing.writer(output))
        connection = stack.enter_context(database.read())

        def records() -> Iterator[dict[str, Any]]:
            found = chosen.records(connection)
            return noted(connection, passage_records(found) if arguments.passages else found)

        if form == "parquet":
            write_parquet(records(), columns, output)
        elif form == "xlsx":
            output.writelines(xlsx_chunks(*_table(records, columns)))
        elif form == "csv":
            shown = (lambda: map(_harmless, records())) if on_terminal else records
            output.writelines(csv_chunks(*_table(shown, columns), delimiter=arguments.delimiter, cut=False))
        else:
            output.writelines(f"{json_line(record)}\n".encode() for record in records())


def selection_in(arguments: argparse.Namespace) -> Selection:
    if arguments.sample is not None and arguments.sample < 1:
        raise UsageError(f"a sample cannot have {arguments.sample} pages; give --sample a number from 1")
    if arguments.seed is not None and arguments.sample is None:
        raise UsageError("--seed decides which pages a sample has; add --sample N")
    since = None if arguments.since is None else parse_when(arguments.since)
    return Selection(arguments.all, since, arguments.status or (), arguments.sample, arguments.seed or 0)


class _Chosen:
    """The records of a selection. Once they are written, it says what an audit lacks."""

    def __init__(self, selection: Selection) -> None:
        self._selection, self._pages, self._without_text = selection, 0, 0

    def records(self, connection: Connection) -> Iterator[dict[str, Any]]:
        self._pages = self._without_text = 0  # a table reads them twice
        for record in selected_records(connection, self._selection):
            self._pages += 1
            self._without_text += record["text"] is None
            yield record

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if failure or not self._selection.is_audit:
            return
        if self._pages < (self._selection.sample or 0):
            say(f"The sample has {self._pages:,} of the {self._selection.sample:,} pages asked for: there are no more.")
        if self._without_text:
            say(f"No text is held of {self._without_text:,} of the {self._pages:,} pages.")


@contextmanager
def _followed_by(manifest: Manifest | None, path: Path | None) -> Iterator[Callable[..., Iterator[dict[str, Any]]]]:
    """Gives what the records must pass through to be counted."""
    if not manifest:
        yield lambda connection, records: records
        if path and os.path.exists(earlier := manifest_path(path)):  # noqa: PTH110 - no OSError
            say(f"{earlier.name} describes an earlier export. Delete it, or export again with --manifest.")
        return
    yield manifest.noting
    with replacing(manifest.path) as file:
        file.write(manifest.content())


def _check_markdown(path: Path | None, passages: bool) -> None:
    if passages:
        raise UsageError("--passages gives records, and markdown whole articles; choose jsonl, csv, xlsx or parquet")
    if not path or packing_for(path) or (os.path.exists(path) and not os.path.isdir(path)):  # noqa: PTH110, PTH112 - no OSError
        raise UsageError("markdown is a file for each article; name a folder for them with --output FOLDER")


def _format_of(path: Path | None) -> str:
    ending = Path(plain_name(path)).suffix[1:] if path else ""
    if ending in ("xls", "ods", "tsv"):
        raise UsageError(f"export does not write .{ending}; name the file .xlsx or .csv, which every spreadsheet opens")
    if ending in ("md", "markdown"):
        raise UsageError("markdown is a file for each article; give --format markdown --output FOLDER")
    return ending if ending in FORMATS else "jsonl"


def _harmless(record: dict[str, Any]) -> dict[str, Any]:
    return {name: printable(value) if isinstance(value, str) else value for name, value in record.items()}


def _table(
    records: Callable[[], Iterable[dict[str, Any]]], columns: Sequence[str]
) -> tuple[list[str], Iterator[Iterator[Any]]]:
    """Headings and rows. A long text goes on in text_continued_1 and so on; a first pass counts those columns."""
    more = dict.fromkeys(columns, 0)
    for record in records():
        for name in more:
            more[name] = max(more[name], len(_pieces(record[name])) - 1)
    headings = [*more, *(f"{name}_continued_{n}" for name in more for n in range(1, more[name] + 1))]
    return headings, (_row(record, more) for record in records())


def _row(record: dict[str, Any], more: dict[str, int]) -> Iterator[Any]:
    cells = {name: _pieces(record[name]) for name in more}
    for name, pieces in cells.items():
        if len(pieces) > more[name] + 1:  # a crawl stored it after the first pass
            pieces[more[name] :] = ["".join(pieces[more[name] :])]
        yield pieces[0]
    for name, pieces in cells.items():
        yield from (*pieces[1:], *[None] * (more[name] + 1 - len(pieces)))


def _pieces(value: Any) -> list[Any]:
    value = ", ".join(value) if isinstance(value, list) else json_line(value) if isinstance(value, dict) else value
    if not isinstance(value, str) or len(value) < LONGEST_CELL // 3:
        return [value]
    value, pieces, start = without_controls(value), [], 0
    while start < len(value):
        size = _PIECE
        while len(escape_cell(value[start : start + size]).encode("utf-16-le")) > 2 * LONGEST_CELL:
            size //= 2
        pieces.append(value[start : start + size])
        start += size
    return pieces or [""]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must stay one
            with path.open("wb") as file:
                yield file
        else:
            yield from _through_draft(path.resolve())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror or error}; check the folder and its space") from None


def _through_draft(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".{path.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                path.open("ab").close()  # a rename would pass over its write protection
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
