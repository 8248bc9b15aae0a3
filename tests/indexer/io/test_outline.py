"""An outline never points at the wrong lines."""

import pytest

from indexer.io.outline import Block, blocks, carried, checked, sections, written

TEXT = "Lead.\nNotes\nOne.\nUse\na\nb\nNotes\nTwo."
OUTLINE = written(
    [
        Block("heading", 6, 11, 2, "n1"),
        Block("heading", 17, 20, 2, "u"),
        Block("code", 21, 24),
        Block("heading", 25, 30, 2, "n2"),
    ]
)


@pytest.mark.parametrize(
    ("edited", "left"),
    [
        (f"Added.\n{TEXT}", ["Notes", "Use", "a\nb", "Notes"]),
        (TEXT.replace("Notes\n", "", 1), ["Use", "a\nb"]),  # which of the two is left cannot be told
        (TEXT.replace("b", "bc"), ["Notes", "Use", "Notes"]),
        (TEXT.upper(), []),
    ],
)
def test_an_edit_keeps_the_blocks_that_are_certain(edited, left):
    assert [edited[one.start : one.end] for one in blocks(carried(OUTLINE, TEXT, edited))] == left


@pytest.mark.parametrize(
    "outline",
    [
        "[[",
        "[" * 100_000,
        [["heading", 7, 11, 2]],
        [["heading", 6, 10, 2]],
        [["heading", 6, 11, 9]],
        [["heading", 6.0, 11, 2]],
        [["heading", 6, 11, 2, "a\nb"]],
        [["code", -4, 35]],
        [["code", 31, 99]],
        [["code", 21, 24], ["code", 6, 11]],
        [["script", 6, 11]],
        [["page", 6, 6, 0, "javascript:alert(1)"]],
        [[]],
    ],
    ids=lambda outline: str(outline)[:40],
)
def test_an_outline_that_does_not_fit_is_refused(outline):
    with pytest.raises(ValueError):
        checked(outline, TEXT)


def test_a_section_is_never_on_another_site():
    outline = written([Block("page", 6, 6, 0, "https://b.test/2"), Block("heading", 6, 11, 2, "n1")])
    assert [one.url for one in sections("https://a.test/1", TEXT, outline)] == [None, "https://a.test/1#n1"]
