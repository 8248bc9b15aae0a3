"""What SKOS, OWL and OBO have in common, and how concepts that name their parents become a tree."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import unquote

from smartspider.topics.terms import MAX_TERM_LENGTH, Mistake, check_size, clean, has_word
from smartspider.topics.topic import Concept, Label, Topic

_OBSOLETE = re.compile(r"obsolete[ _]", re.IGNORECASE)
_QUALIFIER = re.compile(r"(?<=\S) \([^()]*\)$")
# GO_0008150, p1234, Q42 and hashes say nothing; 5G, CO2 and HTML5 do.
_OPAQUE = re.compile(r"\d{3}|^[\W\d_]*$|^[a-zA-Z][_-]?\d+$|_\d+$|(?:\d[a-zA-Z]+){3}|^(?i:concept|class|term|id)-?\d+$")


@dataclass(slots=True)
class Entry:
    """A class or concept as its file describes it."""

    preferred: list[Label] = field(default_factory=list)
    alternative: list[Label] = field(default_factory=list)
    parents: list[str] = field(default_factory=list)
    obsolete: bool = False


def topic_of(entries: Mapping[str, Entry], name: str) -> Topic:
    """`entries` are keyed by their IRI or id."""
    current = {key: entry for key, entry in entries.items() if not _is_obsolete(entry)}
    naming = _Naming(current)
    concepts = {key: Concept(labels) for key, entry in current.items() if (labels := naming.labels(key, entry))}
    if not concepts:
        if entries:
            raise Mistake(None, "every term is obsolete or has only a number for a name: use a release with labels")
        raise Mistake(None, "it defines no concept or class, and imports are never fetched: give the file that does")
    tree = as_tree(concepts, {key: entry.parents for key, entry in entries.items()})
    return Topic(clean(name)[:MAX_TERM_LENGTH], naming.language, tree).in_tree_order()


def _is_obsolete(entry: Entry) -> bool:
    return entry.obsolete or any(_OBSOLETE.match(label.text) for label in entry.preferred)


class _Naming:
    """Chooses and orders each concept's labels by the habits of the whole file."""

    def __init__(self, entries: Mapping[str, Entry]) -> None:
        texts = [label.text for entry in entries.values() for label in entry.preferred]
        joined = sum(" " not in text and len(_words(text)) > 1 for text in texts)
        self._labels_are_identifiers = joined > max(2, sum(" " in text for text in texts))
        self._last_words = Counter(word for key in entries for word in _words(_local_name(key))[-1:])
        self.language = self._main_language(entries)

    @staticmethod
    def _main_language(entries: Mapping[str, Entry]) -> str | None:
        counts = Counter(code for e in entries.values() for code in dict.fromkeys(x.language for x in e.preferred))
        if not counts:
            return None
        commonest, most = counts.most_common(1)[0]
        for language in ("en", "id", None):
            if 2 * counts[language] >= most:
                return language
        # Labels that are all translations leave the original names in the IRIs.
        named_apart = sum(
            bool(name := _letters(_local_name(key))) and name not in [_letters(x.text) for x in entry.preferred]
            for key, entry in entries.items()
        )
        return None if 2 * named_apart > len(entries) else commonest

    def labels(self, key: str, entry: Entry) -> tuple[Label, ...]:
        own = [label for label in entry.preferred if label.language in (self.language, None, "en")]
        own.sort(key=lambda label: label.language != self.language)
        first = self._tidied(own, key) or self._from_identifier(Label(_local_name(key)))
        distinct: dict[str, Label] = {}
        for label in [*first, *self._tidied([*entry.preferred, *entry.alternative], key)]:
            if len(label.text) <= MAX_TERM_LENGTH and has_word(label.text):
                distinct.setdefault(label.text.casefold(), label)
        return tuple(distinct.values())

    def _tidied(self, labels: Iterable[Label], key: str) -> list[Label]:
        tidied = []
        for label in labels:
            text = clean(label.text)
            if " " not in text and (self._labels_are_identifiers or "_" in text or text == _local_name(key)):
                tidied += self._from_identifier(Label(text, label.language))
            elif text:
                # Pages say "mercury", not "mercury (planet)".
                tidied.append(Label(_QUALIFIER.sub("", text), label.language))
        return tidied

    def _from_identifier(self, label: Label) -> list[Label]:
        words = _words(label.text)
        if len(words) < 2:
            return [label] if words else []
        apart = Label(" ".join(word.lower() if word.istitle() and word[1:] else word for word in words), label.language)
        # JavaScript may be one word; CheeseTopping, among other toppings, is not.
        may_be_one_word = len(words) == 2 and "_" not in label.text and self._last_words[words[-1]] == 1
        return [apart, label] if may_be_one_word else [apart]


def _local_name(iri: str) -> str:
    """The end of an IRI, or nothing where that is a mere number."""
    name = clean(unquote(re.split("[#/:]", iri.rstrip("/#"))[-1]))
    return "" if iri.startswith("_:") or _OPAQUE.search(name) else _QUALIFIER.sub("", name.replace("_(", " ("))


def _words(identifier: str) -> list[str]:
    """The words of `HTMLEditor`, `web_design` or `webDesign`. `iPhone`, `mRNA` and `URLs` are one word each."""
    words = []
    for part in identifier[:MAX_TERM_LENGTH].replace("_", " ").split():
        start = 0
        for at in range(2, len(part)):
            before, rest = part[at - 1], part[at + 1 : at + 3]
            if part[at].isupper() and (before.islower() or (before.isalnum() and rest[:1].islower() and rest != "s")):
                words.append(part[start:at])
                start = at
        words.append(part[start:])
    return words


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def as_tree(concepts: Mapping[str, Concept], parents: Mapping[str, Sequence[str]]) -> tuple[Concept, ...]:
    """Each concept once, under the parent nearest a root.

    A key that has parents but no concept, such as an obsolete term's, hands its children on to those parents.
    """
    check_size(len(concepts), None)
    above = {key: [p for p in of if p != key and (p in concepts or p in parents)] for key, of in parents.items()}
    below: dict[str, list[str]] = {}
    keys = list(dict.fromkeys([*concepts, *parents]))
    for key in keys:
        for parent in above.get(key, []):
            below.setdefault(parent, []).append(key)
    tree: list[Concept] = []
    seen: set[str] = set()

    def descend(roots: list[str]) -> None:
        waiting: deque[tuple[str, int | None]] = deque((root, None) for root in roots)
        while waiting:
            key, position = waiting.popleft()
            if key in seen:
                continue
            seen.add(key)
            if key in concepts:
                tree.append(replace(concepts[key], parent=position))
                waiting.extend((child, len(tree) - 1) for child in below.get(key, []))
            else:
                waiting.extendleft((child, position) for child in reversed(below.get(key, [])))

    roots = [key for key in keys if not above.get(key)]
    descend([key for key in roots if key in concepts])
    # A missing root makes roots of only those children that have no other place.
    for key in keys:
        if key not in seen:
            descend([_top_of(key, above)])
    return tuple(tree)


def _top_of(key: str, above: Mapping[str, Sequence[str]]) -> str:
    """The root above a key, or the first member of the circle that stands in its place."""
    passed = set()
    while key not in passed and above.get(key):
        passed.add(key)
        key = above[key][0]
    return key
