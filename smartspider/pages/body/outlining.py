"""Which of an article's lines are headings, items and code, and the anchors that lead to the headings."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice

from selectolax.lexbor import LexborNode

from indexer.io.decoding import undoubled
from indexer.io.outline import CODE, ENTRY, ENTRY_LEVEL, HEADING, ITEM, LEFT_OUT, NUMBERED, Block, written
from smartspider.pages.body.page import Page
from smartspider.pages.cleaning import one_line

_LEVELS = {f"h{level}": level for level in range(1, 7)}
_OUTLINED = frozenset([*_LEVELS, "dt", "li", "pre"])
_CALL_OUT = re.compile(r"(?<!\S)(?:note|tip|warning|caution|important|admonition|callout)\s")
_LONGEST_HEADING, _LONGEST_ANCHOR = 1000, 300  # characters
_FURTHEST = 6  # elements between a heading and its anchor
_EDIT_LINKS = 1  # blocks that may stand between a heading and its text


def outline_of(page: Page, lines: Mapping[int, str]) -> str | None:
    """`lines` has the text of each block that is a line of the article, in order."""
    layout, spans, offset = page.layout, {}, 0
    for block, line in lines.items():
        spans[block] = offset, offset + len(line)
        offset += len(line) + 1
    found: dict[int, Block] = {}  # by first block; of boxes that begin together, the innermost has the last word
    anchors: set[str] = set()
    reached = 0  # the block after the latest heading, as nothing inside one counts
    for box, tag in enumerate(layout.tags):
        first, stop = layout.starts[box], layout.ends[box]
        if tag not in _OUTLINED or first < reached:
            continue
        if tag in ("li", "pre"):
            if first in spans:
                found[first] = Block(CODE, *spans[first]) if tag == "pre" else _item(page, box, spans[first])
            continue
        own = [spans[block] for block in range(first, stop) if block in spans]
        if own:
            start, end = own[0][0], own[-1][1]
        elif tag != "dt" and (opened := _opened_by(page, box, spans)):
            start = end = opened[0]
        else:
            continue
        if end - start > _LONGEST_HEADING or _CALL_OUT.search(layout.names[layout.parents[box]]):
            continue
        anchor = next(filter(_is_usable, _anchors(layout.nodes[box])), None) or ""
        anchor = "" if anchor in anchors else anchor  # a browser goes to the first of that name
        anchors.add(anchor)
        if not own and anchor:
            title = one_line(undoubled(layout.texts[first]))[:_LONGEST_HEADING]
            found[first] = Block(LEFT_OUT, start, end, _LEVELS[tag], anchor, title)
        elif own and (anchor or tag != "dt"):
            level = _LEVELS.get(tag) or ENTRY_LEVEL + _depth(page, box, "dd")
            found[first], reached = Block(ENTRY if tag == "dt" else HEADING, start, end, level, anchor), stop
    return written(found.values())


def _item(page: Page, box: int, span: tuple[int, int]) -> Block:
    kind = NUMBERED if page.layout.tags[page.layout.parents[box]] == "ol" else ITEM
    return Block(kind, *span, 1 + _depth(page, box, "li"))


def _depth(page: Page, box: int, tag: str) -> int:
    depth = 0
    while box := page.layout.parents[box]:
        depth += page.layout.tags[box] == tag
    return depth


def _opened_by(page: Page, box: int, spans: Mapping[int, tuple[int, int]]) -> tuple[int, int] | None:
    """The line under a heading that was not taken as text, as one that links to itself often is not."""
    first, stop = page.layout.starts[box], page.layout.ends[box]
    if page.headline is None or first <= page.headline:
        return None
    # A teaser's headline is a link too, but to another page.
    if any(not (link.attrs.get("href") or "").startswith("#") for link in page.layout.nodes[box].css("a[href]")):
        return None
    for block in range(stop, stop + 1 + _EDIT_LINKS):
        if block in spans:
            is_beside = block < page.ends[page.rings[0][first]]
            return spans[block] if is_beside or "heading" in page.layout.names[page.layout.parents[box]] else None
    return None


def _anchors(heading: LexborNode) -> Iterator[str | None]:
    """The best first: its own, one inside it, that of the section that it opens, and one just before it."""
    yield from _names_in(heading)
    if heading.tag == "dt":
        return
    before: list[LexborNode] = []
    node = heading
    for _ in range(_FURTHEST):
        empty, is_first = _empty_before(node)
        before += empty
        if not is_first or node.parent is None or node.parent.tag == "body":
            break
        node = node.parent
        yield node.attrs.get("id")
    for node in before:
        # Any other empty element with an id is more likely the place of an advert.
        if node.tag in ("a", "span", "p"):
            yield from _names_in(node)


def _names_in(element: LexborNode) -> Iterator[str | None]:
    yield element.attrs.get("id")
    for node in islice(element.css("a[id], a[name], span[id]"), _FURTHEST):  # the element too, if it is one
        yield node.attrs.get("id") or node.attrs.get("name")


def _empty_before(node: LexborNode) -> tuple[list[LexborNode], bool]:
    """The elements without text just before it, the nearest first, and whether its parent has nothing else there."""
    empty: list[LexborNode] = []
    other = node.prev
    while other is not None and len(empty) < _FURTHEST:
        if other.tag != "-comment" and other.text().strip():
            break
        if other.is_element_node:
            empty.append(other)
        other = other.prev
    return empty, other is None


def _is_usable(anchor: str | None) -> bool:
    return anchor is not None and 0 < len(anchor) <= _LONGEST_ANCHOR and anchor.isprintable()
