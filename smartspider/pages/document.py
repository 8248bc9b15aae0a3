"""A page, parsed once, and what it tells a crawler."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from indexer.io.decoding import decode_page
from smartspider.pages.links import Link, find_links, in_noscript, page_resolver
from smartspider.pages.nesting import parse_within_limit
from smartspider.urls.resolving import Resolver

_REFRESH_TAG = re.compile(rb"http-equiv\s*=\s*[\"']?refresh", re.I)
_NOSCRIPT = re.compile(rb"<noscript\b.*?(?:</noscript|\Z)", re.I | re.S)
_DECLARATIONS = (
    "base[href], link[href]:is([rel~=canonical i], [rel~=alternate i][type]),"
    " meta:is([http-equiv=refresh i], [name=robots i], [name=smartspider i])"
)
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/rdf+xml")
_COMMENTS_TITLE = re.compile(r"\b(?:comments|komentar)\b", re.I)


@dataclass(frozen=True, slots=True)
class Document:
    url: str
    links: list[Link]
    links_cut: bool
    feeds: list[str]  # but for those whose title says that they are of comments
    canonical: str | None
    refresh: str | None
    robots: frozenset[str]
    resolver: Resolver = field(repr=False)
    tree: LexborHTMLParser = field(repr=False)  # without styles, and without scripts other than JSON-LD


def parse_html(body: bytes, url: str, content_type: str = "", served_in: str | None = None) -> Document:
    """Read any markup, however broken. Raises Unreadable only when it nests too deeply.

    `served_in` is the encoding that a page had before a renderer made UTF-8 of it.
    """
    html = decode_page(body).encode()
    tree = _parse(html)
    encoding, as_browsed = _browsers_reading(body, html, content_type)
    linking = tree if as_browsed == html else _parse(as_browsed)
    declared = _declarations(linking)
    resolver = page_resolver(declared["base"], url, served_in or encoding)
    links, links_cut = find_links(linking, resolver)
    canonical = next(iter(declared["canonical"]), None)
    refresh = _refresh(declared["refresh"], resolver, url)
    return Document(
        url=url,
        links=links,
        links_cut=links_cut,
        feeds=_feeds(declared["alternate"], resolver),
        canonical=resolver.resolve(canonical.attrs.get("href") or None) if canonical else None,
        # The parser ends a <noscript> in the head at its first text or image, so the source has the last word.
        refresh=refresh if refresh and _REFRESH_TAG.search(_NOSCRIPT.sub(b"", html)) else None,
        robots=_robots((declared if linking is tree else _declarations(tree))["robots"]),
        resolver=resolver,
        tree=tree,
    )


def _parse(html: bytes) -> LexborHTMLParser:
    tree = parse_within_limit(html)
    for node in reversed(tree.css("style, script:not([type*='ld+json' i])")):
        node.decompose()
    return tree


def _declarations(tree: LexborHTMLParser) -> defaultdict[str, list[LexborNode]]:
    """What a page tells a crawler, by kind. Each query walks the whole tree, so there is one for them all."""
    found = defaultdict(list)
    for node in tree.css(_DECLARATIONS):
        values = {name: (value or "").lower() for name, value in node.attributes.items()}
        kinds = {
            "base": node.tag == "base",
            "canonical": node.tag == "link" and "canonical" in values["rel"].split(),
            "alternate": node.tag == "link" and "alternate" in values["rel"].split(),
            "refresh": node.tag == "meta" and values.get("http-equiv") == "refresh",
            "robots": node.tag == "meta" and values.get("name") in ("robots", "smartspider"),
        }
        for kind in filter(kinds.get, kinds):
            found[kind].append(node)
    return found


def encoding_in_a_browser(body: bytes, content_type: str) -> str:
    return _browsers_reading(body, decode_page(body).encode(), content_type)[0]


def _browsers_reading(body: bytes, html: bytes, content_type: str) -> tuple[str, bytes]:
    """The encoding that a browser takes a page to have, and its markup in UTF-8. A site's addresses rely on both."""
    if html == body and not body.isascii():
        return "utf-8", html  # however it is labelled, a browser sends a query's own bytes
    encoding, text = html_to_unicode(content_type, body)
    return encoding, html if encoding.startswith(("utf", "replacement")) else text.encode()


def _feeds(alternates: list[LexborNode], resolver: Resolver) -> list[str]:
    feeds = (
        resolver.resolve(node.attrs.get("href") or None)
        for node in alternates
        if (node.attrs.get("type") or "").strip().lower().startswith(_FEED_TYPES)
        and not _COMMENTS_TITLE.search(node.attrs.get("title") or "")
    )
    return list(dict.fromkeys(filter(None, feeds)))


def _refresh(tags: list[LexborNode], resolver: Resolver, url: str) -> str | None:
    for node in tags:
        if not in_noscript(node) and (target := resolver.refresh(node.attrs.get("content") or "", url)):
            return target
    return None


def _robots(tags: list[LexborNode]) -> frozenset[str]:
    directives: set[str] = set()
    for node in tags:
        # "max-image-preview: none" is one directive, and does not mean "none".
        content = re.sub(r": ?", ":", " ".join((node.attrs.get("content") or "").lower().split()))
        directives.update(re.findall(r"[^\s,;]+", content))
    if "none" in directives:
        directives = directives - {"none"} | {"noindex", "nofollow"}
    return frozenset(directives)
