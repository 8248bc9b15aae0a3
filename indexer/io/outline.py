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
LEFT_OUT = "left-out"  # has no text: a heading that the text lacks, whose words are in `title`
_KINDS = (HEADING, ENTRY, ITEM, NUMBERED, CODE, PAGE, LEFT_OUT)
ENTRY_LEVEL = 7
_DEEPEST = 1000
_LONGEST_TITLE = 120
_WEB_ADDRESS = re.compile(r"https?://\S+")
_IN_A_FRAGMENT = "!$&'()*+,;=:@/?"  # RFC 3986, 3.5


class Block(NamedTuple):
    kind: str
    start: int  # in characters of the text
    end: int
    level: int = 0
    anchor: str = ""  # the id as the page writes it, not encoded
    title: str = ""


class Section(NamedTuple):
    """It lasts until the next begins."""

    start: int
    end: int  # of its heading
    title: str
    url: str | None  # None where neither it nor a section around it has an anchor


def blocks(outline: str | None) -> list[Block]:
    """In order, without overlap. Lines outside any block are paragraphs."""
    return [Block(*row) for row in json.loads(outline)] if outline else []


def written(some: Iterable[Block]) -> str | None:
    rows = [block[: 6 if block.title else 5 if block.anchor else 4 if block.level else 3] for block in some]
    return json.dumps(rows, separators=(",", ":")) if rows else None


def checked(outline: Any, text: str) -> str | None:
    """An outline from outside, as JSON or as its lists. Raises ValueError unless it fits the text."""
    try:
        found = [Block(*row) for row in (json.loads(outline) if isinstance(outline, str) else outline)]
    except (TypeError, RecursionError) as error:
        raise ValueError("not a list of blocks") from error
    reached = 0
    for block in found:
        if list(map(type, block)) != [str, int, int, int, str, str] or block.start < reached or not _fits(block, text):
            raise ValueError("a block does not fit the text")
        reached = block.end
    return written(found)


def _fits(block: Block, text: str) -> bool:
    kind, start, end, level, anchor, title = block
    if kind not in _KINDS or not start <= end <= len(text) or text[start - 1 : start] not in ("", "\n"):
        return False
    if not (anchor + title).isprintable() or not (
        0 < level < ENTRY_LEVEL if kind == HEADING else 0 <= level <= _DEEPEST
    ):
        return False
    if kind in (PAGE, LEFT_OUT):
        return start == end and (kind == LEFT_OUT or bool(_WEB_ADDRESS.fullmatch(anchor)))
    return start < end and text[end : end + 1] in ("", "\n")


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


def joined_outline(pages: Iterable[tuple[str | None, str, str | None]]) -> str | None:
    """The outline of several texts with a line break between them, from each one's address, text and outline.

    The address is None for the article's own page.
    """
    found, offset = [], 0
    for url, text, outline in pages:
        found += [Block(PAGE, offset, offset, 0, url)] if url else []
        found += [one._replace(start=one.start + offset, end=one.end + offset) for one in blocks(outline)]
        offset += len(text) + 1
    has_sections = any(block.kind in (HEADING, ENTRY, LEFT_OUT) for block in found)
    return written(block for block in found if has_sections or block.kind != PAGE)


def headings(outline: str | None) -> list[tuple[int, int]]:
    """The start and end of each heading and entry."""
    return [(block.start, block.end) for block in blocks(outline) if block.kind in (HEADING, ENTRY)]


def link(url: str, anchor: str) -> str:
    return f"{url.partition('#')[0]}#{quote(anchor, _IN_A_FRAGMENT)}"


def sections(url: str, text: str, outline: str | None) -> Iterator[Section]:
    """One for each heading, entry and further page. A heading without an anchor stands for the section around it."""
    around: list[tuple[int, str, str | None]] = []  # the level, title and address of each open section
    page = None
    for block in blocks(outline):
        if block.kind == PAGE:
            page = block.anchor if block.anchor.split("/")[:3] == url.split("/")[:3] else None  # never another site
            around = [(level, title, page) for level, title, _ in around]
        elif block.kind in (HEADING, ENTRY, LEFT_OUT):
            while around and around[-1][0] >= block.level:
                around.pop()
            title = " ".join((block.title or text[block.start : block.end]).split())
            title = title if len(title) <= _LONGEST_TITLE else title[: _LONGEST_TITLE - 1].rstrip() + "…"
            if block.anchor:
                around.append((block.level, title, link(page or url, block.anchor)))
            elif around and around[-1][2] != page:
                around.append((block.level, *around[-1][1:]))
            else:
                around.append((block.level, title, page))
        else:
            continue
        yield Section(block.start, block.end, *(around[-1][1:] if around else ("", None)))
