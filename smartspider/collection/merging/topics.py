"""Following the topics of a collection that is merged, and what they are called from then on."""

from typing import Any, NamedTuple

from smartspider.base import console
from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.collection.followed import MOST_TOPICS, saved_topics, topic_names
from smartspider.collection.provenance import RULES, topic_digest
from smartspider.collection.rules import Rules, adopt_rules, merged
from smartspider.store import Connection, marks, merging, options
from smartspider.store.marks import Mark
from smartspider.topics import Topic
from smartspider.topics.naming import MAIN, name_from


class Topics(NamedTuple):
    keys: dict[str, str]  # ours, by theirs
    tags: dict[str, str]  # likewise
    names: dict[str, str]  # ours, by our keys

    def mark(self, theirs: dict[str, Any]) -> Mark:
        return Mark(**theirs)._replace(topic=self.keys.get(theirs["topic"], theirs["topic"]), fitted_by=None)


def take_topics(source: Connection, target: Connection, chosen: dict[str, Any]) -> tuple[Rules, Topics]:
    """A topic with the same terms as one of ours is that one. A new collection takes the source's rules too."""
    theirs, remembered = options.load(source), options.load(target)
    their_names = topic_names(theirs)
    if not remembered and not merging.has_urls(target):
        taken = (*RULES, *(() if "topic" in chosen else ("topic", "topic_name")))
        unused = () if their_names else ("scoring", "threshold")
        inherited = {name: theirs[name] for name in taken if name in theirs and name not in unused}
        chosen = {name: value for name, value in merged(inherited, chosen).items() if name in inherited | chosen}
    values = merged(remembered, chosen)
    saved, names = saved_topics(values), topic_names(values)
    known = {topic_digest(Topic.from_json(text)): key for key, text in saved.items()}
    keys: dict[str, str] = {}
    added: dict[str, str] = {}
    for key, text in saved_topics(theirs).items():
        digest, name = topic_digest(Topic.from_json(text)), their_names[key]
        if digest not in known or (known[digest] in keys.values() and name not in names.values()):
            free = name_from(name, names.values()) if name in names.values() else name
            if free != name:
                console.say(phrase("notice.topic_renamed", topic=name, name=free))
            known[digest] = names[free] = free
            added[free] = text
            marks.restore_topic(target, free)
        is_namesake = name in saved and topic_digest(Topic.from_json(saved[name])) == digest
        keys[key] = name if is_namesake else known[digest]
    if added:
        if len(names) > MOST_TOPICS:
            raise UserError(
                f"a collection follows at most {MOST_TOPICS} topics, and these two have {len(names)}; remove some"
            )
        if not saved and merging.has_urls(target):
            console.say(phrase("notice.first_topic_merged"))
        chosen = chosen | {"topics": (values.get("topics") or {}) | added, "topic_name": names.get(MAIN)}
        chosen["topic_edits"] = values.get("topic_edits", 0) + 1
    rules = adopt_rules(target, chosen, announce=False)
    return rules, Topics(keys, {their_names[key]: names[own] for key, own in keys.items()}, names)
