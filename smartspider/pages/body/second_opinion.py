"""trafilatura's view of a page that the classifier is unsure of."""

import re

import numpy as np
from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.body.page import Floats, Page

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NOT_LETTERS = re.compile(r"\W+")
_COMPARED = 60


def chosen_by_trafilatura(tree: LexborHTMLParser, page: Page) -> Floats:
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
