"""`smartspider import`."""

import argparse
from pathlib import Path

from smartspider import console
from smartspider.advice import suggest_next
from smartspider.crawl.options import RuleChoices, add_rule_arguments
from smartspider.errors import UserError
from smartspider.exchange.importing import Importer, open_input
from smartspider.rules import adopt_rules, chosen_values
from smartspider.store import Database

_MOST_WARNINGS = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="JSON Lines; - is standard input")
    add_rule_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = chosen_values(RuleChoices.from_arguments(arguments))
    for file in arguments.files:
        if str(file) != "-" and not file.is_fifo():
            open_input(file).close()
    warnings = 0

    def warn(line: str) -> None:
        nonlocal warnings
        warnings += 1
        if warnings <= _MOST_WARNINGS:
            console.say(line)

    with Database.open(arguments.data, create=True) as database:
        with database.write() as connection:
            importer = Importer(database, adopt_rules(connection, chosen), warn)
        for file in arguments.files:
            importer.add_file(file)
        importer.finish()
    if warnings > _MOST_WARNINGS:
        console.say(f"... and {warnings - _MOST_WARNINGS:,} more like that.")
    if not importer.outcomes:
        raise UserError('no record could be read; write one JSON object a line, with "url", "title" and "text"')
    counts = [f"{count:,} {outcome}" for outcome, count in importer.outcomes.most_common()]
    left_out = f" {importer.refused:,} more could not be read." if importer.refused else ""
    console.say(f"Read {importer.outcomes.total():,} records: {', '.join(counts)}.{left_out}")
    suggest_next("index", arguments.data)
    return 0
