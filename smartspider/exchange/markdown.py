"""Articles as Markdown files in a folder. Only the outline makes markup; the text stays text."""

import re
import secrets
import unicodedata
from collections.abc import Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import yaml

from indexer.io import outline
from indexer.io.printing import printable, without_controls
from smartspider.base.errors import UserError

# Inline marks, what starts a block, and what GitHub's dialect would turn into a link.
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$@{]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_LONGEST_NAME = 80
_NOT_IN_FRONT = ("text", "outline")
_DEEPEST_HEADING, _DEEPEST_LIST = 6, 8


def as_markdown(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", printable(text).strip()))


def write_markdown(records: Iterable[dict[str, Any]], folder: Path) -> None:
    """Each file is replaced whole, and only if it differs. Other files are left alone."""
    draft = folder / f".{secrets.token_hex(4)}.part"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for record in records:
                if record["text"] is not None:
                    _write(folder / file_name(record["url"]), document(record).encode(), draft)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(
            f"cannot write in {folder}: {error.strerror or error}; check the folder and its space"
        ) from None


def _write(path: Path, content: bytes, draft: Path) -> None:
    if not (path.is_file() and path.read_bytes() == content):
        draft.write_bytes(content)
        draft.replace(path)


def file_name(url: str) -> str:
    """From the address alone, so it outlasts edits. The hash keeps apart those that differ in case or signs."""
    plain = unicodedata.normalize("NFKD", unquote(url.partition("://")[2])).encode("ascii", "ignore").decode()
    words = "-".join(re.findall("[a-z0-9]+", plain.lower()))[:_LONGEST_NAME].strip("-")
    return f"{words or 'article'}-{sha256(url.encode()).hexdigest()[:16]}.md"


def document(record: dict[str, Any]) -> str:
    facts = {
        name: printable(value) if isinstance(value, str) else value
        for name, value in record.items()
        if name not in _NOT_IN_FRONT and value not in (None, "", [])
    }
    front = yaml.safe_dump(facts, allow_unicode=True, sort_keys=False, width=float("inf"))
    title = [f"# {as_markdown(record['title'])}"] if record["title"] else []
    return "\n\n".join([f"---\n{front}---", *title, *_body(record["text"], record["outline"])]) + "\n"


def _body(text: str, stored: str | None) -> Iterator[str]:
    reached, lists = 0, _Lists()
    for block in outline.blocks(stored):
        own = block.title or text[block.start : block.end]
        between = _paragraphs(text[reached : block.start])
        is_item = block.kind in (outline.ITEM, outline.NUMBERED)
        yield from between
        if between or not is_item:
            lists.close(but_count=is_item or block.kind == outline.CODE)
        reached = block.end
        if is_item:
            yield lists.marker(block) + as_markdown(own)
        elif block.kind == outline.CODE:
            yield _fenced(without_controls(own))
        elif own:
            # The title is the file's one heading of the first rank.
            yield f"{'#' * min(max(block.level, 2), _DEEPEST_HEADING)} {as_markdown(own)}"
    yield from _paragraphs(text[reached:])


def _paragraphs(text: str) -> list[str]:
    return list(filter(None, map(as_markdown, text.split("\n"))))


def _fenced(code: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", code)), default=0))
    return f"{fence}\n{code}\n{fence}"


class _Lists:
    """The lists that are open. An item is indented as far as the text of the item that holds it."""

    def __init__(self) -> None:
        self._open: list[tuple[int, int]] = []  # the level of each, and the column of its text
        self._counts: dict[int, int] = {}

    def close(self, but_count: bool) -> None:
        """Steps go on counting past a paragraph or a listing."""
        self._open.clear()
        if not but_count:
            self._counts.clear()

    def marker(self, item: outline.Block) -> str:
        level = min(item.level, _DEEPEST_LIST)
        self._open = [one for one in self._open if one[0] < level]
        self._counts = {depth: count for depth, count in self._counts.items() if depth <= level}
        self._counts[level] = self._counts.get(level, 0) + 1 if item.kind == outline.NUMBERED else 0
        indent = " " * (self._open[-1][1] if self._open else 0)
        marker = indent + (f"{self._counts[level]}. " if self._counts[level] else "- ")
        self._open.append((level, len(marker)))
        return marker
