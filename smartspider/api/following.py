"""Adding a topic to a collection, and taking one away."""

from collections.abc import Callable
from typing import Any, NamedTuple

from smartspider.base.errors import UsageError, UserError
from smartspider.base.keywords import listed
from smartspider.collection import provenance
from smartspider.collection.applying import fitting_ids, learn_new_topic
from smartspider.collection.explaining import topic_key
from smartspider.collection.followed import MOST_TOPICS, saved_topics, topic_names
from smartspider.collection.rules import NO_TOPIC, Rules, adopt_rules, build_rules
from smartspider.store import Connection, Database, frontier, marks, options, tags
from smartspider.store.statements import in_chunks
from smartspider.topics import catalogue, chosen_topic
from smartspider.topics.naming import MAIN, checked_name
from smartspider.visits.outcomes import STORED, Status


class TopicAdded(NamedTuple):
    name: str
    articles: int  # the kept ones that fit it
    taken_in: int  # pages that had been off topic, and whose text was in reserve
    waiting: int  # pages that had been off topic, and that the next crawl fetches again
    is_first: bool  # until now every article was kept


class TopicRemoved(NamedTuple):
    name: str
    articles: int  # the kept ones that had it, all of which stay
    untagged: int  # the kept articles that have no topic now
    left: list[str]  # the other topics


def add_topic(open_database: Callable[[], Database], name: str, topic: Any, keywords: Any, replace: bool) -> TopicAdded:
    """Nothing is opened, or created, until the name and the words are known to be good."""
    name = checked_name(name)
    if topic is None and keywords is None:
        topic = catalogue.find(name)
    if str(topic or NO_TOPIC) == NO_TOPIC and keywords is None:
        raise UsageError(f"say what {name} is about, with --keywords 'A, B, C' or --topic FILE|NAME")
    typed = None if keywords is None else ", ".join(map(str, listed(keywords)))
    saved = chosen_topic(str(topic) if topic else None, typed).to_json()
    with open_database() as database:
        with database.write() as connection:
            is_first = not saved_topics(options.load(connection))
            key, taken_in = _add(connection, name, saved, replace)
        _tag_stored(database, key, saved)
        with database.read() as connection:
            waiting = frontier.count_due(connection, Status.OFF_TOPIC)
            return TopicAdded(name, tags.counts(connection).get(name, 0), taken_in, waiting, is_first)


def _add(connection: Connection, name: str, saved: str, replace: bool) -> tuple[str, int]:
    """Returns its key, and how many pages came in from the reserve."""
    values = options.load(connection)
    before = saved_topics(values)
    key = MAIN if topic_names(values).get(MAIN) == name else name
    if before.get(key, saved) != saved and not replace:
        raise UserError(f"the topic {name} exists, with other words; choose another name, or add --replace")
    if key not in before and len(before) >= MOST_TOPICS:
        raise UserError(f"a collection follows at most {MOST_TOPICS} topics; remove one first")
    if before.get(key) == saved:
        return key, 0
    if key not in before:
        marks.restore_topic(connection, key)
    taken_in = learn_new_topic(connection, _adopt(connection, values, before | {key: saved}))
    provenance.note(connection, "topic add", {"name": name, "replace": replace}, taken_in=taken_in)
    return key, taken_in


def _tag_stored(database: Database, key: str, saved: str) -> None:
    """A crawl goes on meanwhile, and tags what it stores itself. If interrupted, the same command ends the job."""
    with database.read() as connection:
        rules = build_rules(options.load(connection))
        followed = next((one for one in rules.topics if one.key == key), None)
        if not followed:
            return
        before, fitting = tags.ids(connection, followed.name), fitting_ids(connection, rules, followed)
    with database.write() as connection:
        if saved_topics(options.load(connection)).get(key) == saved:
            fitting = marks.corrected(connection, key, fitting)
            rows = (frontier.rows(connection, chunk) for chunk in in_chunks(sorted(fitting - before)))
            gained = [row.id for some in rows for row in some.values() if row.status in STORED]
            tags.change(connection, followed.name, gained, sorted(before - fitting))


def remove_topic(connection: Connection, name: str) -> TopicRemoved:
    values = options.load(connection)
    key = topic_key(values, name)
    assert key is not None
    name = topic_names(values)[key]
    articles = tags.counts(connection).get(name, 0)
    rules = _adopt(connection, values, {other: saved for other, saved in saved_topics(values).items() if other != key})
    if key != MAIN:  # the main topic's marks are also those of a collection without one
        marks.remove_topic(connection, key)
    provenance.note(connection, "topic remove", {"name": name}, articles=articles)
    return TopicRemoved(name, articles, tags.count_untagged(connection), [followed.name for followed in rules.topics])


def _adopt(connection: Connection, values: dict[str, Any], topics: dict[str, str]) -> Rules:
    chosen = {
        "topic": topics.get(MAIN),
        "topic_name": topic_names(values).get(MAIN),
        "topics": {key: saved for key, saved in topics.items() if key != MAIN},
        "topic_edits": values.get("topic_edits", 0) + 1,
    }
    return adopt_rules(connection, chosen, announce=False)
