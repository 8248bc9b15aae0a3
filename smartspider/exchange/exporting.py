"""Writes the records out, in the format that is asked for."""

import argparse
import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, cast

from indexer.io.printing import printable
from smartspider.base.console import json_line
from smartspider.base.errors import UsageError
from smartspider.exchange.csv_writing import write_csv
from smartspider.exchange.options import FORMATS
from smartspider.exchange.parquet import arrow, write_parquet
from smartspider.exchange.replacing import replacing
from smartspider.store import Database
from smartspider.store.database import FILE_NAME
from smartspider.store.records import stored_records


def export(folder: Path, arguments: argparse.Namespace, open_database: Callable[[], Database]) -> None:
    path = None if arguments.output in (None, "-") else Path(arguments.output).expanduser()
    form = arguments.format or _format_of(path)
    if path and path.resolve().parent == folder.resolve() and path.resolve().name.startswith(FILE_NAME):
        raise UsageError(f"{path} is the collection's own database; choose another name")
    if form == "parquet":
        arrow()
    with ExitStack() as stack:
        database = stack.enter_context(open_database())
        output = stack.enter_context(replacing(path)) if path else sys.stdout.buffer
        on_terminal = output.isatty()
        if form == "parquet" and on_terminal:
            raise UsageError("Parquet is not text; add --output articles.parquet")
        if path and path.suffix.lower() == ".gz":
            output = cast("IO[bytes]", stack.enter_context(gzip.GzipFile(path.name, "wb", 6, output)))
        connection = stack.enter_context(database.read())

        def records() -> Iterator[dict[str, Any]]:
            return stored_records(connection, every_url=arguments.all)

        if form == "parquet":
            write_parquet(records(), output)
        elif form == "csv":
            write_csv((lambda: map(_harmless, records())) if on_terminal else records, output, arguments.delimiter)
        else:
            output.writelines(f"{json_line(record)}\n".encode() for record in records())


def _format_of(path: Path | None) -> str:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix[1:] if path else ""
    if ending in ("xlsx", "xls", "ods", "tsv"):
        raise UsageError(f"export does not write .{ending}; name the file .csv, which every spreadsheet opens")
    return ending if ending in FORMATS else "jsonl"


def _harmless(record: dict[str, Any]) -> dict[str, Any]:
    return {name: printable(value) if isinstance(value, str) else value for name, value in record.items()}
