"""From each block's chance to the lines of the article."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from indexer.io.decoding import undoubled
from smartspider.pages.body import repeats, stories, trimmings
from smartspider.pages.body.blocks import read_layout
from smartspider.pages.body.classifier import Classifier, shipped_classifier
from smartspider.pages.body.outlining import outline_of
from smartspider.pages.body.page import Floats, Page
from smartspider.pages.body.trimmings import Marks
from smartspider.pages.cleaning import without_controls

# Under this expected F1 a page is doubtful, and each vote for a block multiplies its odds by SECOND_OPINION.
# The voters are trafilatura, and the block that the page's own description quotes.
DOUBTFUL = 0.65
SECOND_OPINION = 3.0
# Text of which more than this is links is a listing.
LISTING_LINK_SHARE = 0.9
_LINK_BLOCK = 0.8
_PROSE_LINK_SHARE = 0.3
_SURE = 0.8
_DROWNING = 3  # times as much text in comments as outside them
_MOST_BLOCKS_TO_ASK = 400  # trafilatura takes a tenth of a second and more on larger pages
# Fewer unlinked characters than this, beside a list of links, are only its label.
_LABEL, _LIST = 40, 5
_LONGEST_BYLINE = 120
_LONGEST_DATE = 40
_DIGIT = re.compile(r"\d")
_NEAR, _FAR = 5, 25
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_LETTERS = re.compile(r"\W+")
_COMPARED = 60


class Surroundings(NamedTuple):
    """The blocks where a byline may stand, in page order."""

    before: Sequence[str] = ()  # the headline
    between: Sequence[str] = ()  # the headline and the article's first long block
    after: Sequence[str] = ()  # the article's last long block


class MainText(NamedTuple):
    lines: list[str]
    around_headline: Surroundings = Surroundings()
    lists_posts: bool = False
    outline: str | None = None  # of the lines, with a line break between them


def main_text(tree: LexborHTMLParser, title: str, description: str, classifier: Classifier | None = None) -> MainText:
    """The article's paragraphs, list items, table rows and code, without its headline. A list of links has none."""
    layout = trimmings.without_notices(read_layout(tree))
    if not layout.texts:
        return MainText([])
    page = Page(layout, title, description)
    unlinked = page.length * (1 - page.link_share) * (page.link_share < _LINK_BLOCK)
    if page.headline is not None:
        unlinked[page.headline] = 0
    if unlinked.sum() < (_LABEL if page.links.sum() >= _LIST else 1):
        return MainText([])

    if stories.lists_whole_posts(page, tree):
        return MainText([], lists_posts=True)
    if (others := stories.other_stories(page, tree)).any():
        page = page.without(others)
    page, chances = _rated_without_comments(page, classifier or shipped_classifier())
    chances = np.maximum(chances, _SURE * stories.long_text(page, chances))
    if page.headline is not None:
        chances[page.headline] = 0
    chosen, expected = _best_guess(page, chances)
    if expected < DOUBTFUL:
        chances = _after_votes(tree, page, chances)
        chosen, _ = _best_guess(page, chances)

    link_share = (page.length * page.link_share) @ chosen / max(page.length @ chosen, 1)
    if link_share > LISTING_LINK_SHARE or _is_dated_list(page, chosen):
        return MainText([])
    if link_share < _PROSE_LINK_SHARE or page.lead is not None:
        # In running text, a line that is nothing but a link nearly always advertises another page.
        chosen &= (page.link_share < 0.95) | (chances > _SURE)
    chosen |= repeats.refrains(page, chosen, chances)
    chosen &= ~trimmings.inserts(page, chosen)
    lines = _lines(page, chosen)
    return MainText(list(lines.values()), _surroundings(page, chosen), outline=outline_of(page, lines))


def _rated_without_comments(page: Page, classifier: Classifier) -> tuple[Page, Floats]:
    replies, chances = trimmings.comments(page), classifier.chances(page)
    if not replies.any():
        return page, chances
    post = page.length[(chances > 0.5) & ~replies].sum()
    is_post = trimmings.are_under_a_post(page, post, page.length * chances)
    if page.prose @ replies > (_DROWNING if is_post else 1) * (page.prose @ ~replies) > 0:
        # So many pass for the article, and make the article look like their introduction.
        rest = page.without(replies)
        alone = classifier.chances(rest)
        if trimmings.are_under_a_post(page, rest.length[alone > 0.5].sum(), page.prose):
            return rest, alone
    return page, chances * ~replies if is_post else chances


def _is_dated_list(page: Page, chosen: Marks) -> bool:
    """An archive: links with nothing beside them but a date or a count."""
    beside = page.length * (1 - page.link_share)
    if page.links @ chosen < _LIST or beside[chosen].max() > _LONGEST_DATE:
        return False
    worded = np.flatnonzero(chosen & (beside > _LONGEST_DATE / 10)).tolist()
    return bool(sum(not _DIGIT.search(page.layout.texts[block]) for block in worded) <= 1 < len(worded))


def _after_votes(tree: LexborHTMLParser, page: Page, chances: Floats) -> Floats:
    votes = _chosen_by_trafilatura(tree, page) if page.count <= _MOST_BLOCKS_TO_ASK else np.zeros(page.count)
    if page.lead is not None:
        votes += page.kin == page.kin[page.lead]
    # When it finds little, trafilatura returns the menus, so links get no votes.
    odds = SECOND_OPINION ** (votes * (page.link_share < _LINK_BLOCK))
    return np.asarray(odds * chances / (odds * chances + 1 - chances), dtype=np.float32)


def _surroundings(page: Page, chosen: Marks) -> Surroundings:
    texts = page.layout.texts
    long = min(_LONGEST_BYLINE, 0.8 * (page.length * chosen).max())
    body = np.flatnonzero(chosen & (page.length > long)).tolist()
    if not body:
        return Surroundings()
    after = texts[body[-1] + 1 : body[-1] + 1 + _NEAR]
    if page.headline is None or page.headline > body[-1]:
        return Surroundings(between=texts[max(body[0] - _NEAR, 0) : body[0]], after=after)
    start = next(block for block in body if block > page.headline)
    between = texts[page.headline + 1 : min(start, page.headline + 1 + _FAR)]
    return Surroundings(texts[max(page.headline - _NEAR, 0) : page.headline], between, after)


def _best_guess(page: Page, chances: Floats) -> tuple[Marks, float]:
    """The blocks that give the highest F1 to be expected, and that F1."""
    order = np.argsort(-chances, kind="stable")
    lengths = page.length[order]
    expected = 2 * np.cumsum(chances[order] * lengths) / (np.cumsum(lengths) + chances @ page.length)
    best = int(np.argmax(expected))
    return (chances >= chances[order[best]]) & (chances > 0), float(expected[best])


def _lines(page: Page, chosen: Marks) -> dict[int, str]:
    """By block."""
    lines = {}
    for block in np.flatnonzero(chosen & ~repeats.echoes(page, chosen)).tolist():
        text, tag = page.layout.texts[block], page.layout.tags[page.box[block]]
        if tag not in ("pre", "tr"):
            text = trimmings.without_pointers(text)
        if (text := without_controls(undoubled(text))).strip():
            lines[block] = text
    return lines


def _chosen_by_trafilatura(tree: LexborHTMLParser, page: Page) -> Floats:
    """1 for each block whose opening words it extracts."""
    import trafilatura
    from lxml import html

    # Without huge_tree, libxml2 silently drops everything from the 256th level on.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    markup = html.document_fromstring(_NOT_XML.sub("", tree.html or "").encode(errors="replace"), parser=parser)
    lines = (trafilatura.extract(markup, include_comments=False, fast=True) or "").split("\n")
    openings = set(map(_opening, lines)) - {""}
    return np.array([_opening(text) in openings for text in page.layout.texts], dtype=np.float32)


def _opening(text: str) -> str:
    return _NOT_LETTERS.sub("", text[: 3 * _COMPARED].partition("\n")[0])[:_COMPARED]
