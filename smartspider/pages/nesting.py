"""A bound on nesting, checked before parsing: an HTML parser's time grows with the square of the depth."""

import re

MAX_NESTING = 512  # where browsers stop nesting too


class Unreadable(Exception):
    """A page that will not be read. The message is the reason, in plain words."""


_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(?:script|style|textarea)\b.*?(?:</(?:script|style|textarea)|\Z)|(/?)([a-z][^\s/<>]*+)([^<>]*+))",
    re.S,
)
_NEVER_NEST = frozenset(
    {"area", "base", "body", "br", "col", "embed", "frame", "head", "hr", "html", "img", "input", "link", "meta"}
    | {"param", "source", "track", "wbr", "form", "colgroup", "optgroup", "rp", "rt"}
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


def check_nesting(html: str) -> None:
    """Raise Unreadable if the elements nest deeper than MAX_NESTING, as far as the tags alone can tell."""
    if html.count("<") <= MAX_NESTING:
        return
    stack: list[str] = []
    formatting: dict[str, None] = {}
    for tag in _TAG.finditer(html.lower()):
        closing, name, attributes = tag.groups()
        if not name or name in _NEVER_NEST:
            continue
        if closing:
            if stack and stack[-1] == name:
                stack.pop()
            elif name in stack:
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
            raise Unreadable(f"its markup is nested more than {MAX_NESTING} levels deep")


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
