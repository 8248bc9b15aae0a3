"""An article's outline: its headings, lists and code, as whole lines of its text. It is stored as compact JSON."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

HEADING = "heading"  # `level` is 1 to 6
ENTRY = "entry"  # a defined term with an anchor, such as a function in a reference; `level` is 7 or more
ITEM, NUMBERED = "item", "numbered"  # the first line of a list's item; `level` is its depth, from 1
CODE = "code"
PAGE = "page"  # has no text: from here on a split article comes from the address in `anchor`
_KINDS = (HEADING, ENTRY, ITEM, NUMBERED, CODE, PAGE)
ENTRY_LEVEL = 7
_DEEPEST = 1000
_WEB_ADDRESS = re.compile(r"https?://[^\s\x00-\x1f\x7f-\x9f]+")
_IN_A_FRAGMENT = "!$&'()*+,;=:@/?"  # RFC 3986, 3.5


class Block(NamedTuple):
    kind: str
    start: int  # in characters of the text
    end: int
    level: int = 0
    anchor: str = ""  # the id as the page writes it, not encoded


class Section(NamedTuple):
    """It lasts until the next begins."""

    start: int
    title: str
    url: str | None  # None where neither it nor a section around it has an anchor


def blocks(outline: str | None) -> list[Block]:
    """In order, without overlap. Lines outside any block are paragraphs."""
    return [Block(*row) for row in json.loads(outline)] if outline else []


def written(some: Iterable[Block]) -> str | None:
    rows = [block[: 5 if block.anchor else 4 if block.level else 3] for block in some]
    return json.dumps(rows, separators=(",", ":")) if rows else None


def checked(outline: Any, text: str) -> str | None:
    """An outline from outside, as JSON or as its lists. Raises ValueError unless it fits the text."""
    try:
        found = [Block(*row) for row in (json.loads(outline) if isinstance(outline, str) else outline)]
    except (TypeError, RecursionError) as error:
        raise ValueError("not a list of blocks") from error
    reached = 0
    for block in found:
        kind, start, end, level, anchor = block
        if not (
            list(map(type, block)) == [str, int, int, int, str]
            and kind in _KINDS
            and reached <= start <= end <= len(text)
            and text[start - 1 : start] in ("", "\n")
            and 0 <= level <= _DEEPEST
            and (kind != HEADING or 0 < level < ENTRY_LEVEL)
            and (start == end and _WEB_ADDRESS.fullmatch(anchor) if kind == PAGE else text[end : end + 1] in ("", "\n"))
        ):
            raise ValueError("a block does not fit the text")
        reached = end
    return written(found)


def carried(outline: str | None, old: str, new: str, change: Callable[[str], str] = str) -> str | None:
    """The blocks that can be found again for certain after an edit. `change` is what was done to every line."""
    if not outline or old == new:
        return outline
    before, after = _line_starts(old, change), _line_starts(new, str)
    moved = {
        start: there
        for line, starts in before.items()
        if len(starts) == len(after.get(line, ()))
        for start, there in zip(starts, after[line], strict=True)
    }
    kept: list[Block] = []
    for block in blocks(outline):
        start, body = moved.get(block.start, -1), change(old[block.start : block.end])
        end = start + len(body)
        if start >= (kept[-1].end if kept else 0) and (not body or new[start : end + 1] in (body, body + "\n")):
            kept.append(block._replace(start=start, end=end))
    return written(kept)


def _line_starts(text: str, change: Callable[[str], str]) -> dict[str, list[int]]:
    starts, offset = defaultdict(list), 0
    for line in text.split("\n"):
        starts[change(line)].append(offset)
        offset += len(line) + 1
    return starts


def headings(outline: str | None) -> list[tuple[int, int]]:
    """The start and end of each heading and entry."""
    return [(block.start, block.end) for block in blocks(outline) if block.kind in (HEADING, ENTRY)]


def link(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, _IN_A_FRAGMENT, errors='replace')}"


def sections(url: str, text: str, outline: str | None) -> Iterator[Section]:
    """One for each heading, entry and further page. A heading without an anchor stands for the section around it."""
    around: list[tuple[int, str, str | None]] = []  # the level, title and address of each open section
    page = None
    for block in blocks(outline):
        if block.kind == PAGE:
            page = block.anchor
            around = [(level, title, page) for level, title, _ in around]
        elif block.kind in (HEADING, ENTRY):
            while around and around[-1][0] >= block.level:
                around.pop()
            title = " ".join(text[block.start : block.end].split())
            if block.anchor:
                around.append((block.level, title, link(page or url, block.anchor)))
            elif around and around[-1][2] != page:
                around.append((block.level, *around[-1][1:]))
            else:
                around.append((block.level, title, page))
        else:
            continue
        yield Section(block.start, *(around[-1][1:] if around else ("", None)))
