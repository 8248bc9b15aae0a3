"""The reader: an article as its outline arranges it, with the words of the search that led to it marked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Request, Response

from indexer.io.outline import CODE, ENTRY, HEADING, ITEM, NUMBERED, Block, blocks
from smartspider.web.asking import ArticleUrl, Asked, asked_in
from smartspider.web.marking_pages import marks_on
from smartspider.web.rendering import holdings_of, render
from smartspider.web.turns import in_turn

_SIMILAR_SHOWN = 4
_WORDS_A_MINUTE = 200
_DEEPEST_LIST = 6
_MOST_IN_A_STEP = 4  # paragraphs and pieces of code
_TAB = 4
_LISTS = {ITEM: "ul", NUMBERED: "ol"}

router = APIRouter(include_in_schema=False)
Spans = Callable[[str], list[tuple[int, int]]]


class Piece(NamedTuple):
    text: str
    match: int = 0  # its number among the matches, from 1


@dataclass
class Element:
    tag: str
    lines: list[list[Piece]] = field(default_factory=list)
    children: list["Element"] = field(default_factory=list)


class Marker:
    """Cuts lines into pieces, and counts the matches in them."""

    def __init__(self, spans: Spans) -> None:
        self._spans = spans
        self.matches = 0

    def __call__(self, line: str) -> list[Piece]:
        pieces, done = [], 0
        for start, end in self._spans(line):
            self.matches += 1
            pieces += [Piece(line[done:start]), Piece(line[start:end], self.matches)]
            done = end
        return [*pieces, Piece(line[done:])]


@router.get("/article")
@in_turn
def read(request: Request, url: ArticleUrl) -> Response:
    searcher, asked = holdings_of(request).searcher(), asked_in(request)
    article = searcher.article(url)
    if article is None:
        raise HTTPException(404, "error_no_article")
    method = asked.model_dump(include={"ranking", "thesaurus", "feedback"})
    spans = searcher.highlighter(url, "" if asked.similar else asked.q, **method).spans
    in_text = Marker(spans)
    return render(
        request,
        "article.html",
        article=article,
        asked=asked,
        elements=arranged(article.text, article.outline, in_text),
        matches=in_text.matches,
        pieces=Marker(spans),
        similar=Asked(similar=article.url, limit=_SIMILAR_SHOWN).answer(searcher),
        minutes=max(1, round(len(article.text.split()) / _WORDS_A_MINUTE)),
        said=marks_on(request, [article.url]),
    )


def arranged(text: str, outline: str | None, marker: Marker) -> list[Element]:
    found = [block for block in blocks(outline) if block.start < block.end]
    # The title is the page's h1, and a screen reader expects no level to be skipped.
    levels = sorted({block.level for block in found if block.kind in (HEADING, ENTRY)})
    elements: list[Element] = []
    for block, body in _with_paragraphs(text, found):
        if block.kind == CODE:
            elements.append(Element("pre", [marker(line.expandtabs(_TAB)) for line in body.split("\n")]))
        elif block.kind in _LISTS:
            _list_for(block, elements).children.append(Element("li", [marker(body)]))
        elif block.kind in (HEADING, ENTRY):
            elements.append(Element(f"h{min(levels.index(block.level) + 2, 6)}", [marker(body)]))
        else:
            elements += [Element("p", [marker(line)]) for line in body.splitlines() if line.strip()]
    return elements


def _with_paragraphs(text: str, found: list[Block]) -> Iterator[tuple[Block, str]]:
    """Each block with its text, and what lies between them as blocks of no kind."""
    done = 0
    for block in found:
        yield Block("", done, block.start), text[done : block.start]
        yield block, text[block.start : block.end]
        done = block.end
    yield Block("", done, len(text)), text[done:]


def _list_for(item: Block, siblings: list[Element]) -> Element:
    """The open list at the item's depth, or else a new one, as deep as the open lists allow."""
    for _ in range(1, min(item.level, _DEEPEST_LIST)):
        if siblings and siblings[-1].tag in _LISTS.values():
            siblings = siblings[-1].children[-1].children
    if item.kind == NUMBERED:
        _resume_steps(siblings)
    if not siblings or siblings[-1].tag != _LISTS[item.kind]:
        siblings.append(Element(_LISTS[item.kind]))
    return siblings[-1]


def _resume_steps(siblings: list[Element]) -> None:
    """An outline does not say where an item ends. A little prose or code between two steps is part of the first."""
    between = list(takewhile(lambda one: one.tag != "ol", siblings[: -_MOST_IN_A_STEP - 2 : -1]))[::-1]
    if not 0 < len(between) <= min(_MOST_IN_A_STEP, len(siblings) - 1):
        return
    introduces = between[-1].tag == "p" and between[-1].lines[-1][-1].text.rstrip().endswith(":")
    if not introduces and all(one.tag in ("p", "pre") for one in between):
        del siblings[-len(between) :]
        siblings[-1].children[-1].children += between
