"""A collection's own topic: growing it from the kept pages, and applying it to them."""

from typing import Any, NamedTuple

from smartspider.base.errors import UserError
from smartspider.collection.applying import Applied, apply_topic
from smartspider.collection.rules import adopt_rules
from smartspider.store import Connection, articles, examples, options
from smartspider.topics import Topic
from smartspider.topics.growing import FEWEST_KEPT, USUAL_TERMS, LearnedTerm, find_terms, grown

_PAGES_READ = 1000
_NEARLY_ALL = 0.9


class Reapplied(NamedTuple):
    applied: Applied
    changes: list[str]  # to the collection's rules, in words
    needs_force: bool


def collection_topic(connection: Connection) -> Topic | None:
    saved = options.load(connection).get("topic")
    return Topic.from_json(saved) if saved else None


def learned_terms(connection: Connection, most: int = USUAL_TERMS) -> list[LearnedTerm]:
    """The best first. None where there is no topic, or too little was kept."""
    topic = collection_topic(connection)
    if not topic:
        return []
    return find_terms(
        topic, articles.spread_of_kept(connection, _PAGES_READ), examples.off_topic_words(connection), most
    )


def grown_topic(connection: Connection, most: int) -> tuple[Topic, list[LearnedTerm]]:
    topic, terms = collection_topic(connection), learned_terms(connection, most)
    if not topic:
        raise UserError("the collection has no topic to grow; crawl or import with --topic or --keywords first")
    if not terms:
        raise UserError(
            f"no new term sets the kept pages apart (it takes at least {FEWEST_KEPT} of them); crawl or import more"
        )
    return grown(topic, terms), terms


def reapply(connection: Connection, chosen: dict[str, Any], dry_run: bool, remove: bool, force: bool) -> Reapplied:
    before, had_learned = options.load(connection), examples.basis(connection)
    rules = adopt_rules(connection, chosen, announce=False)
    if not rules.topic:
        raise UserError("there is no topic to apply; give one with --topic or --keywords")
    applied = apply_topic(connection, rules, remove)
    stored = applied.fitting + len(applied.misfits)
    refused = remove and not force and len(applied.misfits) >= max(_NEARLY_ALL * stored, 1)
    if refused and not dry_run:
        raise UserError(
            f"this would remove {len(applied.misfits):,} of the {stored:,} stored articles, so nothing was changed;"
            " check the topic's spelling, list them with --dry-run, or add --force"
        )
    changes = _changes(before, options.load(connection), rules.topic.name)
    if had_learned and had_learned != rules.basis:
        changes.append("what was learned before is dropped")
    if dry_run:
        connection.rollback()
    return Reapplied(applied, changes, refused)


def _changes(before: dict[str, Any], after: dict[str, Any], topic: str) -> list[str]:
    changes = [f'the topic becomes "{topic}"'] if before.get("topic") != after["topic"] else []
    for name in ("scoring", "threshold", "learning"):
        if before.get(name) != (value := after.get(name)):
            shown = ("on" if value else "off") if name == "learning" else "automatic" if value is None else value
            changes.append(f"{name} becomes {shown}")
    return changes
