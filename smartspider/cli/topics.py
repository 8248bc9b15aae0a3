"""`topic show`, `topic list`, `topic grow` and `topic apply`."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.choices import RuleChoices, add_scoring_arguments
from smartspider.topics import Concept, Topic, catalogue, chosen_topic, load_topic
from smartspider.topics.growing import USUAL_TERMS
from smartspider.topics.loading import phrase_doubt
from smartspider.topics.writing import to_yaml

_DEEPEST_INDENT = 20
_TERMS_NAMED = 8


def show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", metavar="FILE|NAME", help="without one, the collection's own topic")
    parser.add_argument("--keywords", metavar="'A, B, C'", help="terms typed in place, as for a crawl")
    parser.add_argument("--json", action="store_true", help="print the same as JSON")
    parser.set_defaults(run=_show)


def _show(arguments: argparse.Namespace) -> int:
    if arguments.source is None and arguments.keywords is None:
        topic = _remembered_topic(Collection(arguments.data, arguments.database))
    elif arguments.keywords is None:
        topic = load_topic(arguments.source)
    else:
        topic = chosen_topic(arguments.source, arguments.keywords)
    topic = topic.in_tree_order()
    if arguments.json:
        console.print_json(_description(topic))
    else:
        _print_tree(topic)
    if doubt := phrase_doubt(topic):
        console.say(doubt)
    return 0


def _remembered_topic(collection: Collection) -> Topic:
    remedy = "give a file, or a name from `smartspider topic list`"
    if not collection.exists():
        raise UserError(f"no collection in {collection.folder}; name one with --data, or {remedy}")
    with collection.snapshot() as snapshot:
        if topic := snapshot.topic():
            return topic
    raise UserError(f"the collection in {collection.folder} has no topic; {remedy}")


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


def shipped(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a line of JSON for each")
    parser.set_defaults(run=_shipped)


def _shipped(arguments: argparse.Namespace) -> int:
    from smartspider.topics.yaml_form import read_yaml

    for name, (indonesian, *_) in catalogue.NAMES.items():
        path = catalogue.path_of(name)
        count = len(read_yaml(path.read_text("utf-8"), name).concepts)
        if arguments.json:
            console.print_json({"name": name, "indonesian_name": indonesian, "concepts": count, "file": str(path)})
        else:
            print(f"{name:<20}{indonesian:<20}{count} concepts in English and Indonesian")
    return 0


def grow(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="the new topic file (standard output)")
    add("-o", "--output", type=Path, metavar="FILE", help="the same as FILE")
    add("--terms", type=int, default=USUAL_TERMS, metavar="N", help=f"the most terms to add ({USUAL_TERMS})")
    add("--force", action="store_true", help="replace FILE if it exists")
    parser.set_defaults(run=_grow)


def _grow(arguments: argparse.Namespace) -> int:
    if arguments.terms < 1:
        raise UsageError(f"--terms cannot be {arguments.terms}: give a number of 1 or more")
    with Collection(arguments.data, arguments.database).snapshot() as snapshot:
        topic, terms = snapshot.grown_topic(arguments.terms)
    text, path = to_yaml(topic), arguments.output or arguments.file
    named = ", ".join(term.term for term in terms[:_TERMS_NAMED]) + ", ..." * (len(terms) > _TERMS_NAMED)
    if path is None or str(path) == "-":
        sys.stdout.write(text)
        console.say(f"Learned: {named}")
    else:
        _write(path, text, arguments.force)
        console.say(f"Learned: {named}")
        console.say(f"Wrote {path}. Look it over, then use it with --topic.")
    return 0


def _write(path: Path, text: str, replace: bool) -> None:
    try:
        with path.open("w" if replace else "x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise UserError(f"{path} exists; choose another name, or replace it with --force") from None
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}; choose another place") from None


def apply(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--dry-run", action="store_true", help="say what would happen, and change nothing")
    add("--remove", action="store_true", help="remove the off-topic articles, instead of listing them")
    add("--force", action="store_true", help="let --remove take nine in ten of the articles, or more")
    add_scoring_arguments(parser)
    parser.set_defaults(run=_apply)


def _apply(arguments: argparse.Namespace) -> int:
    applied, changes, needs_force = Collection(arguments.data, arguments.database).apply_topic(
        RuleChoices.from_arguments(arguments), arguments.dry_run, arguments.remove, arguments.force
    )
    for url in applied.misfits:
        print(printable(url))
    if arguments.dry_run:
        console.say("A dry run: nothing was changed. Without --dry-run, this is the result.")
    if changes:
        console.say(f"Changes to the collection: {'; '.join(changes)}.")
    fate = "and removed" if arguments.remove else "but still stored; --remove removes them"
    misfits = f", {len(applied.misfits):,} off topic {fate}" if applied.misfits else ""
    console.say(f"Stored articles: {applied.fitting:,} on topic{misfits}.")
    if applied.promoted:
        console.say(f"Taken in from earlier off-topic pages: {applied.promoted:,}.")
    if needs_force:
        console.say("Removing so many needs --force.")
    if not arguments.dry_run and (applied.promoted or (applied.misfits and arguments.remove)):
        console.suggest(
            "index" if applied.fitting or applied.promoted else "status", arguments.data, arguments.database
        )
    return 0
