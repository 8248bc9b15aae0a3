import random
from itertools import pairwise

import pytest

from indexer.meaning.passages import HEADING_WORDS, MOST_PASSAGES, PASSAGE_WORDS, Passage, split


def prose(words, word="rain"):
    return " ".join(f"{word}." if number % 10 == 9 else word for number in range(words - 1)) + " ends."


def test_a_short_article_is_one_passage_under_its_title():
    assert split("Floods", " It rained.\nIt stopped. ") == [Passage(1, 23, "", "Floods\nIt rained.\nIt stopped.")]
    assert split("Floods", "Floods\nIt rained.")[0].encoded == "Floods\nIt rained."
    assert split("Floods", " \n") == [Passage(0, 0, "", "Floods")]
    assert split("", "") == []


def test_a_heading_begins_a_passage_and_is_repeated_in_the_rest_of_its_section():
    paragraph = prose(PASSAGE_WORDS * 2 // 3)
    text = "\n".join([paragraph, "Causes", paragraph, paragraph, "Relief work", paragraph])
    passages = split("Floods", text)
    assert [one.heading for one in passages] == ["", "Causes", "Causes", "Relief work"]
    assert [one.encoded for one in passages[1:3]] == [f"Floods\nCauses\n{paragraph}"] * 2
    assert text[passages[2].start : passages[2].end] == paragraph


def test_no_passage_ends_on_a_heading():
    text = "\n".join([prose(20), "Causes", prose(PASSAGE_WORDS - 10)])
    assert [one.encoded.split()[0] for one in split("", text)] == ["rain", "Causes"]


def test_given_headings_replace_the_guess():
    paragraph = prose(PASSAGE_WORDS * 2 // 3)
    text = "\n".join(["Not one", paragraph, "Why?", paragraph])
    start = text.index("Why?")
    assert [one.heading for one in split("", text, [(start, start + 4)])] == ["", "Why?"]


def test_a_long_paragraph_is_cut_evenly_between_sentences():
    text = prose(PASSAGE_WORDS + 20)
    first, second = (one.encoded for one in split("", text))
    assert first.endswith(".")
    assert abs(len(first.split()) - len(second.split())) <= 20


def test_a_very_long_article_is_sampled_from_end_to_end():
    text = prose(PASSAGE_WORDS * MOST_PASSAGES * 4)
    passages = split("", text)
    assert (len(passages), passages[0].start) == (MOST_PASSAGES, 0)
    assert passages[-1].end > 0.9 * len(text)


def jumble(seed):
    parts = ["word ", "word ", "word ", "a. ", "\n", "\r\n", "\t", "x" * 300, "水。", "\u2028", prose(90)]
    return "".join(random.Random(seed).choices(parts, k=400))


@pytest.mark.parametrize("text", ["x" * 9000, "水" * 9000, "a " * 9000, "a\n" * 9000, *map(jumble, range(5))], ids=len)
def test_any_text_is_covered_once_by_passages_of_bounded_size(text):
    passages = split("", text, most=None)
    bodies = [text[one.start : one.end] for one in passages]
    assert "".join("".join(bodies).split()) == "".join(text.split())
    assert all(one.end <= other.start for one, other in pairwise(passages))
    assert max(len(body.split()) for body in bodies) <= PASSAGE_WORDS + HEADING_WORDS
    assert max(map(len, bodies)) <= 10 * PASSAGE_WORDS
