"""`smartspider copy`."""

import argparse
from pathlib import Path

from indexer.io.postgres import is_like_an_address
from smartspider.base import console
from smartspider.base.errors import UsageError
from smartspider.store import Database, reports
from smartspider.store.copying import copy_collection

_LARGE_TABLE = 50_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", metavar="FROM", help="a data folder or a postgresql:// address (default: the collection)"
    )
    parser.add_argument("target", metavar="TO", help="a new data folder, or the address of an empty database")


def run(arguments: argparse.Namespace) -> int:
    def report(table: str, rows: int) -> None:
        if rows >= _LARGE_TABLE:
            console.say(f"Copied {rows:,} rows of {table}")

    for place in filter(None, (arguments.source, arguments.target)):
        if "://" not in place and is_like_an_address(place):
            raise UsageError("a server's address must begin with postgresql://")
    with (
        _open(arguments.source, create=False) if arguments.source else Database.open(arguments.data) as source,
        _open(arguments.target, create=True) as target,
    ):
        copy_collection(source, target, report)
        with target.read() as connection:
            kept = reports.count_kept(connection)
    console.say(f"Copied the collection, with {kept:,} kept article{'s' * (kept != 1)}, to {target.name}.")
    return 0


def _open(place: str, create: bool) -> Database:
    return Database.open(Path(place).expanduser(), create=create, url=place if "://" in place else "")
