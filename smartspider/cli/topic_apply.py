"""`smartspider topic apply`."""

import argparse

from indexer.analysis.printing import printable
from smartspider import console
from smartspider.advice import suggest_next
from smartspider.applying import apply_topic
from smartspider.crawl.options import RuleChoices, add_scoring_arguments
from smartspider.errors import UserError
from smartspider.rules import adopt_rules, chosen_values
from smartspider.store import Database


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="remove the off-topic articles, instead of listing them")
    add_scoring_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = chosen_values(RuleChoices.from_arguments(arguments))
    with Database.open(arguments.data) as database, database.write() as connection:
        rules = adopt_rules(connection, chosen, announce=False)
        if not rules.topic:
            raise UserError("there is no topic to apply; give one with --topic or --keywords")
        applied = apply_topic(connection, rules, arguments.remove)
    for url in applied.misfits:
        print(printable(url))
    fate = "and removed" if arguments.remove else "but still stored; --remove removes them"
    misfits = f", {len(applied.misfits):,} off topic {fate}" if applied.misfits else ""
    console.say(f"Stored articles: {applied.fitting:,} on topic{misfits}.")
    if applied.promoted:
        console.say(f"Taken in from earlier off-topic pages: {applied.promoted:,}.")
    if applied.promoted or (applied.misfits and arguments.remove):
        suggest_next("index", arguments.data)
    return 0
