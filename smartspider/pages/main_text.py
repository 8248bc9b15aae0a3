"""Telling a page's own text from its menus and trimmings, with trafilatura."""

import re

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.cleaning import one_line

# Text of which more than this is links is a listing.
_MAX_LINK_SHARE = 0.8
# A few characters beside a list of links are only its label.
_LABEL = 40
_LIST = 5
_SHORT_PAGE = 500  # characters outside links
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# One that was never closed holds the article too.
_FURNITURE = "nav:not(:has(h1, article, main)), footer:not(:has(h1, article, main))"
_NOT_PROSE = "a[href], h1, script, select, button, iframe, svg"


def main_paragraphs(tree: LexborHTMLParser) -> list[str]:
    """The lines of the main text; none for a listing. When it finds little, trafilatura returns the menus."""
    page = tree.clone()
    _remove(page, _FURNITURE)
    markup = page.html or ""
    anchors = {one_line(node.text()) for node in page.css("a[href]")}
    _remove(page, _NOT_PROSE)
    prose = one_line(page.body.text(separator=" ")) if page.body else ""
    if not re.search(r"[^\W\d_]", prose):
        return []

    paragraphs = _extract(markup, short=len(prose) < _SHORT_PAGE)
    length = sum(map(len, paragraphs))
    if length < _LABEL and len(anchors) >= _LIST:
        return []
    whole_links = sum(len(line) for line in paragraphs if line.removeprefix("- ").strip("| ") in anchors)
    return [] if max(whole_links, length - len(prose)) > _MAX_LINK_SHARE * length else paragraphs


def _remove(tree: LexborHTMLParser, selector: str) -> None:
    for node in reversed(tree.css(selector)):
        node.decompose()


def _extract(markup: str, *, short: bool) -> list[str]:
    import trafilatura
    from lxml import html
    from trafilatura.settings import Extractor

    # Without huge_tree, libxml2 silently drops everything from the 256th level on.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page = html.document_fromstring(_NOT_XML.sub("", markup).encode(), parser=parser)
    options = Extractor(comments=False)
    if short:
        # Under its minimum size, trafilatura starts again and runs headline, menu and paragraphs into one line.
        options.min_extracted_size = 1
    text = trafilatura.extract(page, options=options) or ""
    return [line for line in map(one_line, text.splitlines()) if line.strip("|- ")]
