"""Turtle, RDF/XML and JSON-LD, parsed by rdflib from text that refers to nothing outside itself."""

import json
import logging
import re
import warnings
from typing import Any

from rdflib import BNode, Graph, Literal
from rdflib.plugins.parsers.notation3 import BadSyntax
from rdflib.store import Store

from smartspider.topics.formats.statements import NAMESPACES, Statement, literal, read_statements
from smartspider.topics.terms import Mistake, clean
from smartspider.topics.topic import Topic

BASE = "https://topic.invalid/"
_LABEL_KEYS = {"prefLabel": "skos", "altLabel": "skos", "hiddenLabel": "skos", "label": "rdfs"}
_LINK_KEYS = {"broader": "skos", "narrower": "skos", "subClassOf": "rdfs"}
# Stands in for a context that would have to be fetched: published ones mostly use the standards' own names.
_USUAL_CONTEXT = {
    **NAMESPACES,
    **{"id": "@id", "uri": "@id", "type": "@type", "graph": "@graph", "title": "dct:title"},
    **{"Concept": "skos:Concept", "ConceptScheme": "skos:ConceptScheme", "Class": "owl:Class"},
    **{"deprecated": "owl:deprecated", "hasTopConcept": "skos:hasTopConcept"},
    **{key: {"@id": f"{prefix}:{key}", "@container": "@language"} for key, prefix in _LABEL_KEYS.items()},
    **{key: {"@id": f"{prefix}:{key}", "@type": "@id"} for key, prefix in _LINK_KEYS.items()},
}


class _StatementList(Store):
    """Keeps statements in the file's order, and spares the cost of indexing them."""

    context_aware = graph_aware = True

    def __init__(self) -> None:
        super().__init__()
        self.statements: list[Statement] = []

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        subject, predicate, value = triple
        value = literal(str(value), value.language) if isinstance(value, Literal) else _key(value)
        self.statements.append((_key(subject), str(predicate), value))

    def add_graph(self, graph: Graph) -> None:
        """Named graphs are read as one."""


def _key(node: Any) -> str:
    return f"_:{node}" if isinstance(node, BNode) else str(node)


def read_turtle(text: str, name: str) -> Topic:
    return read_statements(_parse(text, "turtle", "Turtle"), name)


def read_rdf_xml(xml: bytes, name: str) -> Topic:
    """`xml` must have no DTD."""
    return read_statements(_parse(xml, "xml", "RDF/XML"), name)


def read_json_ld(text: str, name: str) -> Topic:
    remote = []

    def local(context: Any) -> Any:
        if isinstance(context, str):
            remote.append(context)
            return _USUAL_CONTEXT
        return [local(part) for part in context] if isinstance(context, list) else context

    def self_contained(node: dict[str, Any]) -> dict[str, Any]:
        if "@context" in node:
            node["@context"] = local(node["@context"])
        if "@import" in node:
            node = local(str(node.pop("@import"))) | node
        for key in _LABEL_KEYS.keys() & node.keys():
            if isinstance(node[key], dict) and "@value" in node[key]:  # one value, not a map of languages
                node[key] = [node[key]]
        return node

    try:
        document = json.dumps(json.loads(text, object_hook=self_contained, strict=False))
    except json.JSONDecodeError as error:
        raise Mistake(error.lineno, f"not valid JSON ({error.msg}): mend it, or export the file again") from error
    except (RecursionError, ValueError):
        raise Mistake(None, "the JSON nests too deeply or holds an endless number: export it flattened") from None
    statements = _parse(document, "json-ld", "JSON-LD")
    try:
        return read_statements(statements, name)
    except Mistake as mistake:
        if remote and not mistake.line and "keep the part" not in str(mistake):
            raise Mistake(None, f"its @context {remote[0][:100]} is never fetched: paste it into the file") from mistake
        raise


def _parse(data: str | bytes, syntax: str, title: str) -> list[Statement]:
    store = _StatementList()
    # rdflib logs a traceback for every odd date or IRI, none of which matters to a topic.
    logger = logging.getLogger("rdflib")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            Graph(store, bind_namespaces="none").parse(data=data, format=syntax, publicID=BASE)
    except BadSyntax as error:
        why = re.search(r"Bad syntax \((.*)\) at \^", str(error))
        problem = clean(why[1])[:100] if why else "bad syntax"
        raise Mistake(error.lines + 1, f"not valid {title} ({problem}): mend it, or export the file again") from error
    except Exception as error:  # its parsers meet a broken file with anything from IndexError to AssertionError
        problem = "it is cut short or malformed" if isinstance(error, LookupError) else clean(str(error))[:100]
        raise Mistake(None, f"not valid {title} ({problem}): mend it, or export the file again") from error
    finally:
        logger.setLevel(level)
    return store.statements
