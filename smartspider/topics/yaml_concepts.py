"""The tree of concepts in a YAML topic: bare terms, terms with narrower ones, and records."""

from difflib import get_close_matches

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from smartspider.topics import terms
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Label
from smartspider.topics.yaml_nodes import entries, is_nothing, line_of, text_of

_FIELDS = {
    **dict.fromkeys(["term", "name", "label"], "term"),
    **dict.fromkeys(["narrower", "children", "concepts"], "narrower"),
    **{field: field for field in ("language", "synonyms", "weight", "exclude", "learned", "id", "parent")},
}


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
