"""Cuts a page into blocks of text, and notes the boxes that hold them."""

import re
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.body import marks

_UNSEEN_TAGS = (
    "script style svg select option textarea template iframe object embed canvas audio video map rt rp title "
    "annotation annotation-xml noembed noframes datalist -comment"
)
_INLINE_TAGS = (
    "span font u s strike sub sup abbr acronym code kbd samp tt var dfn mark q ins del big bdi bdo ruby data nobr wbr "
    "time cite label small picture source input math mi mo mn mrow msub msup mfrac mtext semantics"
)
_UNSEEN, _INLINE = frozenset(_UNSEEN_TAGS.split()), frozenset(_INLINE_TAGS.split())
_HEADING_MARKS = ("¶", "#", "§", "🔗")
_MATH_PARTS, _MATH_SIGNS = frozenset(["mi", "mn", "mrow"]), {"msup": "^", "mfrac": "/"}
_EMPHASIS = frozenset(["b", "strong", "em", "i"])
_NOT_IN_A_DATA_ROW = "table, ul, ol, br, h1, h2, h3, pre, form"
_LONGEST_DATA_ROW = 600
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_CELL_BREAK = "\x1f"


@dataclass(slots=True)
class Layout:
    """Columns, as features are computed on arrays. Box 0 is the body; a box holds blocks `start` up to `end`."""

    texts: list[str] = field(default_factory=list)
    # For each block: its box, linked characters, links, emphasised characters, pictures before it, follows a <br>.
    facts: list[tuple[int, int, int, int, int, bool]] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    nodes: list[LexborNode] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # class, id, role and the like
    parents: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)

    def only(self, keep: NDArray[np.bool_]) -> "Layout":
        """The page as it would be with only these blocks."""
        before = np.concatenate([[0], np.cumsum(keep)])
        starts, ends = before[self.starts], before[self.ends]
        boxes, blocks = np.flatnonzero(ends > starts).tolist(), np.flatnonzero(keep).tolist()
        number = (np.cumsum(ends > starts) - 1).tolist()
        return Layout(
            texts=[self.texts[n] for n in blocks],
            facts=[(number[self.facts[n][0]], *self.facts[n][1:]) for n in blocks],
            tags=[self.tags[n] for n in boxes],
            nodes=self.nodes and [self.nodes[n] for n in boxes],
            names=[self.names[n] for n in boxes],
            parents=[number[self.parents[n]] for n in boxes],
            starts=starts[boxes].tolist(),
            ends=ends[boxes].tolist(),
        )


def read_layout(tree: LexborHTMLParser) -> Layout:
    reader = _Reader()
    if tree.body is not None:
        reader.open_box(tree.body, "body")
        reader.read_children(tree.body)
        reader.close_box(tree.body)
    return reader.layout


def read_line(node: LexborNode) -> str:
    """The text of one element, such as a heading."""
    reader = _Reader()
    reader.open_box(node, "body")
    reader.read_children(node)
    reader.close_box(node)
    return " ".join(reader.layout.texts)


class _Reader:
    def __init__(self) -> None:
        self.layout = Layout()
        self._box = 0
        self._parts: list[str] = []
        self._linked = self._links = self._emphasised = self._pictures = 0
        self._after_break = self._in_link = self._in_emphasis = self._in_row = self._in_pre = False

    def read_children(self, parent: LexborNode) -> None:
        """Only this method recurses, so a page at the nesting limit stays within Python's."""
        node = parent.first_child
        while node is not None:
            tag = node.tag or "-comment"
            if tag == "-text":
                text = node.text_content or ""
                if self._parts or not text.isspace():
                    self._parts.append(text)
                    if self._in_link:
                        self._linked += len(text.strip())
                    if self._in_emphasis:
                        self._emphasised += len(text.strip())
            elif tag == "a":
                href = node.attrs.get("href")
                if not (href and "#" in href and self._skips_mark(node, href)):
                    was, self._in_link = self._in_link, self._in_link or href is not None
                    self._links += href is not None
                    self.read_children(node)
                    self._in_link = was
            elif tag in _INLINE:
                if not ((self._parts or tag == "sup") and self._writes_mark(node, tag)):
                    self.read_children(node)
            elif tag in _EMPHASIS:
                was, self._in_emphasis = self._in_emphasis, True
                self.read_children(node)
                self._in_emphasis = was
            elif tag == "img":
                self._pictures += 1
            elif tag in _UNSEEN:
                pass
            elif self._in_row or self._in_pre:
                # A row of a table and a listing of code each stay in one block.
                if self._parts or tag in ("td", "th"):
                    self._parts.append("\n" if self._in_pre else _CELL_BREAK if tag in ("td", "th") else " ")
                self.read_children(node)
            elif tag == "br":
                if self._parts:
                    self._end_block()
                self._after_break = True
            elif node.first_child is None and not self._parts:
                self._after_break = False
            else:
                self.open_box(node, tag)
                self.read_children(node)
                self.close_box(node)
            node = node.next

    def _before(self) -> str:
        return "".join(self._parts[-4:])[-marks.CONTEXT :]

    def _skips_mark(self, link: LexborNode, href: str) -> bool:
        if href[0] == "#" and link.text(strip=True) in _HEADING_MARKS:
            return True
        if not self._parts or self._in_pre or not marks.is_note_link(link, self._before()):
            return False
        self._close_gap(link)
        return True

    def _close_gap(self, mark: LexborNode) -> None:
        after = mark.next.text()[:1] if mark.next else ""
        if after.isalnum():
            self._parts.append(" ")
        elif after in (".", ","):
            self._parts[-1] = self._parts[-1].rstrip()

    def _writes_mark(self, node: LexborNode, tag: str) -> bool:
        """Whether all of the element's text is dealt with."""
        if tag == "sup" or (tag == "span" and not self._parts[-1][-1:].isspace() and marks.is_raised(node)):
            if (mark := marks.raised(node, self._before())) is None:
                return False
            if mark:
                self._parts.append(mark)
                self._linked += self._in_link * len(mark)
            elif self._parts:
                self._close_gap(node)
            return True
        if tag == "sub" and self._parts[-1][-1:].isdigit() and node.text()[:1].isdigit():
            self._parts.append("_")
        elif tag in _MATH_PARTS and node.parent and node.parent.tag in _MATH_SIGNS:
            first = next(node.parent.iter())
            self._parts.append("" if first.mem_id == node.mem_id else _MATH_SIGNS[node.parent.tag])
        return False

    def open_box(self, node: LexborNode, tag: str) -> None:
        if self._parts:
            self._end_block()
        layout = self.layout
        layout.parents.append(self._box)
        self._box = len(layout.tags)
        layout.tags.append(tag)
        layout.nodes.append(node)
        layout.names.append("")
        layout.starts.append(len(layout.texts))
        layout.ends.append(0)
        self._after_break, self._in_pre = False, tag == "pre"
        self._in_row = tag == "tr" and not node.css_first(_NOT_IN_A_DATA_ROW) and len(node.text()) < _LONGEST_DATA_ROW

    def close_box(self, node: LexborNode) -> None:
        if self._parts:
            self._end_block()
        layout, box = self.layout, self._box
        self._box = layout.parents[box]
        self._in_pre = self._in_row = self._after_break = False
        if len(layout.texts) > layout.starts[box]:
            layout.ends[box] = len(layout.texts)
            layout.names[box] = _names(node) if box else ""
        else:
            del layout.tags[box], layout.nodes[box], layout.names[box]
            del layout.parents[box], layout.starts[box], layout.ends[box]

    def _end_block(self) -> None:
        text = "".join(self._parts)
        if self._in_pre:
            text = "\n".join(line.rstrip() for line in text.splitlines() if line.strip())
        elif self._in_row:
            cells = [" ".join(cell.split()) for cell in text.removeprefix(_CELL_BREAK).split(_CELL_BREAK)]
            filled = list(filter(None, cells))
            # Empty cells keep figures in their columns, but around a lone cell they are only spacing.
            text = " | ".join(cells).rstrip(" |").lstrip() if len(filled) > 1 else "".join(filled)
        else:
            text = " ".join(text.split())
        if text:
            self.layout.texts.append(text)
            facts = self._box, self._linked, self._links, self._emphasised, self._pictures, self._after_break
            self.layout.facts.append(facts)
            self._pictures = 0
        self._parts.clear()
        self._linked = self._links = self._emphasised = 0


def _names(node: LexborNode) -> str:
    attributes = node.attributes
    if not attributes:
        return ""
    get = attributes.get
    names = f"{get('class') or ''} {get('id') or ''} {get('role') or ''} {get('itemprop') or ''}"[:300]
    style = get("style")
    if "hidden" in attributes or get("aria-hidden") == "true" or (style and _HIDING.search(style)):
        names += " hidden"
    return names
