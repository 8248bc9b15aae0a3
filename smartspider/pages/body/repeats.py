"""Tells text that a page only shows twice from text that it says of two things."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smartspider.pages.body.page import Page
from smartspider.pages.body.trimmings import Marks

_SHORTEST_REPEAT = 80
_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"dt": 7, "summary": 7}
_BOLD_LINE = 8
_QUOTING = frozenset(["blockquote", "aside", "figure", "figcaption"])
_WRAPPER = 2  # blocks: a heading and its link to itself


class _Label(NamedTuple):
    level: int
    text: str
    end: int  # of the box that it heads


def echoes(page: Page, among: Marks) -> Marks:
    """Pull quotes, and text that is there once more for small screens.

    A reference page gives one description under several headings, and each of those is no echo.
    """
    marks, texts = np.zeros(page.count, dtype=bool), page.layout.texts
    long = np.flatnonzero(among & (page.length >= _SHORTEST_REPEAT)).tolist()
    long = [block for block in long if page.layout.tags[page.box[block]] not in ("pre", "tr")]
    if len({texts[block] for block in long}) == len(long):
        return marks
    is_quote = page.most_above(np.array([tag in _QUOTING for tag in page.layout.tags], dtype=np.float32)) > 0
    places, firsts, seen = list(_places(page)), dict[str, int](), set[tuple[str, ...]]()
    for block in long:
        first, said = firsts.setdefault(texts[block], block), (texts[block], *places[block])
        is_alike = page.layout.tags[page.box[first]] == page.layout.tags[page.box[block]]
        is_entry = places[block] and said not in seen and is_alike and is_quote[first] == is_quote[block]
        marks[block] = first != block and not is_entry
        seen.add(said)
    return marks


def _places(page: Page) -> Iterator[tuple[str, ...]]:
    """For each block, the headings that it stands under."""
    layout = page.layout
    levels = {layout.starts[box]: _LEVELS[tag] for box, tag in enumerate(layout.tags) if tag in _LEVELS}
    is_bold = (page.emphasised >= 0.9 * page.length) & (page.length < _SHORTEST_REPEAT)
    above: list[_Label] = []
    for block, text in enumerate(layout.texts):
        level = levels.get(block) or (_BOLD_LINE if is_bold[block] else None)
        above = [one for one in above if block < one.end and (level is None or one.level < level)]
        if level and block != page.headline:
            box = page.rings[0][block]
            above.append(_Label(level, text, page.ends[box if page.sizes[box] > _WRAPPER else page.rings[1][block]]))
        yield tuple(one.text for one in above)
