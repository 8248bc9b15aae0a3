"""A list of terms, flat or indented, with or without bullets and numbers."""

import re
from dataclasses import dataclass

from smartspider.topics import terms
from smartspider.topics.terms import Mistake
from smartspider.topics.topic import Concept, Topic
from smartspider.topics.typed_line import concepts_in

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//)(?:\s.*|$)|^\s*[-=_*]{3,}\s*$")
_INDENT = re.compile(r"[ ,;│├└─]*")  # a spreadsheet indents with empty cells, `tree` with lines
_BULLET = re.compile(r"(?:[-–—*+>]+ +|[•◦▪‣·●○■\uf0b7\uf0a7] *|\*(?=\w)(?!.*\*)|[a-z]\) +)(?:\[[ xX]\] +)?")
_NUMBER = re.compile(r"\(?(\d{1,5}(?:\.\d+)*)(?:[.)] +|[.)](?=[^\W\d]{2}))")
_OUTLINE_NUMBER = re.compile(r"(\d+(?:\.\d+)+) +")
_TITLES = ("keyword", "keywords", "terms", "kata kunci", "istilah")
_DASH = re.compile("[-–—]")


@dataclass(slots=True)
class _Open:
    """A line that later lines may stand under."""

    depth: float
    position: int | None
    excludes: bool
    takes_equals: bool  # a heading with a colon also takes unindented lines, up to a blank one


def read_list(text: str, name: str) -> Topic:
    lines = [_split_indent(line) for line in text.split("\n")]
    numbered = any(_NUMBER.match(typed) for _, typed in lines)
    dashed_indents = _dashed_indents(lines)
    concepts: list[Concept] = []
    stack: list[_Open] = []
    for number, (indent, typed) in enumerate(lines, 1):
        if not typed:
            for opened in stack:
                opened.takes_equals &= opened.position in (None, len(concepts) - 1) and opened is stack[-1]
            continue
        depth: float = indent
        if marker := _NUMBER.match(typed) or (numbered and _OUTLINE_NUMBER.match(typed)):
            depth, typed = indent + 0.25 + marker[1].count(".") / 100, typed[marker.end() :]
        elif marker := _BULLET.match(typed) or (indent in dashed_indents and _DASH.match(typed)):
            depth, typed = indent + 0.5, typed[marker.end() :]
        head, colon, rest = _headed(typed)
        while stack and stack[-1].depth >= depth:
            if stack[-1].depth == depth and stack[-1].takes_equals and not colon:
                break
            stack.pop()
        if stack and stack[-1].depth < depth:
            stack[-1].takes_equals = False
        parent, excludes = (stack[-1].position, stack[-1].excludes) if stack else (None, False)
        if colon and head.lower() in terms.EXCLUDE_HEADINGS:
            excludes = True
        elif not concepts and head.lower() in _TITLES:
            pass
        elif found := concepts_in(_unbracketed(head, number), number, parent, excludes):
            parent, excludes = len(concepts), found[0].excludes
            concepts += found
        concepts += concepts_in(_unbracketed(rest, number), number, parent, excludes)
        stack.append(_Open(depth, parent, excludes, colon and not rest and not marker))
        terms.check_size(len(concepts), number)
    if not concepts:
        raise Mistake(1, "this is not a topic, as it holds no terms: write one on each line")
    return Topic(name, None, tuple(concepts)).in_tree_order()


def _split_indent(line: str) -> tuple[int, str]:
    line = re.sub(r"(?<=\S)\t+(?=-?[\d.,]+\s*$)", " = ", _COMMENT.sub("", line).rstrip())
    line = re.sub(r"(?<=[^\s.)•*+-])\t+", ", ", line).expandtabs(4)
    typed = line[len(_INDENT.findall(line)[0]) :]
    return len(line) - len(typed), typed.replace("**", "")


def _dashed_indents(lines: list[tuple[int, str]]) -> set[int]:
    """Where every line starts with a dash, `-layout` is a bullet. Beside lines without one, it excludes."""
    dashed = [indent for indent, typed in lines if _DASH.match(typed)]
    plain = {indent for indent, typed in lines if typed and not _DASH.match(typed) and not typed.endswith(":")}
    return set(dashed) - plain if len(dashed) > 1 else set()


def _headed(typed: str) -> tuple[str, bool, str]:
    """The parts of `design: layout, color`. In `design: 0.5` the colon only gives a weight."""
    colon = re.search(r":(?: +(?!-?[\d.,]+%?(?:$|[,;]))(?=\S)| *$)", typed)
    if not colon or typed.count('"', 0, colon.start()) % 2:
        return typed, False, ""
    return typed[: colon.start()].strip(), True, typed[colon.end() :]


def _unbracketed(typed: str, line: int) -> str:
    if typed.startswith("[") and "]" not in typed and typed != "[":
        raise Mistake(line, "the list that starts here is broken: put commas between its terms and ] after")
    return typed.removeprefix("[").removesuffix("]") if typed.startswith("[") or typed == "]" else typed
