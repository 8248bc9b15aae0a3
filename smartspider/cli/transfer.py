"""`import`, `export`, `copy` and `forget`."""

import argparse
from pathlib import Path

from indexer.io.postgres import is_like_an_address
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.errors import UsageError
from smartspider.base.keywords import keywords_in
from smartspider.collection.advice import suggest_next
from smartspider.exchange.options import add_export_arguments, add_import_arguments

_FILES = (
    "JSON Lines, JSON, CSV, Parquet or WARC, also packed; "
    "saved pages or a folder of them; another collection's folder; - is standard input"
)


def add(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    add_import_arguments(parser)
    parser.set_defaults(run=_add)


def _add(arguments: argparse.Namespace) -> int:
    added = Collection(arguments.data, arguments.database).add(
        arguments.files, **keywords_in(arguments, add_import_arguments)
    )
    counts = [f"{count:,} {outcome}" for outcome, count in added.counts.items()]
    left_out = f" {added.repeated:,} repeated an earlier address." if added.repeated else ""
    left_out += f" {added.refused:,} more could not be read." if added.refused else ""
    left_out += f" {added.passed_over:,} more held no article." if added.passed_over else ""
    total = sum(added.counts.values()) + added.repeated
    console.say(f"Read {total:,} record{'s' * (total != 1)}{': ' * bool(counts)}{', '.join(counts)}.{left_out}")
    suggest_next("index", arguments.data, arguments.database)
    return 0


def export(parser: argparse.ArgumentParser) -> None:
    add_export_arguments(parser)
    parser.set_defaults(run=_export)


def _export(arguments: argparse.Namespace) -> int:
    Collection(arguments.data, arguments.database).export(**keywords_in(arguments, add_export_arguments))
    return 0


def copy(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", metavar="FROM", help="a data folder or a postgresql:// address (default: the collection)"
    )
    parser.add_argument("target", metavar="TO", help="a new data folder, or the address of an empty database")
    parser.set_defaults(run=_copy)


def _copy(arguments: argparse.Namespace) -> int:
    source = _at(arguments.source) if arguments.source else Collection(arguments.data, arguments.database)
    kept, name = source.copy_to(_at(arguments.target))
    console.say(f"Copied the collection, with {kept:,} kept article{'s' * (kept != 1)}, to {name}.")
    return 0


def _at(place: str) -> Collection:
    if "://" not in place and is_like_an_address(place):
        raise UsageError("a server's address must begin with postgresql://")
    return Collection(database=place) if "://" in place else Collection(place, database="")


def forget(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", metavar="URL|SITE", help="a page, or a site such as example.com")
    parser.add_argument("--undo", action="store_true", help="let them be crawled again")
    parser.set_defaults(run=_forget)


def _forget(arguments: argparse.Namespace) -> int:
    Collection(arguments.data, arguments.database).forget(arguments.names, undo=arguments.undo)
    return 0
