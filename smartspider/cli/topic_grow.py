"""`smartspider topic grow`."""

import argparse
import sys
from pathlib import Path

from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.learned import USUAL_TERMS, collection_topic, learned_terms
from smartspider.store import Database
from smartspider.topics.growing import FEWEST_KEPT, grown
from smartspider.topics.writing import to_yaml

_TERMS_NAMED = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="the new topic file (standard output)")
    add("-o", "--output", type=Path, metavar="FILE", help="the same as FILE")
    add("--terms", type=int, default=USUAL_TERMS, metavar="N", help=f"the most terms to add ({USUAL_TERMS})")
    add("--force", action="store_true", help="replace FILE if it exists")


def run(arguments: argparse.Namespace) -> int:
    if arguments.terms < 1:
        raise UsageError(f"--terms cannot be {arguments.terms}: give a number of 1 or more")
    with Database.open(arguments.data) as database, database.read() as connection:
        topic = collection_topic(connection)
        terms = learned_terms(connection, arguments.terms)
    if not topic:
        raise UserError("the collection has no topic to grow; crawl or import with --topic or --keywords first")
    if not terms:
        raise UserError(
            f"no new term sets the kept pages apart (it takes at least {FEWEST_KEPT} of them); crawl or import more"
        )
    text, path = to_yaml(grown(topic, terms)), arguments.output or arguments.file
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
