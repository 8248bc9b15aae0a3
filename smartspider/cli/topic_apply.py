"""`smartspider topic apply`."""

import argparse
from typing import Any

from indexer.io.printing import printable
from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.collection.advice import suggest_next
from smartspider.collection.applying import Applied, apply_topic
from smartspider.collection.choices import RuleChoices, add_scoring_arguments
from smartspider.collection.rules import adopt_rules, chosen_values
from smartspider.store import Database, examples, options

_NEARLY_ALL = 0.9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="say what would happen, and change nothing")
    add("--remove", action="store_true", help="remove the off-topic articles, instead of listing them")
    add("--force", action="store_true", help="let --remove take nine in ten of the articles, or more")
    add_scoring_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    chosen = chosen_values(RuleChoices.from_arguments(arguments))
    with Database.open(arguments.data) as database, database.write() as connection:
        before, had_learned = options.load(connection), examples.basis(connection)
        rules = adopt_rules(connection, chosen, announce=False)
        if not rules.topic:
            raise UserError("there is no topic to apply; give one with --topic or --keywords")
        applied = apply_topic(connection, rules, arguments.remove)
        stored = applied.fitting + len(applied.misfits)
        refused = arguments.remove and not arguments.force and len(applied.misfits) >= max(_NEARLY_ALL * stored, 1)
        if refused and not arguments.dry_run:
            raise UserError(
                f"this would remove {len(applied.misfits):,} of the {stored:,} stored articles, so nothing was changed;"
                " check the topic's spelling, list them with --dry-run, or add --force"
            )
        changes = _changes(before, options.load(connection), rules.topic.name)
        if had_learned and had_learned != rules.basis:
            changes.append("what was learned before is dropped")
        if arguments.dry_run:
            connection.rollback()
    for url in applied.misfits:
        print(printable(url))
    _report(arguments, changes, applied)
    if refused:
        console.say("Removing so many needs --force.")
    if not arguments.dry_run and (applied.promoted or (applied.misfits and arguments.remove)):
        suggest_next("index", arguments.data)
    return 0


def _changes(before: dict[str, Any], after: dict[str, Any], topic: str) -> list[str]:
    changes = [f'the topic becomes "{topic}"'] if before.get("topic") != after["topic"] else []
    for name in ("scoring", "threshold", "learning"):
        if before.get(name) != (value := after.get(name)):
            shown = ("on" if value else "off") if name == "learning" else "automatic" if value is None else value
            changes.append(f"{name} becomes {shown}")
    return changes


def _report(arguments: argparse.Namespace, changes: list[str], applied: Applied) -> None:
    if arguments.dry_run:
        console.say("A dry run: nothing was changed. Without --dry-run, this is the result.")
    if changes:
        console.say(f"Changes to the collection: {'; '.join(changes)}.")
    fate = "and removed" if arguments.remove else "but still stored; --remove removes them"
    misfits = f", {len(applied.misfits):,} off topic {fate}" if applied.misfits else ""
    console.say(f"Stored articles: {applied.fitting:,} on topic{misfits}.")
    if applied.promoted:
        console.say(f"Taken in from earlier off-topic pages: {applied.promoted:,}.")
