"""`smartspider import`."""

import argparse
from pathlib import Path

from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.advice import suggest_next
from smartspider.collection.choices import RuleChoices, add_rule_arguments
from smartspider.collection.rules import adopt_rules, chosen_values
from smartspider.exchange.importing import Importer
from smartspider.exchange.streams import open_input
from smartspider.store import Database
from smartspider.urls import parse_address

_MOST_WARNINGS = 20
_FILES = "JSON Lines, JSON, CSV, Parquet or WARC, also gzipped; saved pages or a folder of them; - is standard input"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_FILES)
    parser.add_argument("--base-url", metavar="URL", help="the address that a folder of saved pages stands for")
    parser.add_argument("--dates", choices=["day-first", "month-first"], help="how to read a date such as 03/04/2024")
    add_rule_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = chosen_values(RuleChoices.from_arguments(arguments))
    if arguments.base_url is not None and not parse_address(arguments.base_url):
        raise UsageError(f"--base-url must be like https://example.com/reports/, not {arguments.base_url!r}")
    for file in arguments.files:
        if str(file) != "-" and not file.is_fifo() and not file.is_dir():
            open_input(file).close()
    warnings = 0

    def warn(line: str) -> None:
        nonlocal warnings
        warnings += 1
        if warnings <= _MOST_WARNINGS:
            console.say(line)

    with Database.open(arguments.data, create=True) as database:
        importer = Importer(database, database.transact(lambda connection: adopt_rules(connection, chosen)), warn)
        for file in arguments.files:
            importer.add_file(file, arguments.base_url, arguments.dates)
        importer.finish()
    if warnings > _MOST_WARNINGS:
        console.say(f"... and {warnings - _MOST_WARNINGS:,} more like that.")
    if not importer.outcomes:
        raise UserError('no record could be read; give saved pages, or records with "url", "title" and "text"')
    counts = [f"{count:,} {outcome}" for outcome, count in importer.outcomes.most_common()]
    left_out = f" {importer.refused:,} more could not be read." if importer.refused else ""
    left_out += f" {importer.passed_over:,} more held no article." if importer.passed_over else ""
    total = importer.outcomes.total()
    console.say(f"Read {total:,} record{'s' * (total != 1)}: {', '.join(counts)}.{left_out}")
    suggest_next("index", arguments.data)
    return 0
