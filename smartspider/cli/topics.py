"""`topic add`, `remove`, `show`, `list`, `grow` and `apply`."""

import argparse
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from indexer.io.printing import printable
from smartspider.api import Collection
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.choices import Joined, RuleChoices, add_scoring_arguments
from smartspider.topics import Concept, Topic, catalogue, chosen_topic, load_topic
from smartspider.topics.growing import USUAL_TERMS
from smartspider.topics.json_form import description
from smartspider.topics.loading import phrase_doubt
from smartspider.topics.naming import folded
from smartspider.topics.writing import to_yaml

_DEEPEST_INDENT = 20
_TERMS_NAMED = 8


def add(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("name", metavar="NAME", help="one word, by which `topic:NAME` narrows a search")
    option("--topic", metavar="FILE|NAME", help="a topic file, or a name from `topic list`")
    option("--keywords", metavar="'A, B, C'", action=Joined, help="a topic typed in place; -term excludes")
    option("--replace", action="store_true", help="give new words to a topic that has this name")
    parser.set_defaults(run=_add)


def _add(arguments: argparse.Namespace) -> int:
    collection = Collection(arguments.data, arguments.database)
    added = collection.add_topic(arguments.name, arguments.topic, arguments.keywords, replace=arguments.replace)
    console.say(f"Following {added.name}. Stored articles that fit it: {added.articles:,}.")
    if added.is_first:
        console.say("From now on, a new page is kept only if it fits one of the collection's topics.")
    if added.taken_in:
        console.say(f"Taken in from earlier off-topic pages, copies included: {added.taken_in:,}.")
    if added.waiting:
        console.say(f"Off-topic pages that the next crawl reads again: {added.waiting:,}.")
    if added.articles:
        console.suggest("index", arguments.data, arguments.database)
    return 0


def remove(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="as `status` shows it")
    parser.set_defaults(run=_remove)


def _remove(arguments: argparse.Namespace) -> int:
    removed = Collection(arguments.data, arguments.database).remove_topic(arguments.name)
    console.say(f"No longer following {removed.name}. Its articles stay, without its tag: {removed.articles:,}.")
    if not removed.left:
        console.say("No topic is left, so from now on every article is kept.")
    elif removed.untagged:
        console.say(f"Articles with no topic: {removed.untagged:,}. `smartspider topic apply` lists them.")
    if removed.articles:
        console.suggest("index", arguments.data, arguments.database)
    return 0


def show(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", metavar="FILE|NAME", help="or one of the collection's own; without it, all of them"
    )
    parser.add_argument("--keywords", metavar="'A, B, C'", help="terms typed in place, as for a crawl")
    form = parser.add_mutually_exclusive_group().add_argument
    form("--json", action="store_true", help="print the same as JSON, which --topic reads back")
    form("--yaml", action="store_true", help="print it as a topic file")
    parser.set_defaults(run=_show)


def _show(arguments: argparse.Namespace) -> int:
    if arguments.keywords is None:
        topics = _named_topics(Collection(arguments.data, arguments.database), arguments.source)
    else:
        topics = [chosen_topic(arguments.source, arguments.keywords)]
    if arguments.yaml and len(topics) > 1:
        raise UsageError("a topic file holds one topic, and the collection has several; name one that `status` lists")
    for place, topic in enumerate(topic.in_tree_order() for topic in topics):
        if arguments.json:
            console.print_json(description(topic))
        elif arguments.yaml:
            sys.stdout.write(to_yaml(topic))
        else:
            print(end="\n" * (place > 0))
            _print_tree(topic)
        if doubt := phrase_doubt(topic):
            console.say(doubt)
    return 0


def _named_topics(collection: Collection, source: str | None) -> list[Topic]:
    """A file comes before the collection's own topic of that name, and that before a shipped one."""
    if source is not None:
        with suppress(UserError):  # a shipped topic can be shown whatever the state of the collection
            if (topic := _own_topics(collection).get(folded(source))) and not Path(source).is_file():
                return [topic]
        return [load_topic(source)]
    remedy = "give a file, or a name from `smartspider topic list`"
    if not collection.exists():
        raise UserError(f"no collection in {collection.folder}; name one with --data, or {remedy}")
    if topics := _own_topics(collection):
        return list(topics.values())
    raise UserError(f"the collection in {collection.folder} has no topic; {remedy}")


def _own_topics(collection: Collection) -> dict[str, Topic]:
    """One that was added is shown under the name that it was given."""
    with collection.snapshot() as snapshot:
        found = [(one, snapshot.topic(one["name"])) for one in snapshot.topics()]
    return {one["name"]: topic if one["main"] else replace(topic, name=one["name"]) for one, topic in found if topic}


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
    add("--topic", metavar="NAME", help="which of the collection's topics (the main one)")
    add("--terms", type=int, default=USUAL_TERMS, metavar="N", help=f"the most terms to add ({USUAL_TERMS})")
    add("--force", action="store_true", help="replace FILE if it exists")
    parser.set_defaults(run=_grow)


def _grow(arguments: argparse.Namespace) -> int:
    if arguments.terms < 1:
        raise UsageError(f"--terms cannot be {arguments.terms}: give a number of 1 or more")
    with Collection(arguments.data, arguments.database).snapshot() as snapshot:
        topic, terms = snapshot.grown_topic(arguments.terms, arguments.topic)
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


def _write(path: Path, text: str, overwrite: bool) -> None:
    try:
        with path.open("w" if overwrite else "x", encoding="utf-8") as file:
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
    add("--index", action="store_true", help="bring the index up to date afterwards")
    add_scoring_arguments(parser)
    parser.set_defaults(run=_apply)


def _apply(arguments: argparse.Namespace) -> int:
    collection = Collection(arguments.data, arguments.database)
    applied, changes, needs_force = collection.apply_topic(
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
        console.say(f"Taken in from earlier off-topic pages, copies included: {applied.promoted:,}.")
    if needs_force:
        console.say("Removing so many needs --force.")
    console.note_progress(
        ending="previewed" if arguments.dry_run else "applied",
        fitting=str(applied.fitting),
        misfits=str(len(applied.misfits)),
        needs_force="yes" if needs_force else "",
    )
    if arguments.index and not arguments.dry_run:
        console.note_progress(stage="indexing")
        collection.index()
    elif not arguments.dry_run and (applied.promoted or (applied.misfits and arguments.remove)):
        console.suggest(
            "index" if applied.fitting or applied.promoted else "status", arguments.data, arguments.database
        )
    console.note_progress(stage="finished")
    return 0
