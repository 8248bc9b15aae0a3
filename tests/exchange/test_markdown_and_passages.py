"""Exports for people who feed other tools."""

import csv
import json

import pytest
import yaml
from lxml import html
from markdown_it import MarkdownIt

from indexer.io.outline import Block, written
from smartspider import Collection, UserError
from smartspider.exchange.markdown import file_name
from tests.support.site import paragraphs

URL = "https://a.test/guide"
HOSTILE = "# <script>x</script> [a](javascript:b) *c* &amp; {{ d }}"
LINES = [
    ("", HOSTILE),
    ("heading", "Part `one`", 2, "one"),
    ("heading", "Steps", 3, "the steps"),
    ("numbered", "1. first", 1),
    ("item", "- inner", 3),
    ("numbered", "second", 1),
    ("code", "```\n<b>\n  x"),
    ("", "---"),
    ("heading", "Long", 2, "long"),
    *(("", text) for text in paragraphs(1, 300)),
]


@pytest.fixture(scope="module")
def guide(tmp_path_factory):
    found, start = [], 0
    for kind, text, *more in LINES:
        found += [Block(kind, start, start + len(text), *more)] if kind else []
        start += len(text) + 1
    record = {"url": URL, "title": HOSTILE, "text": "\n".join(line[1] for line in LINES), "outline": written(found)}
    collection = Collection(tmp_path_factory.mktemp("guide"))
    collection.add([record | {"author": "a\n---\nb: c"}, {"url": "https://a.test/2", "text": "Short.", "outline": "x"}])
    return collection


def test_markdown_has_the_outline_and_no_other_markup(guide, tmp_path):
    (tmp_path / "mine.md").write_text("mine")
    for _ in range(2):
        guide.export(tmp_path, format="markdown")
    assert {path.name for path in tmp_path.iterdir()} == {"mine.md", file_name(URL), file_name("https://a.test/2")}
    front, body = (tmp_path / file_name(URL)).read_text().removeprefix("---\n").split("\n---\n", 1)
    assert yaml.safe_load(front).items() >= {"url": URL, "title": HOSTILE, "author": "a --- b: c"}.items()
    page = html.fromstring(MarkdownIt().render(body))
    assert [(node.tag, node.text_content().strip()) for node in page[:4]] == [
        ("h1", HOSTILE),
        ("p", HOSTILE),
        ("h2", "Part `one`"),
        ("h3", "Steps"),
    ]
    assert page.xpath("ol/li/p/text()") == ["1. first", "second"] and page.xpath("ol/li/ul/li/text()") == ["- inner"]
    assert page.xpath("pre/code/text()") == ["```\n<b>\n  x\n"] and not page.xpath("//a | //script | //hr | //em")


def test_names_are_safe_and_unique():
    endings = ("A", "a", "a/", "a#b", "%2e%2e/%2e%2e/con", "日本", "x" * 999, "x" * 998)
    names = {file_name(f"https://a.test/{ending}") for ending in endings}
    assert len(names) == len(endings)
    assert all(len(name) < 120 and name.removesuffix(".md").replace("-", "").isalnum() for name in names)


def test_passages_cover_the_text_and_lead_to_their_sections(guide, tmp_path):
    *passages, short = guide.passages()
    assert " ".join(one["text"] for one in passages).split() == next(guide.articles())["text"].split()
    assert [(one["passage"], one["heading"], one["link"]) for one in (*passages[:4], short)] == [
        (1, None, URL),
        (2, "Steps", URL + "#the%20steps"),
        (3, "Long", URL + "#long"),
        (4, "Long", URL + "#long"),
        (1, None, "https://a.test/2"),
    ]
    assert len(passages) > 32
    for ending in ("jsonl", "csv", "parquet", "xlsx"):
        guide.export(tmp_path / f"out.{ending}", passages=True)
    assert list(map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())) == [*passages, short]
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row["link"] for row in csv.DictReader(file)] == [one["link"] for one in (*passages, short)]


def test_mistakes(guide, tmp_path):
    (tmp_path / "file").write_text("mine")
    for output, options, remedy in [
        (None, {"format": "markdown"}, "--output FOLDER"),
        (tmp_path / "file", {"format": "markdown"}, "--output FOLDER"),
        (tmp_path / "file" / "below", {"format": "markdown"}, "cannot write"),
        (tmp_path, {"format": "markdown", "passages": True}, "choose jsonl"),
    ]:
        with pytest.raises(UserError, match=remedy):
            guide.export(output, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
