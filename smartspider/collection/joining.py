"""Which of the pages that share a stem make one article, and what its text is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from smartspider.base.article import Article
from smartspider.pages.paging import MOST_PAGES, SHOW_ALL, same_title
from smartspider.store.parts import Part

NOTE_START = "split over pages: "
# A standfirst or a caption may stand on every page. Shorter lines, as of code or a table, recur by right.
_SHORTEST_REPEAT = 40
# A show-all page lacks only what each page adds around its text.
_SHOW_ALL_SHARE = 0.9


class Whole(NamedTuple):
    first: Part
    others: list[Part]
    article: Article
    note: str
    pager: dict[int, int]  # the pages that belong to it, or still may, by URL id


def join(parts: Sequence[Part]) -> Whole | None:
    """Takes them in page order. The result does not depend on the order in which they were fetched."""
    first = next((part for part in parts if part.number == 1 and part.pager), None)
    if not first:
        return None
    rest = [part for part in parts if part is not first]
    others = [part for part in rest if same_title(first.article.title, part.article.title)]
    strangers = {part.number for part in rest if part not in others} - {1}
    if strangers and all(part.number == 1 for part in others):
        return None
    pager = {url_id: number for part in (first, *others) for url_id, number in part.pager.items()}
    pages = [first, *(part for part in others if part.number != SHOW_ALL)]
    text = _text_of(pages)
    numbers = {part.number for part in pages}
    shown = max((part.article.text for part in others if part.number == SHOW_ALL), key=len, default="")
    note = _note(numbers, set(pager.values()) - strangers, strangers)
    if len(shown) >= _SHOW_ALL_SHARE * len(text) and len(shown) > len(first.article.text):
        text, note = shown, "read from its show-all page"
    within_limit = {url_id: number for url_id, number in pager.items() if number <= MOST_PAGES}
    return Whole(first, others, replace(first.article, text=text), NOTE_START + note, within_limit)


def _text_of(pages: Sequence[Part]) -> str:
    lines: list[str] = []
    for text in dict.fromkeys(page.article.text for page in pages):
        earlier = {line for line in lines if len(line) >= _SHORTEST_REPEAT}
        lines += [line for line in text.split("\n") if line not in earlier]
    return "\n".join(lines)


def _note(joined: set[int], linked: set[int], strangers: set[int]) -> str:
    last = max(joined | linked)
    missing = [str(n) for n in range(2, min(last, MOST_PAGES) + 1) if n not in joined | strangers]
    note = f"{len(joined)} joined"
    if missing:
        note += f", incomplete without page {', '.join(missing)}"
    elif last == 1 and SHOW_ALL in linked:
        note += ", incomplete without its show-all page"
    return note + (f", cut at the limit of {MOST_PAGES} pages" if last > MOST_PAGES else "")
