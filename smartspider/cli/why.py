"""`smartspider why`."""

import argparse

from smartspider.cli.output import print_fields, print_json
from smartspider.collection.explaining import explain
from smartspider.store import Database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", metavar="URL")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    with Database.open(arguments.data) as database, database.read() as connection:
        facts = explain(connection, arguments.url)
    if arguments.json:
        print_json(facts)
    else:
        terms = ", ".join(f"{term} {points:.2f}" for term, points in facts["terms"].items())
        print_fields(facts | {"terms": terms, "learned_terms": ", ".join(facts["learned_terms"])})
    return 0
