"""The reader of SmartSpider's own topic files."""

from dataclasses import replace
from difflib import get_close_matches

from yaml import MappingNode, Node, SequenceNode

from smartspider.topics import terms
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Label, Topic
from smartspider.topics.yaml_concepts import ConceptTree, synonym_labels
from smartspider.topics.yaml_nodes import entries, is_nothing, line_of, parse, text_of

_SECTIONS = ("name", "language", "concepts", "exclude", "synonyms", "weights", "thesaurus", "description")
_OTHER_NAMES = {"keywords": "concepts", "terms": "concepts", **dict.fromkeys(terms.EXCLUDE_HEADINGS, "exclude")}


def read_yaml(text: str, name: str) -> Topic:
    tree = ConceptTree()
    try:
        sections = _sections(parse(text))
        tree.add(sections["concepts"])
        if not tree.concepts:
            raise Mistake(line_of(sections["concepts"]), "'concepts' is empty: list the topic's terms under it")
        if "exclude" in sections:
            tree.add(sections["exclude"], excludes=True)
    except RecursionError:
        raise Mistake(None, "the concepts contain themselves or nest too deeply: flatten them") from None
    groups = _add_synonyms(sections["synonyms"], tree.concepts) if "synonyms" in sections else []
    if "thesaurus" in sections:
        groups += _thesaurus(sections["thesaurus"])
    if "weights" in sections:
        _add_weights(sections["weights"], tree.concepts)
    language = None
    if node := sections.get("language"):
        language = terms.checked_language(text_of(node, "the language"), line_of(node))
    typed_name = text_of(sections["name"], "the name") if "name" in sections else ""
    return Topic(typed_name or name, language, tuple(tree.concepts), tuple(groups))


def _sections(root: Node | None) -> dict[str, Node]:
    if not isinstance(root, MappingNode):
        raise Mistake(
            line_of(root) if root else 1, "this is not a topic: write 'concepts:' and list the terms under it"
        )
    sections: dict[str, Node] = {}
    for key, value in root.value:
        name = text_of(key, "a heading").lower()
        name = _OTHER_NAMES.get(name, name)
        if name not in _SECTIONS:
            close = get_close_matches(name, _SECTIONS, 1, 0.7)
            remedy = f"did you mean '{close[0]}'" if close else "if it is a term, indent it under 'concepts:'"
            raise Mistake(line_of(key), f"'{name[:60]}' is not one of {', '.join(_SECTIONS)}: {remedy}")
        if name in sections:
            raise Mistake(line_of(key), f"'{name}' appears twice: merge the two")
        if not is_nothing(value):
            sections[name] = value
    if "concepts" not in sections:
        raise Mistake(line_of(root), "the topic has no concepts: write 'concepts:' and list the terms under it")
    return sections


def _positions(concepts: list[Concept]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, concept in enumerate(concepts):
        for label in concept.labels:
            positions.setdefault(label.text.casefold(), []).append(position)
    return positions


def _add_synonyms(node: Node, concepts: list[Concept]) -> list[tuple[str, ...]]:
    """Label each concept with its synonyms, and return the groups that name no concept."""
    positions = _positions(concepts)
    unattached = []
    for term, place, below in entries(node):
        if below is None:
            raise Mistake(line_of(place), f"'{term[:60]}' has no synonyms: write them as 'color: [colour, hue]'")
        group = [Label(terms.checked(term, line_of(place))), *synonym_labels(below)]
        named = next((positions[key] for label in group if (key := label.text.casefold()) in positions), [])
        for position in named:
            labels = {label.text: label for label in concepts[position].labels}
            labels |= {label.text: label for label in group if label.text not in labels}
            concepts[position] = replace(concepts[position], labels=tuple(labels.values()))
        if not named:
            unattached.append(tuple(dict.fromkeys(label.text for label in group)))
    return unattached


def _thesaurus(node: Node) -> list[tuple[str, ...]]:
    if not isinstance(node, SequenceNode):
        raise Mistake(line_of(node), "'thesaurus' is a list of groups: write each as '- [car, automobile]'")
    return [tuple(label.text for label in synonym_labels(group)) for group in node.value]


def _add_weights(node: Node, concepts: list[Concept]) -> None:
    positions = _positions(concepts)
    for term, place, below in entries(node):
        weight = terms.weight_of(text_of(below, "a weight") if below else "", term, line_of(place))
        if term.casefold() not in positions:
            close = get_close_matches(term.casefold(), positions, 1, 0.8)
            remedy = f"did you mean '{close[0]}'" if close else "add it to 'concepts'"
            raise Mistake(line_of(place), f"'{term[:60]}' has a weight but is not a concept: {remedy}")
        for position in positions[term.casefold()]:
            concepts[position] = replace(concepts[position], weight=weight)
