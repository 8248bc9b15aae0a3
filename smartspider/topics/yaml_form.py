"""The reader of SmartSpider's own topic files."""

from dataclasses import replace
from difflib import get_close_matches

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from smartspider.topics import terms
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Label, Topic
from smartspider.topics.yaml_nodes import entries, is_nothing, line_of, parse, text_of

_SECTIONS = ("name", "language", "concepts", "exclude", "synonyms", "weights", "thesaurus", "description")
_OTHER_NAMES = {"keywords": "concepts", "terms": "concepts", **dict.fromkeys(terms.EXCLUDE_HEADINGS, "exclude")}

_FIELDS = {
    **dict.fromkeys(["term", "name", "label"], "term"),
    **dict.fromkeys(["narrower", "children", "concepts"], "narrower"),
    **{field: field for field in ("language", "synonyms", "weight", "exclude", "learned", "id", "parent")},
}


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


class ConceptTree:
    def __init__(self) -> None:
        self.concepts: list[Concept] = []
        self._by_id: dict[str, int] = {}
        self._by_name: dict[str, int] = {}

    def add(self, node: Node, parent: int | None = None, excludes: bool = False) -> None:
        for item in node.value if isinstance(node, SequenceNode) else [node]:
            if item is not node and isinstance(item, SequenceNode):
                raise Mistake(line_of(item), "this list is inside another: put a term and a colon before it")
            if fields := _record(item):
                self._add_record(fields, parent, excludes)
            else:
                for term, place, below in entries(item):
                    self._add_term(term, place, below, parent, excludes)

    def _add_term(self, term: str, place: Node, below: Node | None, parent: int | None, excludes: bool) -> None:
        if _is_bare(place):
            if below and term.lower() in terms.EXCLUDE_HEADINGS:
                return self.add(below, parent, True)
            term, marked = terms.without_exclusion_mark(term)
            excludes |= marked
        position = self._append(Concept((Label(term),), parent, excludes=excludes), place)
        if below:
            self.add(below, position, excludes)

    def _add_record(self, fields: dict[str, Node], parent: int | None, excludes: bool) -> None:
        def typed(field: str) -> tuple[str, int]:
            return text_of(fields[field], f"'{field}'"), line_of(fields[field])

        def is_yes(field: str, otherwise: bool) -> bool:
            return terms.is_yes(typed(field)[0], field, typed(field)[1]) if field in fields else otherwise

        term = typed("term")[0]
        labels = [Label(term, terms.checked_language(*typed("language")) if "language" in fields else None)]
        labels += synonym_labels(fields["synonyms"]) if "synonyms" in fields else []
        if "parent" in fields:
            parent = self._position_of(*typed("parent"))
            excludes = self.concepts[parent].excludes
        weight = terms.weight_of(typed("weight")[0], term, typed("weight")[1]) if "weight" in fields else None
        concept = Concept(tuple(labels), parent, weight, is_yes("exclude", excludes), is_yes("learned", False))
        position = self._append(concept, fields["term"])
        if "id" in fields:
            self._by_id[typed("id")[0]] = position
        if "narrower" in fields:
            self.add(fields["narrower"], position, concept.excludes)

    def _position_of(self, parent: str, line: int) -> int:
        position = self._by_id.get(parent, self._by_name.get(parent.casefold()))
        if position is None:
            raise Mistake(line, f"the parent '{parent[:60]}' is not an earlier term or id: list it first")
        return position

    def _append(self, concept: Concept, place: Node) -> int:
        terms.checked(concept.name, line_of(place))
        # YAML's aliases let a few lines stand for any number of concepts.
        terms.check_size(len(self.concepts) + 1, line_of(place))
        self._by_name.setdefault(concept.name.casefold(), len(self.concepts))
        self.concepts.append(concept)
        return len(self.concepts) - 1


def synonym_labels(node: Node) -> list[Label]:
    """The labels in `[colour, hue]`, and with their language in `[colour, {id: warna}]`."""
    labels = []
    for term, place, below in entries(node):
        language = terms.language_code(term) if below else None
        for text, text_place, deeper in entries(below) if below else [(term, place, None)]:
            if deeper or (below and not language):
                raise Mistake(line_of(place), "synonyms do not nest: write them as 'color: [colour, hue]'")
            labels.append(Label(terms.checked(text, line_of(text_place)), language))
    return labels


def _is_bare(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.style not in ("'", '"')


def _record(node: Node) -> dict[str, Node] | None:
    """The fields of `{term: css, weight: 2}`. In `{term: [loan]}` or `{name: brand, logo: icon}` all are terms."""
    if not isinstance(node, MappingNode) or not node.value:
        return None
    names = [text_of(key, "a term").lower() for key, _ in node.value]
    fields = {_FIELDS[name]: value for name, (_, value) in zip(names, node.value, strict=True) if name in _FIELDS}
    if not isinstance(fields.get("term"), ScalarNode) or is_nothing(fields["term"]):
        return None
    if len(fields) < len(_FIELDS.keys() & names):
        return None
    if len(names) == 1:
        return fields if names == ["term"] and _is_bare(node.value[0][0]) else None
    for name, (key, _) in zip(names, node.value, strict=True):
        if name not in _FIELDS:
            if "term" in names and (close := get_close_matches(name, _FIELDS, 1, 0.8)):
                raise Mistake(line_of(key), f"'{name[:60]}' is not a field of a term: did you mean '{close[0]}'")
            if name != "description":
                return None
    return {field: value for field, value in fields.items() if not is_nothing(value)}
