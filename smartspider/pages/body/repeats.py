"""Tells text that a page only shows twice from text that it says of two things."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smartspider.pages.body.page import Floats, Page
from smartspider.pages.body.trimmings import Marks

_SHORTEST_REPEAT = 80
_TERM, _BOLD_LINE = 7, 8
_LEVELS = {f"h{level}": level for level in range(1, 7)} | {"dt": _TERM, "summary": _TERM}
_QUOTING = frozenset(["blockquote", "aside", "figure", "figcaption"])
_LEAST_CHANCE = 0.15
_WRAPPER = 2  # blocks: a heading and its link to itself


class _Label(NamedTuple):
    level: int
    text: str
    box: int  # that it heads


def refrains(page: Page, chosen: Marks, chances: Floats) -> Marks:
    """The gaps in an article that hold only defined terms, and what it also says under another heading.

    The classifier marks a text down each time it recurs.
    """
    layout, marks = page.layout, np.zeros(page.count, dtype=bool)
    blocks = np.flatnonzero(chosen).tolist()
    firsts = {(layout.texts[block], page.kin[block]): block for block in reversed(blocks)}
    places = cache(lambda: list(_places(page)))

    def belongs(block: int) -> bool:
        if layout.tags[page.box[block]] == "dt":
            return True
        first = firsts.get((layout.texts[block], page.kin[block]))
        return first is not None and chances[block] > _LEAST_CHANCE and places()[block] != places()[first]

    for before, after in pairwise(blocks):
        if gap := range(before + 1, after):
            marks[gap] = all(page.link_share[block] < 0.5 and belongs(block) for block in gap)
    return marks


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
    """For each block, the headings, defined terms and first cells that it stands under."""
    layout = page.layout
    levels = {layout.starts[box]: _LEVELS[tag] for box, tag in enumerate(layout.tags) if tag in _LEVELS}
    rows = {layout.starts[box]: box for box, tag in enumerate(layout.tags) if tag == "tr"}
    is_bold = (page.emphasised >= 0.9 * page.length) & (page.length < _SHORTEST_REPEAT)
    above: list[_Label] = []
    for block, text in enumerate(layout.texts):
        level = levels.get(block) or (_TERM if block in rows else _BOLD_LINE if is_bold[block] else None)
        above = [one for one in above if block < layout.ends[one.box]]
        if level:
            box = page.rings[0][block]
            box = rows.get(block) or (box if page.sizes[box] > _WRAPPER else page.rings[1][block])
            # A list of terms may lie inside another's definition.
            above = [one for one in above if one.level < level or (one.level == _TERM == level and one.box != box)]
            above += [_Label(level, text, box)] if block != page.headline else []
        yield tuple(one.text for one in above)
