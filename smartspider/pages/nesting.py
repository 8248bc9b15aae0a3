"""Parsing with a bound on nesting: an HTML parser's time grows with the square of the depth."""

import re

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from smartspider.base.phrases import phrase

MAX_NESTING = 512  # where browsers stop nesting too


class Unreadable(Exception):
    """A page that will not be read. The message is the reason, in plain words."""


_TOO_DEEP = phrase("page.too_deep", n=MAX_NESTING)
# However so few tags nest, they parse quickly, and measuring the tree is cheaper than following the tags.
_FEW_TAGS = 12_000
_MAX_REOPENED = 1_000_000
_BELOW_THE_LIMIT = " > ".join("*" * (MAX_NESTING + 3)) + ":first-child"  # html and body are not counted

_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(script|style|textarea)\b(?:[^<]++|<(?!/\1))*+|(/?)([a-z][^\s/<>]*+)([^<>]*+))", re.S
)
_NEVER_NEST = frozenset(
    {"area", "base", "body", "br", "col", "embed", "frame", "head", "hr", "html", "img", "input", "link", "meta"}
    | {"param", "source", "track", "wbr", "form", "colgroup", "optgroup", "rp", "rt"}
)
# Only the end tag of one of these closes another that was left open inside it.
_BLOCKS = frozenset(
    {"article", "aside", "blockquote", "button", "center", "dd", "details", "div", "dl", "dt", "fieldset", "figure"}
    | {"footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "li", "main", "nav", "ol", "pre", "section", "select"}
    | {"table", "tbody", "td", "template", "tfoot", "th", "thead", "tr", "ul"}
)
# A start tag ends an open element of the first kinds, unless one of the second kinds lies between them.
_IMPLIED_ENDS = {
    "a": ({"a"}, {"td", "th"}),
    "p": ({"p"}, {"td", "th", "button", "object"}),
    "li": ({"li"}, {"ul", "ol", "menu", "td", "th"}),
    "option": ({"option"}, {"select"}),
    **dict.fromkeys(("dd", "dt"), ({"dd", "dt"}, {"dl"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    **{name: ({name}, {"table"}) for name in ("tr", "tbody")},
}
# Left open, these are reopened in every later paragraph, so each different one adds a level.
_FORMATTING = frozenset({"b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"})
# A formatting element with attributes that is not closed straight after its text.
_STYLED = re.compile(rf"<({'|'.join(sorted(_FORMATTING))})[\s/](?![^<>]*+>[^<]*+</\1>)".encode(), re.I)
_MAY_BE_STYLED = np.zeros((256, 256), dtype=bool)  # by the two bytes after "<", with the lower-case bit set
for _name in _FORMATTING:
    _MAY_BE_STYLED[ord(_name[0]), [ord(second) | 0x20 for second in _name[1:2] or " \t\n\r\f/"]] = True


def parse_within_limit(html: bytes) -> LexborHTMLParser:
    """The tree of UTF-8 markup, or Unreadable if elements nest deeper than MAX_NESTING."""
    codes = np.frombuffer(html, dtype=np.uint8)
    tags = np.flatnonzero(codes[:-2] == ord("<"))
    if len(tags) > _FEW_TAGS:
        _check_tags(html.decode())
    else:
        maybe = tags[_MAY_BE_STYLED[codes[tags + 1] | 0x20, codes[tags + 2] | 0x20]].tolist()
        if 2 * len(tags) * sum(_STYLED.match(html, start) is not None for start in maybe) > _MAX_REOPENED:
            _check_tags(html.decode())
    tree = LexborHTMLParser(html)
    if tree.css_first(_BELOW_THE_LIMIT):
        raise Unreadable(_TOO_DEEP)
    return tree


def _check_tags(html: str) -> None:
    """Estimate the depth from the tags alone, before the parser spends minutes on them."""
    reopened = 0
    stack: list[str] = []
    formatting: dict[str, None] = {}
    for tag in _TAG.finditer(html.lower()):
        _, closing, name, attributes = tag.groups()
        if not name or name in _NEVER_NEST:
            continue
        if closing:
            if stack and stack[-1] == name:
                stack.pop()
            elif name in stack and (name in _BLOCKS or name in _FORMATTING or stack[-1] not in _BLOCKS):
                while stack.pop() != name:
                    pass
            if formatting and name in _FORMATTING:
                formatting.popitem()
            continue
        if attributes.endswith("/") and ("svg" in stack or "math" in stack or name == "svg"):
            continue
        if name in _IMPLIED_ENDS:
            _end_implied(stack, name)
            if name == "td":
                formatting.clear()
        elif name in _FORMATTING:
            formatting[name + attributes] = None
        stack.append(name)
        if len(stack) > MAX_NESTING or len(formatting) > MAX_NESTING:
            raise Unreadable(_TOO_DEEP)
        reopened += len(formatting)
        if reopened > _MAX_REOPENED:
            raise Unreadable(phrase("page.left_open"))


def _end_implied(stack: list[str], name: str) -> None:
    ended, barriers = _IMPLIED_ENDS[name]
    if ended.isdisjoint(stack):
        return
    for depth in range(len(stack) - 1, -1, -1):
        if stack[depth] in ended:
            del stack[depth:]
            return
        if stack[depth] in barriers:
            return
