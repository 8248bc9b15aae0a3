"""Pages that are empty until their scripts have run."""

import re

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages import Document, extract_article, parse_html

NEEDS_JAVASCRIPT = "needs JavaScript; --render browser runs its scripts"
_PLACEHOLDER = re.compile(r"\b(?:javascript|loading|please wait|memuat|(?:mohon|harap) tunggu)\b", re.IGNORECASE)

_SCRIPT = re.compile(rb"<script\b(?![^<>]{0,200}json)|<body\b[^<>]{0,500}\bonload\b", re.IGNORECASE)
_AROUND_CONTENT = "head, nav, header, footer, aside, noscript, template, script, svg, select"
_MOUNT_POINTS = "div[id], ul[id], section[id], tbody[id], main, article, app-root"
_MOST_PARAGRAPHS = 8
_MOST_LINKS = 60
_MOST_LETTERS = 150


def has_scripts(body: bytes) -> bool:
    return bool(_SCRIPT.search(body))


def looks_empty(body: bytes, document: Document) -> bool:
    """Whether it has scripts, and next to nothing between its menus."""
    # Most pages leave here, at almost no cost.
    if len(document.links) > _MOST_LINKS or body.count(b"</p>") > _MOST_PARAGRAPHS or not has_scripts(body):
        return False
    content, text = _between_menus(document)
    if len(text) > _MOST_LETTERS:
        return False
    if not text or _PLACEHOLDER.search(text):
        return True
    if content.css_first("a[href]") or all(node.text(strip=True) for node in content.css(_MOUNT_POINTS)):
        return False
    # From a copy, as extraction may prune the tree.
    article = extract_article(parse_html(body, document.url))
    return article.text in ("", article.title)


def says_little(document: Document) -> bool:
    """As a page does that has drawn only a notice, because its data did not come."""
    content, text = _between_menus(document)
    return len(text) <= _MOST_LETTERS and len(content.css("a[href]")) <= 1


def _between_menus(document: Document) -> tuple[LexborHTMLParser, str]:
    content = LexborHTMLParser(document.tree.html or "")
    for node in reversed(content.css(_AROUND_CONTENT)):
        node.decompose()
    return content, " ".join(content.text(separator=" ").split())
