import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartspider.base.errors import UsageError, UserError
from smartspider.crawl.options import CrawlOptions
from smartspider.topics import Concept, Label, Topic, chosen_topic, load_topic
from smartspider.topics.terms import clean, has_word
from smartspider.topics.writing import to_yaml

TREE = ["web", " design", "  layout", "  color", " browser"]


def outline(topic):
    return [
        " " * level
        + "-" * concept.excludes
        + "|".join(label.text for label in concept.labels)
        + ("" if concept.weight is None else f"={concept.weight:g}")
        for concept, level in zip(topic.concepts, topic.levels(), strict=True)
    ]


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, encoding="utf-8", name="mine"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return outline(load_topic(tmp_path / name))

    return write_and_read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "web\n  design\n    layout\n    color\n  browser",
        "# mine\r\nweb\r\n\tdesign  # looks\r\n\t\tlayout\r\n\r\n\t\tcolor\r\n\tbrowser\r\n",
        "- web\n  - design\n    * layout\n    • color\n  - browser",
        "web:\n-design\n  -layout\n  -color\n-browser",
        "1. web\n1.1 design\n1.1.1 layout\n1.1.2 color\n1.2 browser",
        "web\n  design: layout, color\n  browser",
        "web,,\n,design,\n,,layout\n,,color\n,browser,",
        "term,parent,weight\nweb,,\ndesign,web,\nlayout,design,\ncolor,Design,\nbrowser,web,",
        "My topic;\nInduk;Istilah\ndesign;layout\ndesign;color\nweb;design\nweb;browser\n;",
        "sep=;\nid;name;parent\n1;web;0\n2;design;1\n3;layout;2\n4;color;2\n5;browser;1",
        "Level 1,Level 2,Level 3\nweb,design,layout\nweb,design,color\nweb,browser,",
        "Tingkat 1;Tingkat 2;Tingkat 3;Catatan\nweb;;\n;design;layout;x\n;;color\n;browser;-",
        "Category,Sub-category,Keyword\nweb,design,layout\nweb,design,color\nweb,,browser",
        "web\t\ndesign\tweb\nlayout\tdesign\ncolor\tdesign\nbrowser\tweb",
        '{"concepts": {"web": {"design": ["layout", "color"], "browser": null}}}',
        "concepts:\n- name: web\n  children:\n  - design: [layout, color]\n  - term: browser",
    ],
)
def test_one_tree_typed_in_many_ways(read, text, encoding):
    assert read(text, encoding) == TREE


@pytest.mark.parametrize(
    "text",
    [
        "jaguar\nprey\n-car",
        "jaguar, prey, !car",
        "- jaguar\n- prey\n- NOT car",
        "jaguar\nprey\n\nExclude:\ncar",
        "jaguar\nprey\nexclude: car",
        "term,weight\njaguar,\nprey,\ncar,-1",
        "term,exclude\njaguar,\nprey,no\ncar,yes",
        "keyword\njaguar\nprey\n'-car",
        "concepts: [jaguar, prey, -car]",
        "concepts:\n - jaguar\n - prey\n - !car",
        "concepts: [jaguar, prey]\nexclude: [car]",
        "concepts: [jaguar, prey, {term: car, exclude: yes}]",
    ],
)
def test_every_form_can_exclude(read, text):
    assert read(text) == ["jaguar", "prey", "-car"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "no\n5G\n1.10\nC#\n.NET\n2.5 GHz\nnot for profit",
            ["no", "5G", "1.10", "C#", ".NET", "2.5 GHz", "not for profit"],
        ),
        ("color | colour = 0,5\nlayout: 2\ngrid (0.25)", ["color|colour=0.5", "layout=2", "grid=0.25"]),
        ("\"Washington, D.C.\", women's health, men's health", ["Washington, D.C.", "women's health", "men's health"]),
        ("name, logo, brand\nfont, grid", ["name", "logo", "brand", "font", "grid"]),
        ("term;weight;synonyms\ncolor;0,5;colour, hue", ["color|colour|hue=0.5"]),
        ("Subject,Parent,Weight\ncolor,,０．５\nlayout,,2\nTotal,,2.5", ["color=0.5", "layout=2"]),
        ("Keywords:\ncolor\nlayout, grid", ["color", "layout", "grid"]),
        ("color,0.5\nlayout,2", ["color=0.5", "layout=2"]),
        ("term,parent\nleaf,a\na,b\nb,a\nself,self", ["self", "a", " leaf", " b"]),
        ("cat\n!car\n  engine", ["cat", "-car", " -engine"]),
        ("concepts:\n  term: [loan]\n  name: brand", ["term", " loan", "name", " brand"]),
    ],
)
def test_terms_weights_and_synonyms(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("web\n?!", "line 2: .*no word"),
        ("web\n" + "word " * 30, "line 2: .*too long"),
        ("web\n\x1b[31m", "line 2: .*not plain text"),
        ("!car\n!engine", "every term excludes"),
        ("term,weight\nweb,1\ncss,heavy", "line 3: .*number"),
        ("term,weight\nweb,0,5", "line 2: .*more cells"),
        ("term,parent\n,web", "line 2: .*no term"),
        ("parent,weight\nweb,1", "no column of terms"),
        ("term,parent\n", "no terms"),
        ("concepts: [{term: css, wieght: 2}]", "did you mean 'weight'"),
    ],
)
def test_mistakes(read, text, says):
    with pytest.raises(UserError, match=says):
        read(text)


def test_a_column_for_each_level_or_language(read):
    assert read("L1,L2,weight,synonyms\nbee,honey,2,madu") == ["bee", " honey|madu=2"]
    assert read("English,Indonesian\nbee,lebah\n,madu") == ["bee|lebah", "madu"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bee OR honey OR hive", ["bee", "honey", "hive"]),
        ("lebah atau madu atau sarang", ["lebah", "madu", "sarang"]),
        ("CSS OR HTML", ["CSS", "HTML"]),
        ("bee, honey -casino", ["bee", "honey", "-casino"]),
        ('+bee +honey -"spelling bee"', ["bee", "honey", "-spelling bee"]),
        ("(bee OR honey) AND hive AND NOT (casino OR poker)", ["bee", "honey", "hive", "-casino", "-poker"]),
        ('"sepak bola" "liga inggris"', ["sepak bola", "liga inggris"]),
        ('"this OR that", trick or treat, SEARCH AND RESCUE', ["this OR that", "trick or treat", "SEARCH AND RESCUE"]),
        ("e-mail, Paris - Roubaix, minus -5", ["e-mail", "Paris - Roubaix", "minus -5"]),
    ],
)
def test_keywords_typed_as_a_search(typed, meant):
    assert outline(chosen_topic(None, typed)) == meant


def test_keywords():
    assert outline(chosen_topic(None, "web design; CSS = 2, -casino,")) == ["web design", "CSS=2", "-casino"]
    assert outline(chosen_topic("sport", "-betting")) == [*outline(load_topic("sport")), "-betting"]
    for nothing in ("", " , ", "-casino", "?!"):
        with pytest.raises(UsageError, match="--keywords"):
            chosen_topic(None, nothing)


@pytest.mark.parametrize(
    ("switch", "learning"), [({}, None), ({"learning": "0"}, False), ({"no_learning": "1"}, False)]
)
def test_spider_arguments(switch, learning):
    options = CrawlOptions.from_spider_arguments({"seed": "a.example", "keywords": "-a, b", **switch})
    assert (options.rules.keywords, options.rules.learning, options.order) == ("-a, b", learning, "bfs")


AWKWARD = ["no", "null", "term", "name", "exclude", "NOT x", "-x", "!x", "a, b", "a: b", "“q” x", "a #b", "1.10", "id"]
TEXTS = st.sampled_from(AWKWARD) | st.text("ab -!,:'\"“”[]{}#&*\\é1", max_size=8).map(clean).filter(has_word)
LANGUAGES = st.sampled_from([None, "en", "id", "no"])


@st.composite
def topics(draw):
    concepts = [
        Concept(
            tuple(draw(st.lists(st.builds(Label, TEXTS, LANGUAGES), min_size=1, max_size=3))),
            draw(st.sampled_from([None, *range(position)])),
            draw(st.none() | st.floats(0, 1e6)),
            position > 0 and draw(st.booleans()),
            draw(st.booleans()),
        )
        for position in range(draw(st.integers(1, 6)))
    ]
    groups = draw(st.lists(st.tuples(TEXTS, TEXTS), max_size=2))
    return Topic(draw(TEXTS), draw(LANGUAGES), tuple(concepts), tuple(groups))


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(topics())
def test_a_written_topic_reads_back(tmp_path_factory, topic):
    path = tmp_path_factory.getbasetemp() / "written.yaml"
    path.write_text(to_yaml(topic), "utf-8")
    assert load_topic(path) == topic.in_tree_order()


def test_a_very_deep_topic_reads_back(tmp_path):
    topic = Topic("deep", None, tuple(Concept((Label(f"t{n}"),), n - 1 if n else None) for n in range(1100)))
    (tmp_path / "deep").write_text(to_yaml(topic))
    assert load_topic(tmp_path / "deep") == topic
