"""OWL/XML, and the way in for RDF/XML. Both may be named .owl, so the root element decides."""

import re
from collections.abc import Iterator
from urllib.parse import urljoin

from lxml import etree

from indexer.io.decoding import decode_page
from smartspider.topics.formats.statements import NAMESPACES, Statement, literal, read_statements
from smartspider.topics.terms import Mistake, clean
from smartspider.topics.topic import Label, Topic

_OWL, _RDF = NAMESPACES["owl"], NAMESPACES["rdf"]
_XML = "{http://www.w3.org/XML/1998/namespace}"
_DECLARATION = re.compile(r"\A(\s*)<\?xml\s[^>]*\?>")


def read_xml(content: bytes, name: str) -> Topic:
    text = decode_page(content).lstrip("\ufeff").rstrip("\x1a")  # XML may declare any encoding
    if re.match(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", text, re.IGNORECASE):
        raise Mistake(None, "this is a web page, not an ontology: download the raw file")
    root = _parse(_DECLARATION.sub(r"\1", text))
    if root.tag == f"{{{_OWL}}}Ontology" and root.get(f"{{{_RDF}}}about") is None:
        return read_statements(_OwlDocument(root).statements(), name)
    if _RDF not in root.nsmap.values():
        raise Mistake(None, "this XML is neither RDF/XML nor OWL/XML: export the ontology as one of them")
    from smartspider.topics.formats.rdf import read_rdf_xml

    # Notes on other statements are most of a large ontology, and say nothing about its terms.
    etree.strip_elements(root, f"{{{_OWL}}}Axiom")
    return read_rdf_xml(etree.tostring(root, encoding="utf-8"), name)


def _parse(text: str) -> etree._Element:
    # Entities defined in the file are expanded, within libxml2's bound on growth. No other file is opened.
    parser = etree.XMLParser(
        resolve_entities="internal",  # type: ignore[arg-type]
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        problem = re.sub(r", (?:see |line \d).*", "", clean(error.msg))[:120]
        remedy = "mend it, or export the file again"
        if "not defined" in problem and "Entity" in problem:
            remedy = "define it in this file, as other files are never read"
        raise Mistake(error.lineno, f"not valid XML ({problem}): {remedy}") from error


class _OwlDocument:
    def __init__(self, root: etree._Element) -> None:
        self._root = root
        self._base = root.get(f"{_XML}base") or root.get("ontologyIRI") or "https://topic.invalid/"
        declared = {item.get("name", ""): item.get("IRI", "") for item in root.iterfind(f"{{{_OWL}}}Prefix")}
        self._prefixes = NAMESPACES | declared

    def statements(self) -> Iterator[Statement]:
        yield "_:ontology", f"{_RDF}type", f"{_OWL}Ontology"
        for axiom in self._root:
            parts = [part for part in axiom if _kind(part) != "Annotation"]
            kinds = [_kind(part) for part in parts]
            match _kind(axiom), kinds:
                case "Declaration", ["Class"]:
                    yield self._iri(parts[0]), f"{_RDF}type", f"{_OWL}Class"
                case "ClassAssertion", ["Class", "NamedIndividual"]:
                    yield self._iri(parts[1]), f"{_RDF}type", self._iri(parts[0])
                case "SubClassOf" | "EquivalentClasses" as kind, ["Class", second, *_]:
                    yield self._iri(parts[0]), f"{_RDF}type", f"{_OWL}Class"
                    above = list(parts[1]) if second == "ObjectIntersectionOf" else parts[1:2] * (kind == "SubClassOf")
                    for parent in above:
                        if _kind(parent) == "Class":
                            yield self._iri(parts[0]), f"{NAMESPACES['rdfs']}subClassOf", self._iri(parent)
                case "AnnotationAssertion", ["AnnotationProperty", "IRI" | "AbbreviatedIRI", _]:
                    yield self._iri(parts[1]), self._iri(parts[0]), self._value(parts[2])
                case "Annotation", ["AnnotationProperty", "Literal"]:
                    yield "_:ontology", self._iri(parts[0]), self._value(parts[1])

    def _value(self, element: etree._Element) -> str | Label:
        if _kind(element) == "Literal":
            return literal(element.text or "", element.get(f"{_XML}lang"))
        return self._iri(element)

    def _iri(self, element: etree._Element) -> str:
        text = (element.text or "").strip()
        if short := text if _kind(element) == "AbbreviatedIRI" else element.get("abbreviatedIRI"):
            prefix, _, rest = short.rpartition(":")
            return self._prefixes.get(prefix, f"{prefix}:") + rest
        iri = element.get("IRI", text)
        try:
            return iri if ":" in iri else self._base.rstrip("#") + iri if iri[:1] == "#" else urljoin(self._base, iri)
        except ValueError:
            return iri


def _kind(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]
