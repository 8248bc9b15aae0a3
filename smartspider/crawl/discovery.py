"""Sitemaps and feeds, known by their bytes and not by their name or content type."""

import io
import re
import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urljoin

from lxml import etree

from smartspider.outcomes import Kind

# The limits of the sitemap protocol.
MOST_BYTES = 50 * 2**20
MOST_ENTRIES = 50_000

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"<(?![?!])(?:[\w.-]+:)?([\w.-]+)")
_COMMENT = re.compile(rb"<!--.*?-->", re.DOTALL)
_ROOT_KINDS = {b"urlset": Kind.SITEMAP, b"sitemapindex": Kind.SITEMAP} | dict.fromkeys(
    [b"rss", b"feed", b"RDF"], Kind.FEED
)
_BARE_AMPERSAND = re.compile(rb"<!\[CDATA\[[^\]]{0,4096}\]\]>|&(?!#?\w{1,32};)")


class TooLarge(Exception):
    pass


class Entry(NamedTuple):
    url: str
    title: str = ""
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
    if root and root[1] in _ROOT_KINDS:
        kind, entries = _ROOT_KINDS[root[1]], _xml_entries(body[body.index(b"<") :], url)
    elif expected and body[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"http://", b"https://")):
        kind, entries = Kind.SITEMAP, (Entry(line.decode("utf-8-sig", "replace").strip()) for line in io.BytesIO(body))
    else:
        return None
    taken = [entry for entry, _ in zip(filter(lambda e: e.url, entries), range(MOST_ENTRIES + 1), strict=False)]
    return Listing(kind, taken[:MOST_ENTRIES], len(taken) > MOST_ENTRIES)


def _unpacked(body: bytes) -> bytes:
    try:
        unpacked = zlib.decompressobj(wbits=31).decompress(body, MOST_BYTES + 1)
    except zlib.error:
        return b""
    if len(unpacked) > MOST_BYTES:
        raise TooLarge
    return unpacked


def _xml_entries(xml: bytes, base: str) -> Iterator[Entry]:
    # Sitemaps made by string joining leave & unescaped, and a recovering parser would cut the address there.
    xml = _BARE_AMPERSAND.sub(lambda found: b"&amp;" if found[0] == b"&" else found[0], xml)
    elements = etree.iterparse(
        io.BytesIO(xml),
        tag=("{*}url", "{*}sitemap", "{*}item", "{*}entry"),
        resolve_entities=False,
        no_network=True,
        recover=True,
    )
    try:
        for _, element in elements:
            kind = Kind.SITEMAP if etree.QName(element).localname == "sitemap" else Kind.PAGE
            if reference := _reference(element):
                title = " ".join((element.findtext(".//{*}title") or "").split())
                yield Entry(_absolute(element.base or "", base, reference), title[:200], kind)
            element.clear()
    except etree.XMLSyntaxError:
        return  # what came before the damage is still good


def _reference(element: Any) -> str:
    for child in element.iterchildren("{*}loc", "{*}link"):
        # A child is an entity that was not expanded, without which the address is not whole.
        if (
            not len(child)
            and child.get("rel", "alternate") == "alternate"
            and (found := child.get("href") or child.text)
        ):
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
