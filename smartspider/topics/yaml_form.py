"""The reader of SmartSpider's own topic files."""

import math
import re
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from yaml import MappingNode, Node

from indexer.analysis import tokenize
from smartspider.errors import UserError
from smartspider.topics.topic import Concept, Label, Topic
from smartspider.topics.yaml_nodes import Mistake, entries, is_nothing, parse, text_of

_SECTIONS = ("name", "language", "concepts", "synonyms", "weights", "description")
_LANGUAGE_NAMES = {
    **dict.fromkeys(["english", "eng", "inggris", "bahasa inggris"], "en"),
    **dict.fromkeys(["indonesian", "ind", "in", "indonesia", "bahasa", "bahasa indonesia"], "id"),
}
# YAML's aliases let a few lines stand for any number of concepts.
_MAX_CONCEPTS = 100_000


def read_yaml_topic(text: str, path: Path) -> Topic:
    try:
        sections = _sections(parse(text))
        concepts: list[Concept] = []
        _add_concepts(sections["concepts"], None, concepts)
        if not concepts:
            raise Mistake(sections["concepts"], "'concepts' is empty: list the topic's terms under it")
        search_synonyms = _add_synonyms(sections["synonyms"], concepts) if "synonyms" in sections else ()
        if "weights" in sections:
            _add_weights(sections["weights"], concepts)
        name = text_of(sections["name"], "the name") if "name" in sections else ""
        language = _language(sections["language"]) if "language" in sections else None
    except Mistake as mistake:
        raise UserError(f"{path}, line {mistake.line}: {mistake}.") from mistake
    except RecursionError:
        raise UserError(f"{path}: the concepts contain themselves or nest too deeply: flatten them.") from None
    return Topic(name or path.stem, language, tuple(concepts), search_synonyms)


def _sections(root: Node | None) -> dict[str, Node]:
    if not isinstance(root, MappingNode):
        raise Mistake(root or 1, "this is not a topic: write 'concepts:' and list the terms under it")
    sections: dict[str, Node] = {}
    for key, value in root.value:
        name = text_of(key, "a heading").lower()
        if name not in _SECTIONS:
            close = get_close_matches(name, _SECTIONS, 1, 0.7)
            remedy = f"did you mean '{close[0]}'" if close else "if it is a term, indent it under 'concepts:'"
            raise Mistake(key, f"'{name[:60]}' is not one of {', '.join(_SECTIONS)}: {remedy}")
        if name in sections:
            raise Mistake(key, f"'{name}' appears twice: merge the two")
        if not is_nothing(value):
            sections[name] = value
    if "concepts" not in sections:
        raise Mistake(root, "the topic has no concepts: write 'concepts:' and list the terms under it")
    return sections


def _language(node: Node) -> str:
    typed = " ".join(tokenize(text_of(node, "the language")))
    code = _LANGUAGE_NAMES.get(typed) or re.sub(r" (?:[a-z]{2}|hans|hant|latn)$", "", typed)  # en-GB, id_ID
    if not re.fullmatch("[a-z]{2}", code):
        raise Mistake(node, f"'{typed[:60]}' is not a language code: write one two-letter code, such as en or id")
    return code


def _checked(term: str, node: Node) -> str:
    if not tokenize(term):
        raise Mistake(node, f"the term '{term[:60]}' holds no word to look for: remove it")
    return term


def _add_concepts(node: Node, parent: int | None, concepts: list[Concept]) -> None:
    for term, place, below in entries(node):
        if len(concepts) == _MAX_CONCEPTS:
            raise Mistake(place, f"the topic has over {_MAX_CONCEPTS:,} concepts: keep the part that you need")
        concepts.append(Concept((Label(_checked(term, place)),), parent))
        if below:
            _add_concepts(below, len(concepts) - 1, concepts)


def _positions(concepts: list[Concept]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, concept in enumerate(concepts):
        for label in concept.labels:
            positions.setdefault(label.text.casefold(), []).append(position)
    return positions


def _add_synonyms(node: Node, concepts: list[Concept]) -> tuple[tuple[str, ...], ...]:
    """Label each concept with its synonyms, and return the groups that name no concept."""
    positions = _positions(concepts)
    unattached = []
    for term, place, below in entries(node):
        if below is None:
            raise Mistake(place, f"'{term[:60]}' has no synonyms: write them as 'color: [colour, hue]'")
        group = [_checked(term, place)]
        for synonym, synonym_place, deeper in entries(below):
            if deeper:
                raise Mistake(synonym_place, "synonyms do not nest: write them as 'color: [colour, hue]'")
            group.append(_checked(synonym, synonym_place))
        named = next((positions[word.casefold()] for word in group if word.casefold() in positions), [])
        for position in named:
            labels = dict.fromkeys([*concepts[position].labels, *map(Label, group)])
            concepts[position] = replace(concepts[position], labels=tuple(labels))
        if not named:
            unattached.append(tuple(dict.fromkeys(group)))
    return tuple(unattached)


def _add_weights(node: Node, concepts: list[Concept]) -> None:
    positions = _positions(concepts)
    for term, place, below in entries(node):
        try:
            weight = float(text_of(below, "a weight").replace(",", ".")) if below else math.nan
        except ValueError:
            weight = math.nan
        if not 0 <= weight <= 1e6:
            raise Mistake(place, f"the weight of '{term[:60]}' must be a number from 0 to a million, such as 0.5")
        if term.casefold() not in positions:
            close = get_close_matches(term.casefold(), positions, 1, 0.8)
            remedy = f"did you mean '{close[0]}'" if close else "add it to 'concepts'"
            raise Mistake(place, f"'{term[:60]}' has a weight but is not a concept: {remedy}")
        for position in positions[term.casefold()]:
            concepts[position] = replace(concepts[position], weight=weight)
