"""The meaning of SKOS, OWL and RDFS statements, whichever syntax they came in."""

from collections import defaultdict
from collections.abc import Iterable

from smartspider.topics.formats.ontology import Entry, topic_of
from smartspider.topics.terms import language_code
from smartspider.topics.topic import Label, Topic

NAMESPACES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "skosxl": "http://www.w3.org/2008/05/skos-xl#",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dct": "http://purl.org/dc/terms/",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
}
_PREFIXES = {namespace: prefix for prefix, namespace in NAMESPACES.items()}
_CONCEPT_TYPES = {"skos:Concept", "owl:Class", "rdfs:Class"}
_WHOLE_TYPES = {"skos:ConceptScheme", "owl:Ontology"}
_GROUP_TYPES = {"skos:Collection", "skos:OrderedCollection"}
_PREFERRED = ("skos:prefLabel", "skosxl:prefLabel", "rdfs:label")
_ALTERNATIVE = (
    "skos:altLabel",
    "skosxl:altLabel",
    "skos:hiddenLabel",
    "skosxl:hiddenLabel",
    "oboInOwl:hasExactSynonym",
)
_UPWARDS = ("skos:broader", "rdfs:subClassOf", "skos:broaderTransitive")
_DOWNWARDS = ("skos:narrower", "skos:narrowerTransitive")

# Subject, predicate, and an IRI or a literal. A blank node starts with "_:".
Statement = tuple[str, str, str | Label]


def literal(text: str, tag: str | None) -> Label:
    return Label(text, language_code(tag.partition("-")[0]) if tag else None)


def read_statements(statements: Iterable[Statement], name: str) -> Topic:
    graph = _Graph(statements)
    entries = {key: graph.entry(key) for key in graph.concept_keys()}
    for predicate in _DOWNWARDS:
        for parent, children in graph.links[predicate].items():
            for child in children:
                if child in entries:
                    entries[child].parents.append(parent)
    return topic_of(entries, graph.title() or name)


def _short(iri: str) -> str:
    cut = max(iri.rfind("#"), iri.rfind("/")) + 1
    prefix = _PREFIXES.get(iri[:cut].replace("https:", "http:", 1))
    return f"{prefix}:{iri[cut:]}" if prefix else ""


class _Graph:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self.links: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._texts: dict[str, dict[str, list[Label]]] = defaultdict(dict)
        self._subjects: dict[str, None] = {}
        for subject, predicate, value in statements:
            self._subjects[subject] = None
            if not (known := _short(predicate)):
                continue
            if isinstance(value, Label):
                self._texts[known].setdefault(subject, []).append(value)
            else:
                self.links[known].setdefault(subject, []).append(value)

    def _types(self, key: str) -> set[str]:
        return set(map(_short, self._linked(key, ["rdf:type"])))

    def _linked(self, key: str, predicates: Iterable[str]) -> list[str]:
        return [value for predicate in predicates for value in self.links[predicate].get(key, [])]

    def _labels(self, key: str, predicates: Iterable[str]) -> list[Label]:
        labels = []
        for predicate in predicates:
            labels += self._texts[predicate].get(key, [])
            for node in self._linked(key, [predicate]):
                labels += self._texts["skosxl:literalForm"].get(node, [])
        return labels

    def concept_keys(self) -> list[str]:
        keys = {key for key in self._subjects if self._types(key) & _CONCEPT_TYPES}
        skos = {key for key in self._subjects if "skos:Concept" in self._types(key)}
        linked = [
            key
            for predicate in (*_UPWARDS, *_DOWNWARDS)
            for subject, values in self.links[predicate].items()
            for key in (subject, *values)
        ]
        keys.update(linked)
        # Anything that has a preferred label, or is an instance of a class, is a term too: Python is a Language.
        skos.update(key for key in self._subjects if self._labels(key, _PREFERRED[:2]) and not self._types(key) - {""})
        keys.update(skos, [key for key in self._subjects if not keys.isdisjoint(self._linked(key, ["rdf:type"]))])
        # A thesaurus may declare kinds of concept as classes. Those are its scaffolding, not its subject.
        scaffolding = {
            kind for key in skos for kind in self._linked(key, ["rdf:type"]) if "skos:Concept" in self._types(key)
        }
        scaffolding.update(k for k, up in self.links["rdfs:subClassOf"].items() if "skos:Concept" in map(_short, up))
        return [
            key
            for key in dict.fromkeys([*self._subjects, *linked])
            if key in keys
            and key not in scaffolding
            and not _short(key)
            and not any(kind in _WHOLE_TYPES | _GROUP_TYPES or kind.endswith("Property") for kind in self._types(key))
            and (not key.startswith("_:") or self._labels(key, _PREFERRED))
        ]

    def entry(self, key: str) -> Entry:
        parents = self._linked(key, (*_UPWARDS[:2], "rdf:type")) + self._defining_classes(key)
        if key not in self.links["skos:broader"]:
            parents += self._linked(key, _UPWARDS[2:])
        obsolete = (
            any(flag.text.strip().lower() in ("true", "1") for flag in self._labels(key, ["owl:deprecated"]))
            or "owl:DeprecatedClass" in self._types(key)
            or "oboInOwl:ObsoleteClass" in map(_short, parents)
        )
        return Entry(self._labels(key, _PREFERRED), self._labels(key, _ALTERNATIVE), parents, obsolete)

    def _defining_classes(self, key: str) -> list[str]:
        """A class defined as "a Pizza that has cheese" stands under Pizza."""
        classes, seen = [], set()
        for definition in self._linked(key, ["owl:equivalentClass", "rdfs:subClassOf"]):
            cells = self._linked(definition, ["owl:intersectionOf"]) if definition.startswith("_:") else []
            while cells and cells[0] not in seen:
                seen.add(cells[0])
                classes += self._linked(cells[0], ["rdf:first"])
                cells = self._linked(cells[0], ["rdf:rest"])
        return classes

    def title(self) -> str:
        wholes = [key for key in self._subjects if self._types(key) & _WHOLE_TYPES]
        titles = [label for key in wholes for label in self._labels(key, ("dct:title", "dc:title", *_PREFERRED))]
        return min(titles, key=lambda label: label.language not in ("en", None)).text.strip() if titles else ""
