"""A hit leads to its best section, and words in a heading count for more."""

import re

import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.io.outline import Block, blocks, written
from indexer.model.mapped import Model
from indexer.model.options import IndexOptions
from tests.support.meaning import TEXTS, articles, filler, index_with_meaning
from tests.support.views import write_views


def page(*lines, **columns):
    """A line such as `#name Words` is a heading with that anchor."""
    text, found = "", []
    for line in lines:
        if heading := re.fullmatch(r"#(\S*) (.*)", line):
            line = heading[2]
            found.append(Block("heading", len(text), len(text) + len(line), 2, heading[1]))
        text += line + "\n"
    return {"text": text[:-1], "outline": written(found), "language": "en"} | columns


GUIDE = page(
    f"Cafe\u0301 cafe\u0301 owners keep this garden. {filler(1, 40)}",  # It is shorter in the model.
    "#soil Soil",
    f"Dig in compost. Pruning comes later. {filler(2, 40)} Water water water water water.",
    "#cut Pruning",
    "Use sharp shears.",
    "#wet Dry weeks",
    f"{filler(3, 40)} Water at dawn. {filler(4, 40)}",
    title="The garden",
)


@pytest.mark.parametrize(
    ("query", "anchor", "shown"),
    [
        ("pruning", "cut", "… Pruning Use sharp shears. …"),
        ("compost", "soil", "… Soil Dig in compost."),
        ("water dawn", "wet", "Water at dawn."),
        ('"sharp shears"', "cut", "sharp shears"),
        ("garden", None, "Café café owners"),
        ("site:news.test", None, "Café café owners"),
    ],
)
def test_the_snippet_is_from_the_best_section(indexed, query, anchor, shown):
    (hit,) = indexed([{"text": "Other.", "url": "https://b.test/"}, GUIDE]).search(query).hits
    assert hit.target == hit.url + (f"#{anchor}" if anchor else "") and bool(hit.section) == bool(anchor)
    assert shown in hit.snippet
    assert all(hit.snippet[start:end].lower() in query for start, end in hit.highlights)


def test_a_heading_counts_for_more_and_other_articles_score_as_before(indexed):
    plain = page(filler(1, 20), "Pruning", "Use shears.")
    headed = page(filler(1, 20), "# Pruning", "Use shears.")

    def scored(*some):
        return indexed(some).search("pruning", feedback=False, explain=True).hits

    before, _ = scored(plain, plain)
    first, second = scored(plain, headed)
    assert first.url.endswith("/1") and first.section is None
    assert first.parts["headings"] == pytest.approx(first.score - second.score) and second == before


def test_sections_outlast_a_merge(indexed):
    indexed([GUIDE | {"change": 1}])
    searcher = indexed([GUIDE | {"change": 1}, "Lain."])
    assert searcher.search("shears").hits[0].section == {"title": "Pruning", "url": "https://news.test/0#cut"}
    stored = searcher.article("https://news.test/0")
    assert [stored.text[one.start : one.end] for one in blocks(stored.outline)] == ["Soil", "Pruning", "Dry weeks"]


def test_a_hit_by_meaning_has_its_passages_section(data, tiny_encoder):
    before, middle, after = TEXTS["long"].split("\n\n")
    long = page(before, "#care Doctor?", middle, "#end Last", after, url="https://long.test/")
    index_with_meaning(data, tiny_encoder, [long, *articles({})])
    hit = Searcher.open(data).search("dokter obat vaksin").hits[0]
    assert hit.by_meaning and hit.target == "https://long.test/#care" and hit.snippet.startswith("… Doctor? ")


def test_only_headings_that_change_the_passages_change_the_digest(data):
    def digest(one):
        build_model(write_views(data, [one]), IndexOptions())
        return Model.open(data / "model").column("digest").item()

    for heading, is_same in (("Pruning", True), ("Why prune?", False)):
        one = page(filler(1, 100), f"#x {heading}", filler(2, 100))
        assert (digest(one) == digest(one | {"outline": None})) == is_same
