"""The addresses that a page points at."""

from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.cleaning import one_line
from smartspider.urls.resolving import Resolver

MAX_LINKS = 5000
MAX_ANCHOR = 200


class Link(NamedTuple):
    url: str
    anchor: str
    nofollow: bool


def page_resolver(bases: list[LexborNode], url: str, encoding: str) -> Resolver:
    """Resolves against the first <base> with an href, if that is a web address, else against the page's own."""
    reference = next((node.attrs.get("href") for node in bases if not in_noscript(node)), None)
    return Resolver(Resolver(url, encoding).resolve(reference) or url, encoding)


def in_noscript(node: LexborNode) -> bool:
    parent = node.parent
    while parent is not None and parent.tag != "noscript":
        parent = parent.parent
    return parent is not None


def find_links(tree: LexborHTMLParser, resolver: Resolver) -> tuple[list[Link], bool]:
    """One link per address in page order, and whether there were more than MAX_LINKS."""
    links: dict[str, Link] = {}
    for node in tree.css("a[href], area[href], frame[src], iframe[src], link[rel~=next i][href]"):
        attributes, tag = node.attrs, node.tag
        reference = attributes.get("src" if tag in ("frame", "iframe") else "href") or ""
        if not reference.partition("#")[0].strip():
            continue  # a place in this same page
        url = resolver.resolve(reference)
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
