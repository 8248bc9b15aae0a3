"""A page, parsed once, and what it tells a crawler."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser

from indexer.io.decoding import decode_page
from smartspider.pages.links import Link, Resolver, find_links, in_noscript, page_resolver
from smartspider.pages.nesting import parse_within_limit

# A longer wait is a page that is meant to be read before it moves on.
MAX_REFRESH_SECONDS = 10

_REFRESH = re.compile(r"\s*(\d{1,9})(?:\.\d*)?\s*[;,\s]\s*(?:url\s*=\s*)?(.+)", re.I | re.S)
_REFRESH_TAG = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.I)
_NOSCRIPT = re.compile(rb"<noscript\b.*?(?:</noscript|\Z)", re.I | re.S)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    links: list[Link]
    links_cut: bool
    feeds: list[str]
    canonical: str | None
    refresh: str | None
    robots: frozenset[str]
    tree: LexborHTMLParser = field(repr=False)  # without styles, and without scripts other than JSON-LD


def parse_html(body: bytes, url: str) -> Document:
    """Read any markup, however broken. Raises Unreadable only when it nests too deeply."""
    html = decode_page(body).encode()
    tree = parse_within_limit(html)
    for node in reversed(tree.css("style, script:not([type*='ld+json' i])")):
        node.decompose()
    resolver = page_resolver(tree, url)
    links, links_cut = find_links(tree, resolver)
    canonical = tree.css_first("link[rel~=canonical i][href]")
    refresh = _refresh(tree, resolver, url)
    return Document(
        url=url,
        links=links,
        links_cut=links_cut,
        feeds=_feeds(tree, resolver),
        canonical=resolver.resolve(canonical.attrs.get("href") or None) if canonical else None,
        # The parser ends a <noscript> in the head at its first text or image, so the source has the last word.
        refresh=refresh if refresh and _REFRESH_TAG.search(_NOSCRIPT.sub(b"", html)) else None,
        robots=_robots(tree),
        tree=tree,
    )


def _feeds(tree: LexborHTMLParser, resolver: Resolver) -> list[str]:
    feeds = (
        resolver.resolve(node.attrs.get("href") or None)
        for node in tree.css("link[rel~=alternate i][type][href]")
        if (node.attrs.get("type") or "").strip().lower().startswith(_FEED_TYPES)
    )
    return list(dict.fromkeys(filter(None, feeds)))


def _refresh(tree: LexborHTMLParser, resolver: Resolver, url: str) -> str | None:
    for node in tree.css("meta[http-equiv=refresh i]"):
        match = _REFRESH.match(node.attrs.get("content") or "")
        if match and int(match[1]) <= MAX_REFRESH_SECONDS and not in_noscript(node):
            reference = match[2].strip().strip("'\"")
            target = resolver.resolve(reference) if reference.lower() not in ("", ";", "url=") else None
            if target and target != resolver.resolve(url):
                return target
    return None


def _robots(tree: LexborHTMLParser) -> frozenset[str]:
    directives: set[str] = set()
    for node in tree.css("meta[name=robots i], meta[name=smartspider i]"):
        # "max-image-preview: none" is one directive, and does not mean "none".
        content = re.sub(r": ?", ":", " ".join((node.attrs.get("content") or "").lower().split()))
        directives.update(re.findall(r"[^\s,;]+", content))
    if "none" in directives:
        directives = directives - {"none"} | {"noindex", "nofollow"}
    return frozenset(directives)
