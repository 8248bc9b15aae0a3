"""What single-page apps leave undone: a title and an address for each page, and the removal of their notices."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.base.phrases import phrase
from smartspider.pages import Unreadable
from smartspider.pages.cleaning import letters, one_line
from smartspider.pages.metadata import MAX_TITLE, find_title, meta_values
from smartspider.pages.nesting import parse_within_limit

_TITLE = "title:not(svg title)"
_SHARED_TITLES = ", ".join(
    f"meta[{key}='{name}:title' i]" for key in ("name", "property") for name in ("og", "twitter")
)
_NOT_CONTENT = "head, nav, aside, footer, dialog, template, script, style, [hidden], [role=dialog]"
_LONGEST_NOTICE = 400
_ROUTE = re.compile(rb"""<a\s[^<>]{0,500}?href="[^"#<>]{0,200}(#!?/[^"<>]{1,60})""")


def unfollowed_routes(drawn: bytes) -> str:
    """A note, if the app tells its pages apart only after the #."""
    route = _ROUTE.search(drawn)
    example = one_line(route[1].decode(errors="replace")) if route else ""
    return example and phrase("render.routes", example=example)


class Shown(NamedTuple):
    html: bytes
    is_blank: bool = False


def as_shown(shell: bytes, drawn: bytes, url: str) -> Shown:
    """The drawn page under its own title, and without pleas to turn scripts on. Both are UTF-8."""
    try:
        before, after = parse_within_limit(shell), parse_within_limit(drawn)
    except Unreadable:  # which the page's reader will report
        return Shown(drawn)
    # A long <noscript> is the page's content, which is of use where its scripts fail.
    notices = [node for node in after.css("noscript") if 0 < len(node.text().strip()) <= _LONGEST_NOTICE]
    for node in reversed(notices):
        node.decompose()
    content = after.clone()
    for node in reversed(content.css(_NOT_CONTENT)):
        node.decompose()
    is_blank = not content.text(strip=True)
    title = after.css_first(_TITLE)
    if title and _stated(before) == _stated(after):
        headline = _drawn_headline(before, content, find_title(after, meta_values(after), url))
        if headline:
            for node in [*title.iter(include_text=True), *after.css(_SHARED_TITLES)]:
                node.decompose()
            title.insert_child(headline)
    return Shown((after.html or "").encode(errors="replace"), is_blank)


def _stated(tree: LexborHTMLParser) -> list[str]:
    titles = [node.text() for node in tree.css(_TITLE)]
    return titles + [node.attrs.get("content") or "" for node in tree.css(_SHARED_TITLES)]


def _drawn_headline(shell: LexborHTMLParser, page: LexborHTMLParser, title: str) -> str | None:
    """None if the title is this page's own after all. It prunes `page`."""
    for node in reversed(page.css("header:not(main header, article header)")):
        if node.css_first("a[href]") or letters(node.text()) == letters(title):  # the app's banner
            node.decompose()
    headings = [text for node in page.css("h1") or page.css("h2") if (text := _words(node))]
    sent = {_words(node) for node in shell.css("h1, h2")}
    if not headings or headings[0] in sent or letters(title) in map(letters, headings):
        return None
    if len(headings) > 1 and not page.css_first("h1"):  # sections of a page, or the entries of a list
        return None
    # A server may send each page's title, and leave only its body to the scripts.
    words, said = (set(re.findall(r"\w+", text.casefold())) for text in (title, page.text(separator=" ")))
    return None if len(words & said) >= max(2, 0.75 * len(words)) else headings[0]


def _words(heading: LexborNode) -> str:
    return one_line(heading.text(separator=" " if heading.css_first("br, div, p") else ""))[:MAX_TITLE]
