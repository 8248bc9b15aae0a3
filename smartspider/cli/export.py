"""`smartspider export`."""

import argparse

from smartspider.cli.output import print_json
from smartspider.records import stored_records
from smartspider.store import Database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--format", choices=["jsonl"], default="jsonl", help="JSON Lines, to standard output")
    parser.add_argument("--all", action="store_true", help="every URL, not only the kept articles")


def run(arguments: argparse.Namespace) -> int:
    with Database.open(arguments.data) as database, database.read() as connection:
        for record in stored_records(connection, every_url=arguments.all):
            print_json(record)
    return 0
