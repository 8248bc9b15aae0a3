"""The OBO flat file format, 1.0 to 1.4."""

import re

from smartspider.topics.formats.ontology import Entry, topic_of
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Label, Topic

_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"\s*(\w*)')
_TRAILER = re.compile(r"\s(?:!|\{[\w:/#.-]+ ?=).*")
_TITLE = re.compile(r'^property_value: \S*[/:]title "([^"\n]+)"', re.MULTILINE)


def read_obo(text: str, name: str) -> Topic:
    header, *stanzas = re.split(r"^(?= *\[\w+\])", text, flags=re.MULTILINE)
    entries: dict[str, Entry] = {}
    line = header.count("\n") + 1
    for stanza in stanzas:
        if stanza.lstrip().startswith("[Term]"):
            rows = (row.partition(":") for row in stanza.split("\n"))
            tags = [(tag.strip(), value.strip()) for tag, _, value in rows]
            key = next((_plain(value) for tag, value in tags if tag == "id"), "")
            if not key:
                raise Mistake(line, "this [Term] has no id: add a line such as 'id: X:1'")
            _describe(entries.setdefault(key, Entry()), tags)
        line += stanza.count("\n")
    title = _TITLE.search(header)
    return topic_of(entries, title[1] if title else name)


def _describe(entry: Entry, tags: list[tuple[str, str]]) -> None:
    wholes = []
    for tag, value in tags:
        if tag == "name":
            entry.preferred.append(Label(_plain(value)))
        elif tag == "is_a":
            entry.parents += _plain(value).split()[:1]
        elif tag == "relationship" and value.startswith("part_of "):
            wholes += value.split()[1:2]
        elif tag == "is_obsolete":
            entry.obsolete = _plain(value).lower() == "true"
        elif tag in ("synonym", "exact_synonym"):
            quoted = _QUOTED.match(value)
            # The other scopes name something else: a kind of it, or a neighbour.
            if quoted and quoted[2] not in ("BROAD", "NARROW", "RELATED"):
                entry.alternative.append(Label(_unescaped(quoted[1])))
    entry.parents = entry.parents or wholes


def _plain(value: str) -> str:
    return _unescaped(_TRAILER.sub("", value)).strip()


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "ntW" else escape[1], value)
