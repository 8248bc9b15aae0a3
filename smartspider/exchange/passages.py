"""Articles as passages, each with its heading and a link to it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from indexer.io import outline
from indexer.io.fields import NAMES
from indexer.meaning.passages import split

_OF_THE_ARTICLE = ("url", "title", "site", "language", "published", "first_seen", "topics", *NAMES, "extra")
PASSAGE_FIELDS = (*_OF_THE_ARTICLE[:2], "passage", "heading", "link", "text", *_OF_THE_ARTICLE[2:])


def passage_records(records: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for record in records:
        if record["text"]:
            yield from _passages(record)


def _passages(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A passage never runs on into another section, so its link leads to all of it."""
    url, text = record["url"], record["text"]
    sections = list(outline.sections(url, text, record["outline"]))
    starts = [section.start for section in sections]
    for number, (start, end, guessed) in enumerate(_spans(text, sections, bool(record["outline"])), 1):
        section = sections[place - 1] if (place := bisect_left(starts, end)) else None
        own = {"passage": number, "text": text[start:end], "link": (section and section.url) or url}
        own["heading"] = (section.title if section else guessed) or None
        yield {name: own[name] if name in own else record[name] for name in PASSAGE_FIELDS}


def _spans(text: str, sections: list[outline.Section], has_outline: bool) -> Iterator[tuple[int, int, str]]:
    """With the heading that is guessed for a text without an outline."""
    cuts = [0]
    for before, section in pairwise([outline.Section(0, 0, "", None), *sections]):
        if text[before.end : section.start].strip():  # else the two headings stay together
            cuts.append(section.start)
    for start, end in pairwise([*cuts, len(text)]):
        for one in split("", text[start:end], [] if has_outline else None, most=None):
            yield start + one.start, start + one.end, one.heading
