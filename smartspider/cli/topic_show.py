"""`smartspider topic show`."""

import argparse
from dataclasses import asdict
from typing import Any

from indexer.io.printing import printable
from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.cli.output import print_json
from smartspider.topics import Concept, Topic, chosen_topic, load_topic
from smartspider.topics.choosing import phrase_doubt

_DEEPEST_INDENT = 20


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="FILE|NAME", help="without one, the collection's own topic")
    parser.add_argument("--keywords", metavar="'A, B, C'", help="terms typed in place, as for a crawl")
    parser.add_argument("--json", action="store_true", help="print the same as JSON")


def run(arguments: argparse.Namespace) -> int:
    if arguments.source is None and arguments.keywords is None:
        topic = _remembered_topic(arguments)
    elif arguments.keywords is None:
        topic = load_topic(arguments.source)
    else:
        topic = chosen_topic(arguments.source, arguments.keywords)
    topic = topic.in_tree_order()
    if arguments.json:
        print_json(_description(topic))
    else:
        _print_tree(topic)
    if doubt := phrase_doubt(topic):
        console.say(doubt)
    return 0


def _remembered_topic(arguments: argparse.Namespace) -> Topic:
    from smartspider.store import Database, options

    remedy = "give a file, or a name from `smartspider topic list`"
    if not Database.is_named(arguments.data):
        raise UserError(f"no collection in {arguments.data}; name one with --data, or {remedy}")
    with Database.open(arguments.data) as database, database.read() as connection:
        saved = options.load(connection).get("topic")
    if not saved:
        raise UserError(f"the collection in {arguments.data} has no topic; {remedy}")
    return Topic.from_json(saved)


def _description(topic: Topic) -> dict[str, Any]:
    concepts = [
        {"term": concept.name, **asdict(concept), "level": level}
        | {"weight": None if concept.excludes else weight, "weight_given": concept.weight is not None}
        for concept, level, weight in zip(topic.concepts, topic.levels(), topic.weights(), strict=True)
    ]
    return {"name": topic.name, "language": topic.language, "concepts": concepts, "thesaurus": topic.search_synonyms}


def _print_tree(topic: Topic) -> None:
    counts = {
        "concept" + "s" * (len(topic.concepts) != 1): len(topic.concepts),
        "excluding": sum(concept.excludes for concept in topic.concepts),
        "learned": sum(concept.learned for concept in topic.concepts),
    }
    language = f" ({topic.language})" if topic.language else ""
    print(printable(f"{topic.name}{language}: {', '.join(f'{n:,} {what}' for what, n in counts.items() if n)}"))
    print("\n weight  term")
    for concept, level, weight in zip(topic.concepts, topic.levels(), topic.weights(), strict=True):
        shown = "exclude" if concept.excludes else f"{weight:.4g}" + ("" if concept.weight is None else "*")
        print(f"{shown:>7}  {'  ' * min(level, _DEEPEST_INDENT)}{printable(_term(concept))}")
    if any(concept.weight is not None for concept in topic.concepts):
        print("\n* given in the topic; the others follow from the level")
    for group in topic.search_synonyms:
        print(printable(f"for searching only: {' = '.join(group)}"))


def _term(concept: Concept) -> str:
    others = ", ".join(label.text + (f" [{label.language}]" if label.language else "") for label in concept.labels[1:])
    return concept.name + (f" = {others}" if others else "") + "  (learned)" * concept.learned
