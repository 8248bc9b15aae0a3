"""Sitemaps and feeds, known by their bytes and not by their name or content type."""

import io
import re
import zlib
from collections.abc import Iterator
from datetime import date, timedelta
from html.entities import name2codepoint
from itertools import islice
from typing import Any, NamedTuple
from urllib.parse import urljoin

from lxml import etree

from smartspider.visits.outcomes import Kind

# The limits of the sitemap protocol.
MOST_BYTES = 50 * 2**20
MOST_ENTRIES = 50_000

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(?![?!])(?:[\w.-]+:)?([\w.-]+)")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_ROOT_KINDS = {b"urlset": Kind.SITEMAP, b"sitemapindex": Kind.SITEMAP} | dict.fromkeys(
    [b"rss", b"feed", b"RDF"], Kind.FEED
)
_FOREIGN_AMPERSAND = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[0-9a-fA-F]{1,6});)(?:(\w{1,32});)?", re.DOTALL
)
_UNKNOWN = "\ufffd"


class TooLarge(Exception):
    pass


class Entry(NamedTuple):
    url: str
    title: str = ""  # for a sitemap in an index, the last day on which it may have changed
    kind: Kind = Kind.PAGE


class Listing(NamedTuple):
    kind: Kind
    entries: list[Entry]
    cut: bool


def read_listing(body: bytes, url: str, *, expected: bool) -> Listing | None:
    """None if `body` is neither a sitemap nor a feed. A plain list of URLs is one only where that is `expected`."""
    if body.startswith(_GZIP):
        body = _unpacked(body)
    if body.startswith((b"\xff\xfe", b"\xfe\xff")):
        body = re.sub(rb"^<\?xml[^>]*>", b"", body.decode("utf-16", "replace").encode())
    root = _ROOT.search(_COMMENT.sub(b"", body[:8192]))
    if expected and not (root and root[1] in _ROOT_KINDS) and (start := body.find(b"<?xml", 0, 8192)) > 0:
        return read_listing(body[start:], url, expected=False)  # a script printed a warning first
    if root and root[1] in _ROOT_KINDS:
        kind, entries = _ROOT_KINDS[root[1]], _xml_entries(body[body.index(b"<") :], url)
    elif expected and body[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"http://", b"https://")):
        kind, entries = Kind.SITEMAP, (Entry(line.decode("utf-8-sig", "replace").strip()) for line in io.BytesIO(body))
    else:
        return None
    taken = list(islice(entries, MOST_ENTRIES + 1))
    whole = [entry for entry in taken[:MOST_ENTRIES] if entry.url and _UNKNOWN not in entry.url]
    return Listing(kind, whole, len(taken) > MOST_ENTRIES)


def _unpacked(body: bytes) -> bytes:
    try:
        unpacked = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES + 1)
    except zlib.error:
        return b""
    if len(unpacked) > MOST_BYTES:
        raise TooLarge
    return unpacked


def _without_entities(found: re.Match[bytes]) -> bytes:
    """The parser meets no entity to expand, and no bare & at which it would cut an address."""
    if found[1]:
        return b"&#%d;" % name2codepoint.get(found[1].decode(), ord(_UNKNOWN))
    return b"&amp;" if found[0] == b"&" else found[0]


def _xml_entries(xml: bytes, base: str) -> Iterator[Entry]:
    elements = etree.iterparse(
        io.BytesIO(_FOREIGN_AMPERSAND.sub(_without_entities, xml)),
        tag=("{*}url", "{*}sitemap", "{*}item", "{*}entry"),
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        recover=True,
    )
    try:
        for _, element in elements:
            name = element.tag.rpartition("}")[2]
            if name == "url" and element.text and not len(element):
                continue  # the address of a feed's picture
            reference = _reference(element)
            title = " ".join((element.findtext(".//{*}title") or "").split())
            url = _absolute(element.base or "", base, reference) if reference else ""
            yield Entry(url, _last_change(element), Kind.SITEMAP) if name == "sitemap" else Entry(url, title[:200])
            element.clear()
    except etree.XMLSyntaxError:
        return  # what came before the damage is still good


def _last_change(element: Any) -> str:
    """A day later than it says, whatever its time zone."""
    try:
        return (date.fromisoformat((element.findtext("{*}lastmod") or "").strip()[:10]) + timedelta(days=1)).isoformat()
    except (ValueError, OverflowError):
        return ""


def _reference(element: Any) -> str:
    # In a sitemap, a link is a translation of the page, and may come before its address.
    for child in (*element.iterchildren("{*}loc"), *element.iterchildren("{*}link")):
        if child.get("rel", "alternate") == "alternate" and (found := child.get("href") or child.text):
            return str(found).strip()
    guid = element.find("guid")
    text = (guid.text or "").strip() if guid is not None and guid.get("isPermaLink") != "false" else ""
    return text if text.startswith("http") else ""


def _absolute(xml_base: str, base: str, reference: str) -> str:
    try:
        return (
            reference if reference.startswith(("http://", "https://")) else urljoin(urljoin(base, xml_base), reference)
        )
    except ValueError:
        return ""
