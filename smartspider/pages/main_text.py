"""Telling a page's own text from its menus and trimmings, with trafilatura."""

import re

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.cleaning import one_line

# Text of which more than this is links is a listing.
_MAX_LINK_SHARE = 0.8
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_PROSE = "a[href], nav, footer, h1, script, select, button, iframe, svg"


def main_paragraphs(tree: LexborHTMLParser) -> list[str]:
    if not _has_prose(tree):
        return []
    import trafilatura
    from lxml import html

    # Without huge_tree, libxml2 silently drops everything from the 256th level on.
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    page = html.document_fromstring(_NOT_XML.sub("", tree.html or "").encode(), parser=parser)
    text = trafilatura.extract(page, include_comments=False) or ""
    paragraphs = [line for line in map(one_line, text.splitlines()) if line.strip("|- ")]
    return [] if _mostly_links(paragraphs, tree) else paragraphs


def _has_prose(tree: LexborHTMLParser) -> bool:
    """Whether any word stands outside links and page furniture. Where none does, trafilatura returns the menu."""
    copy = tree.clone()
    for node in reversed(copy.css(_NOT_PROSE)):
        node.decompose()
    return copy.body is not None and re.search(r"[^\W\d_]", copy.body.text()) is not None


def _mostly_links(paragraphs: list[str], tree: LexborHTMLParser) -> bool:
    anchors = {one_line(node.text()) for node in tree.css("a[href]")}
    linked = sum(len(line) for line in paragraphs if line.removeprefix("- ").strip("| ") in anchors)
    return linked > _MAX_LINK_SHARE * sum(map(len, paragraphs))
