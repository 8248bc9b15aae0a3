import gzip
import json

import pytest

from smartspider.base.errors import UserError
from smartspider.topics import Concept, Label, Topic, load_topic

PLAIN = """\
name: café
language: en
concepts:
    web design:
        design: [layout, color]
        browser: null
synonyms: {color: [colour]}
weights: {layout: 0.5}
"""
EXPECTED = Topic(
    "café",
    "en",
    (
        Concept((Label("web design"),)),
        Concept((Label("design"),), parent=0),
        Concept((Label("layout"),), parent=1, weight=0.5),
        Concept((Label("color"), Label("colour")), parent=1),
        Concept((Label("browser"),), parent=0),
    ),
)


@pytest.fixture
def load(tmp_path):
    def write_and_load(content):
        path = tmp_path / "mine.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_topic(path)

    return write_and_load


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_files_as_they_are_saved(load, encoding, newline):
    assert load(PLAIN.replace("\n", newline).encode(encoding)) == EXPECTED


@pytest.mark.parametrize(
    ("plain", "typed"),
    [
        ("    ", "\t"),
        ("    ", "\u00a0" * 4),
        ("café", "cafe\u0301"),
        ("name: ", "Name:"),
        ("language: en", "language: English"),
        ("language: en", "language: en-GB  # British"),
        ("language: en", "language: EN."),
        ("browser: null", "browser:"),
        ("browser: null", "browser: []"),
        (" [layout, color]", "[layout, color,]"),
        ("[layout, color]", "layout, color"),
        ("[layout, color]", "layout; color"),
        ("[layout, color]", "[“layout”, ‘color’]"),
        ("[layout, color]", "\n          - layout\n          - color"),
        ("[layout, color]", "\n          -layout\n          -color"),
        ("[layout, color]", "\n          • layout\n          • color"),
        ("[layout, color]", "\n          layout\n          color"),
        ("{color: [colour]}", "{colour: color}"),
        ("{layout: 0.5}", "\n  Layout: 0,5"),
        (PLAIN, f"```yaml\n{PLAIN}```\n"),
        (PLAIN, f"---\n{PLAIN}---\n"),
    ],
)
def test_files_as_they_are_typed(load, plain, typed):
    assert load(PLAIN.replace(plain, typed)) == EXPECTED


def test_terms_stay_as_typed(load):
    terms = ["no", "on", "5G", "1.10", "007", "12:30", "2024-01-01", "C#", "C++", ".NET", "true", "1e3"]
    topic = load(f"language: no\nconcepts: [{', '.join(terms)}, 'null', 'Washington, D.C.']")
    assert [concept.name for concept in topic.concepts] == [*terms, "null", "Washington, D.C."]
    assert (topic.name, topic.language) == ("mine", "no")


def test_a_repeated_term_keeps_the_children_of_both(load):
    topic = load("concepts:\n  web: [page]\n  web: [link]\n")
    assert [concept.name for concept in topic.concepts] == ["web", "page", "web", "link"]
    assert topic.levels() == [0, 1, 0, 1]


def test_synonym_groups(load):
    topic = load("concepts: [color, web]\nsynonyms:\n  color: [colour, hue]\n  car: automobile\n")
    assert topic.synonym_groups() == [["color", "colour", "hue"], ["car", "automobile"]]
    assert len(topic.concepts) == 2


@pytest.mark.parametrize(
    ("content", "line", "says"),
    [
        ("", 1, "not a topic"),
        ("name: t\n", 1, "no concepts"),
        ("name: t\nconcepts: []\n", 2, "empty"),
        ("name: t\nconcept: [a]\n", 2, "did you mean 'concepts'"),
        ("concepts:\nweb: [a]\n", 2, "indent it"),
        ("concepts: [a]\nconcepts: [b]\n", 2, "twice"),
        ("concepts:\n  web: [a, b\n  art: [c]\n", 2, "] after"),
        ("concepts:\n  web: 'a\n  art: c\n", 2, "quotes"),
        ("concepts:\n  web: [a]\n  art\n  food: [b]\n", 3, "colon is missing"),
        ("concepts:\n    web: [a]\n  art: [c]\n", 3, "indentation"),
        ("concepts:\n  - web\n  - '?!'\n", 3, "no word"),
        ("concepts: [a]\nlanguage: Klingon\n", 2, "language code"),
        ("concepts: [a]\nlanguage: [en, id]\n", 2, "not a list"),
        ("concepts: [a]\nweights:\n  a: heavy\n", 3, "number"),
        ("concepts: [a]\nweights:\n  a: -1\n", 3, "number"),
        ("concepts: [a]\nweights:\n  a: nan\n", 3, "number"),
        ("concepts: [crawler]\nweights:\n  crawlr: 1\n", 3, "did you mean 'crawler'"),
        ("concepts: [a]\nsynonyms: [a, b]\n", 2, "no synonyms"),
        ("concepts: [a]\n---\nconcepts: [b]\n", 3, "one topic"),
        ("concepts: [a]\nname: \x1b[31m\n", 2, "plain text"),
    ],
)
def test_a_broken_file_names_its_line(load, content, line, says):
    with pytest.raises(UserError) as refusal:
        load(content)
    message = str(refusal.value)
    assert f"mine.yaml, line {line}: " in message
    assert says in message
    assert message.isprintable()


def test_files_that_are_no_topic(load, tmp_path):
    for path, says in [(tmp_path / "absent.yaml", "no topic file"), (tmp_path, "is a folder")]:
        with pytest.raises(UserError, match=says):
            load_topic(path)
    for content, says in [
        (b"PK\x03\x04", "plain text"),
        (b"#" * 6_000_000, "5 MB"),
        (gzip.compress(b"#" * 65 * 2**20, 1), "over 64 MB"),
        (gzip.compress(b"bee, honey")[:-9], "Cannot read"),
        (b"\xfd7zXZ", "unpack it"),
        ("concepts: &a [b: *a]", "themselves"),
    ]:
        with pytest.raises(UserError, match=says):
            load(content)


def test_a_gzipped_file_is_the_same_topic(tmp_path):
    (tmp_path / "bees.txt").write_bytes(b"bee\n  honey\n")
    (tmp_path / "bees.txt.gz").write_bytes(gzip.compress(b"bee\n  honey\n"))
    assert load_topic(tmp_path / "bees.txt.gz") == load_topic(tmp_path / "bees.txt")


def test_aliases_cannot_multiply_without_end(load):
    lines = ["concepts:", "  t0: &t0 [a, b]", *(f"  t{n}: &t{n} [a: *t{n - 1}, b: *t{n - 1}]" for n in range(1, 40))]
    with pytest.raises(UserError, match="over 100,000 concepts"):
        load("\n".join(lines))


def test_json_keeps_everything():
    concepts = (
        Concept((Label("color", "en"), Label("warna", "id")), weight=0.25),
        Concept((Label("cat rambut"),), parent=0, excludes=True, learned=True),
    )
    topic = Topic("désain", None, concepts, (("car", "mobil"),))
    assert Topic.from_json(topic.to_json()) == topic
    assert hash(Topic.from_json(topic.to_json())) == hash(topic)


def test_json_that_cannot_be_used():
    newer = json.dumps({**json.loads(EXPECTED.to_json()), "version": 99})
    for text, says in [(newer, "newer"), ("{", "damaged"), ("[]", "damaged"), ('{"version": 1}', "damaged")]:
        with pytest.raises(UserError, match=says):
            Topic.from_json(text)
