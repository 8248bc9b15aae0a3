"""The articles that a query's operators allow. Nothing that expansion adds can get past them."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache
from urllib.parse import unquote, urlsplit

import numpy as np

from indexer.errors import IndexerError
from indexer.io.when import When, parse_when
from indexer.model.arrays import Array
from indexer.model.articles import NO_DAY
from indexer.model.fields import with_field_phrase, with_field_word
from indexer.model.labels import LABELS
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.conditions import PAY, Condition, Group
from indexer.query.labels import labelled
from indexer.query.pay import paying
from indexer.query.variants import inflections, spellings

Masks = dict[Condition, Array]


@remembered()
def holds_phrase(model: Model, words: tuple[str, ...]) -> bool:
    return len(model.phrase_places(words)[0]) > 0


def seen_since(model: Model, when: When) -> Condition:
    """No operator spells it. First sight is known to the second, so the second of `when` counts whole."""
    moment = parse_when(when).replace(microsecond=0)
    if not model.has_column("first_seen"):
        raise IndexerError("This model does not know when its articles were first seen. Run `smartspider index`.")
    return Condition("since", (str(int(moment.timestamp())),))


class Filter:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._hosts = lru_cache(maxsize=256)(lambda site: _hosts_within(model, site))

    def allowed(self, conditions: Sequence[Condition | Group], known: Masks | None = None) -> Array | None:
        """A mask of the documents, or None when all are allowed. `known` gives and collects each condition's mask."""
        return self._beside(conditions, {} if known is None else known) if conditions else None

    def _beside(self, nodes: Sequence[Condition | Group], known: Masks) -> Array:
        allowed = np.ones(self._model.size, bool)
        wanted = [one for one in nodes if isinstance(one, Condition) and not one.negated]
        settled: list[Condition] = []
        for field in ("site", "lang"):
            # No article is on two sites or in two languages, so naming several means any of them.
            if choices := [one for one in wanted if one.field == field]:
                allowed &= np.logical_or.reduce([self._mask(one, known) for one in choices])
                settled += choices
        plain = [one for one in wanted if one.field == "word"]
        stop_words = [one for one in plain if self._is_stop_word(one)]
        if len(stop_words) < len(plain):
            settled += stop_words
        for node in nodes:
            if node not in settled:
                allowed &= self._mask(node, known)
        return allowed

    def _is_stop_word(self, condition: Condition) -> bool:
        return any(listed.issuperset(condition.words) for listed in self._model.stop_words.values())

    def _mask(self, node: Condition | Group, known: Masks) -> Array:
        if isinstance(node, Condition):
            if node not in known:
                known[node] = ~self._meeting(node) if node.negated else self._meeting(node)
            return known[node]
        if node.kind == "beside":
            meeting = self._beside(node.members, known)
        else:
            join = np.logical_and if node.kind == "AND" else np.logical_or
            meeting = join.reduce([self._mask(member, known) for member in node.members])
        return ~meeting if node.negated else meeting

    def _meeting(self, condition: Condition) -> Array:
        model, value = self._model, condition.words[0]
        days = model.column("day")
        meeting: Array
        match condition.field:
            case "site":
                meeting = self._on_site(value)
            case "lang":
                numbers = [number for number, name in enumerate(model.names("language")) if name == value]
                meeting = np.isin(model.column("language"), numbers)
            case "after":
                meeting = days >= date.fromisoformat(value).toordinal()
            case "before":
                meeting = (days < date.fromisoformat(value).toordinal()) & (days != NO_DAY)
            case "since":
                meeting = model.column("first_seen") >= int(value)
            case field if field in LABELS:
                meeting = labelled(model, condition)
            case field if field == PAY:
                meeting = paying(model, value)
            case _:
                meeting = np.zeros(model.size, bool)
                meeting[self._holding(condition)] = True
        return meeting

    def _holding(self, condition: Condition) -> Array:
        model = self._model
        forms = [condition.words]
        if condition.field != "phrase":
            forms += spellings(model, condition.words)
            forms = [(*words[:-1], last) for words in forms for last in inflections(model, words[-1])]
        found = [np.zeros(0, np.int64)]
        if condition.field != "title":
            found += [with_field_phrase(model, condition.words), with_field_word(model, "".join(condition.words))]
        for words in forms:
            if len(words) == 1 and condition.field != "title":
                found.append(model.word_postings(words[0]).documents)
            else:
                documents, offsets = model.phrase_places(words)
                in_title = offsets < model.column("title_length")[documents]
                found.append(documents[in_title] if condition.field == "title" else documents)
        return np.concatenate(found)

    def _on_site(self, value: str) -> Array:
        site, _, path = value.partition("/")
        folder = _as_folder(path)
        meeting: Array = np.isin(self._model.column("host"), self._hosts(site))
        for document in np.flatnonzero(meeting).tolist() if path else ():
            meeting[document] = _as_folder(urlsplit(self._model.record(document)["url"]).path).startswith(folder)
        return meeting


def _as_folder(path: str) -> str:
    """With the last slash, /news is no prefix of /newsletter."""
    return unquote(path).strip("/") + "/"


def sites_around(host: str) -> set[str]:
    """Each site that a host is within: itself and the domains above it, with its port and without."""
    forms = [name.split(".") for name in {host, host.partition(":")[0]}]
    return {".".join(parts[first:]) for parts in forms for first in range(len(parts))}


def _hosts_within(model: Model, site: str) -> list[int]:
    return [number for number, host in enumerate(model.names("host")) if site in host and site in sites_around(host)]
