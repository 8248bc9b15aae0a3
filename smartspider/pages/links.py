"""The addresses that a page points at."""

import re
from typing import NamedTuple
from urllib.parse import quote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.cleaning import one_line

MAX_LINKS = 5000
MAX_ANCHOR = 200

_PADDING = "".join(map(chr, range(0x21)))
_CONTROL = re.compile("[\x00-\x20\x7f-\x9f]")
# References that need only a prefix: no dot segments, empty segments, odd hosts or characters to escape.
_PATH = r"(?:[\w~%+,=@-][\w.~%+,=@-]*+/?)*+(?:\?[!-\[\]-~]++)?"
_PLAIN_RELATIVE = re.compile(rf"/?{_PATH}", re.A)
_PLAIN_ABSOLUTE = re.compile(rf"https?://[a-z0-9][a-z0-9.-]*+(?::\d{{1,4}})?/{_PATH}", re.A)


class Link(NamedTuple):
    url: str
    anchor: str
    nofollow: bool


class Resolver:
    """Makes references absolute. The common shapes skip urljoin, which would cost more than parsing the page."""

    def __init__(self, base: str) -> None:
        self._base = base.partition("#")[0]
        self._folder = self._join("./")
        self._root = self._join("/")

    def resolve(self, reference: str | None) -> str | None:
        """The http(s) address without its fragment, or None if there is none."""
        if reference is None:
            return None
        reference = reference.strip(_PADDING).partition("#")[0]
        if _PLAIN_ABSOLUTE.fullmatch(reference):
            return reference
        if self._root and self._folder and reference[:1] not in "?" and _PLAIN_RELATIVE.fullmatch(reference):
            return self._root + reference[1:] if reference[0] == "/" else self._folder + reference
        if reference.startswith(("javascript:", "mailto:", "tel:", "whatsapp:", "data:")):
            return None
        if _PLAIN_ABSOLUTE.fullmatch(reference + "/") and reference.count("/") == 2:
            return reference + "/"
        return self._join(reference)

    def _join(self, reference: str) -> str | None:
        path, mark, query = reference.partition("?")
        try:
            # Browsers read a backslash as a slash, and urljoin drops tabs and line breaks as they do.
            parts = urlsplit(urljoin(self._base, path.replace("\\", "/") + mark + query))
            if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
                return None
        except ValueError:
            return None
        if _CONTROL.search(parts.netloc):
            return None
        return _CONTROL.sub(lambda match: quote(match[0]), parts._replace(path=parts.path or "/").geturl())


def page_resolver(tree: LexborHTMLParser, url: str) -> Resolver:
    """Resolves against the first <base> that names a web address, else against the page's own."""
    resolver = Resolver(url)
    for node in tree.css("base[href]"):
        if not in_noscript(node) and (base := resolver.resolve(node.attrs.get("href"))):
            return Resolver(base)
    return resolver


def in_noscript(node: LexborNode) -> bool:
    parent = node.parent
    while parent is not None and parent.tag != "noscript":
        parent = parent.parent
    return parent is not None


def find_links(tree: LexborHTMLParser, resolver: Resolver) -> tuple[list[Link], bool]:
    """One link per address in page order, and whether there were more than MAX_LINKS."""
    links: dict[str, Link] = {}
    resolved: dict[str, str | None] = {}
    for node in tree.css("a[href], area[href], frame[src], iframe[src], link[rel~=next i][href]"):
        attributes, tag = node.attrs, node.tag
        reference = attributes.get("src" if tag in ("frame", "iframe") else "href") or ""
        reference = reference.partition("#")[0]
        if not reference.strip():
            continue  # a place in this same page
        if reference not in resolved:
            resolved[reference] = resolver.resolve(reference)
        url = resolved[reference]
        if url is None:
            continue
        nofollow = "rel" in attributes and "nofollow" in (attributes["rel"] or "").lower()
        if earlier := links.get(url):
            # A picture and a headline often link to one page: keep the first words, and follow if either allows it.
            if earlier.nofollow or not earlier.anchor:
                links[url] = Link(url, earlier.anchor or _anchor(node), earlier.nofollow and nofollow)
        elif len(links) == MAX_LINKS:
            return list(links.values()), True
        else:
            links[url] = Link(url, _anchor(node), nofollow)
    return list(links.values()), False


def _anchor(node: LexborNode) -> str:
    if node.tag == "a":
        if text := node.text(separator=" ").strip():
            return one_line(text[: 20 * MAX_ANCHOR])[:MAX_ANCHOR].rstrip()
        node = node.css_first("img[alt]") or node
    return one_line(node.attrs.get("alt") or node.attrs.get("title") or "")[:MAX_ANCHOR].rstrip()
