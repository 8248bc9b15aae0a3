import json
import socket

import pytest
from rdflib import Graph

from smartspider.base.errors import UserError
from smartspider.topics import Label, load_topic
from smartspider.topics.formats.statements import NAMESPACES

PREFIXES = "@prefix : <http://example.org/o#> .\n" + "".join(f"@prefix {p}: <{n}> .\n" for p, n in NAMESPACES.items())
XMLNS = " ".join(f'xmlns:{prefix}="{namespace}"' for prefix, namespace in NAMESPACES.items())
SKOS = """
:s a skos:ConceptScheme; dct:title "Bees"@en .
:c1 a skos:Concept; skos:prefLabel "lebah"@id, "bee"@en-GB; skos:altLabel "honeybee"@en; skos:narrower :c2 .
:c2 a skos:Concept; skos:prefLabel "queen (insect)"@en .
:c3 a skos:Concept; skos:prefLabel "king"@en; skos:broader :c1; owl:deprecated true .
:c4 a skos:Concept; skosxl:prefLabel [skosxl:literalForm "drone"@en]; skos:broader :c3, :elsewhere123 .
"""


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        (tmp_path / "mine.owl").write_bytes(text.encode(encoding))
        return load_topic(tmp_path / "mine.owl")

    return write_and_load


def parents(topic):
    return {c.name: None if c.parent is None else topic.concepts[c.parent].name for c in topic.concepts}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("syntax", ["turtle", "nt", "xml", "pretty-xml", "json-ld"])
def test_skos_in_every_syntax(load, syntax, encoding):
    topic = load(Graph().parse(data=PREFIXES + SKOS).serialize(format=syntax), encoding)
    assert (topic.name, topic.language) == ("Bees", "en")
    assert parents(topic) == {"bee": None, "queen": "bee", "drone": "bee"}
    assert topic.concepts[0].labels == (Label("bee", "en"), Label("lebah", "id"), Label("honeybee", "en"))


def test_owl_names_from_iris(load):
    topic = load(
        PREFIXES
        + """
        :WebTool a owl:Class; rdfs:subClassOf owl:Thing; rdfs:label "ferramenta"@pt .
        :HTMLEditor rdfs:subClassOf :WebTool, [a owl:Restriction; owl:onProperty :edits] .
        :free_tool a owl:Class; owl:equivalentClass [owl:intersectionOf (:WebTool [a owl:Restriction])] .
        :iPhone a :WebTool . :JavaScript a owl:Class . :X_0000012 a owl:Class .
        :edits a owl:ObjectProperty; rdfs:label "edits" .
        """
    )
    tools = dict.fromkeys(["HTML editor", "free tool", "iPhone"], "web tool")
    assert parents(topic) == {"web tool": None, "java script": None, **tools}
    assert {"JavaScript", "ferramenta"} <= {label.text for concept in topic.concepts for label in concept.labels}


def test_cycles_and_several_parents(load):
    links = ["leaf egg", "egg hen", "hen egg", "mid top", "low mid", "low top", "top top"]
    topic = load(PREFIXES + "".join(":{} rdfs:subClassOf :{} .\n".format(*link.split()) for link in links))
    assert parents(topic) == {"top": None, "mid": "top", "low": "top", "egg": None, "leaf": "egg", "hen": "egg"}


def test_owl_xml(load):
    topic = load("""<!DOCTYPE Ontology [<!ENTITY o "http://example.org/o#">]>
        <Ontology xmlns="http://www.w3.org/2002/07/owl#" xml:base="http://example.org/o">
        <Prefix name="" IRI="&o;"/><Declaration><Class IRI="#C1"/></Declaration>
        <Declaration><Class IRI="#Gone"/></Declaration>
        <SubClassOf><Class abbreviatedIRI=":QueenBee"/><Class IRI="&o;C1"/></SubClassOf>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>#C1</IRI>
          <Literal xml:lang="en">bee</Literal></AnnotationAssertion>
        <AnnotationAssertion><AnnotationProperty abbreviatedIRI="owl:deprecated"/>
          <AbbreviatedIRI>:Gone</AbbreviatedIRI><Literal>true</Literal></AnnotationAssertion></Ontology>""")
    assert parents(topic) == {"bee": None, "queen bee": "bee"}


def test_obo(load):
    topic = load(
        'format-version: 1.2\n\n[Term]\nid: B:2\nname: queen\\, mated ! a note\nis_a: B:1 {source="x"} ! bee\n'
        '[Term]\nid: B:1\nname: bee\nsynonym: "honeybee" EXACT []\nsynonym: "insect" BROAD []\n'
        "[Term]\nid: B:3\nname: king\nis_obsolete: true\n[Typedef]\nid: part_of\nname: part of\n"
        "[Term]\nid: B:4\nname: sting\nrelationship: part_of B:1\n"
    )
    assert parents(topic) == {"bee": None, "queen, mated": "bee", "sting": "bee"}
    assert topic.synonym_groups() == [["bee", "honeybee"]]


def test_the_declared_encoding_is_used(load):
    xml = '<?xml version="1.0" encoding="KOI8-R"?>'
    xml += f'<rdf:RDF {XMLNS}><owl:Class rdf:about="#C1" rdfs:label="мёд"/></rdf:RDF>'
    assert parents(load(xml, "koi8-r")) == parents(load(xml)) == {"мёд": None}


def test_nothing_outside_the_file_is_read(load, tmp_path):
    (tmp_path / "other.txt").write_text("private")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        node = {"id": "http://example.org/c1", "type": "Concept", "prefLabel": {"en": "bee"}}
        for context in (url, [url], [[url]], {"@import": url}, [url, {"k": {"@id": url, "@context": url}}]):
            assert parents(load(json.dumps({"@context": context, **node, "k": {}}))) == {"bee": None}
        with pytest.raises(UserError, match="never fetched"):
            load(json.dumps({"@context": url, "naam": "bij"}))
        assert parents(load(f"{PREFIXES}:o owl:imports <{url}> . :bee a owl:Class .")) == {"bee": None}
        body = f'<rdf:RDF {XMLNS}><owl:Class rdf:about="#C1"><rdfs:label>&e;</rdfs:label></owl:Class></rdf:RDF>'
        assert parents(load(f'<!DOCTYPE r SYSTEM "{url}" [<!ENTITY e "bee">]>{body}')) == {"bee": None}
        for outside in (url, (tmp_path / "other.txt").as_uri()):
            with pytest.raises(UserError, match="other files are never read"):
                load(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{outside}">]>{body}')
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


ENTITIES = '<!ENTITY e0 "bee">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (PREFIXES + ":a a nope:Class .", "line 11: not valid Turtle"),
        (PREFIXES + ':a rdfs:label "cut', "not valid Turtle"),
        (PREFIXES, "no concept"),
        (PREFIXES + ":C_0001 a owl:Class .", "only a number"),
        ('{"@context": {},\n oops}', "line 2: not valid JSON"),
        (f"<rdf:RDF {XMLNS}>\n<a></rdf:RDF>", "line 2: not valid XML"),
        (f"<!DOCTYPE r [{ENTITIES}]><r>&e9;</r>", "not valid XML"),
        ("<!DOCTYPE html><html><p>Sign in", "web page"),
        ("<urlset/>", "neither RDF/XML nor OWL/XML"),
        ("Prefix(:=<http://example.org/>)\nOntology()", "save it as Turtle"),
        ("format-version: 1.2\n[Term]\nname: bee", "line 2: .*no id"),
    ],
)
def test_refusals_are_one_line(load, text, says):
    with pytest.raises(UserError, match=says) as refusal:
        load(text)
    assert str(refusal.value).isprintable()


def test_ten_thousand_terms_in_one_chain(load):
    topic = load("".join(f"[Term]\nid: X:{n}\nname: term {n}\nis_a: X:{n + 1}\n" for n in range(10_000)))
    assert topic.levels() == list(range(10_000))
