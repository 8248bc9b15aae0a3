"""Sitemaps and feeds, known by their bytes and not by their name or content type.

Entries are picked out one by one. An XML parser, even one that recovers, lets a slip spoil all that follows it.
"""

import gzip
import html
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from html.entities import html5
from itertools import chain, islice, pairwise
from typing import NamedTuple

from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding, read_bom, to_unicode

from smartspider.base.phrases import phrase
from smartspider.pages.cleaning import one_line
from smartspider.urls.resolving import Resolver
from smartspider.visits.outcomes import Kind

# The limits of the sitemap protocol.
MOST_BYTES = 50 * 2**20
MOST_ENTRIES = 50_000
MOST_GZIP_MEMBERS = 2 * MOST_ENTRIES

_GZIP = b"\x1f\x8b\x08"
_HEAD_BYTES = 2**16
_MOST_FIELDS = 1000  # of one entry
_UNKNOWN = "\ufffd"


def _tag(names: bytes) -> bytes:
    attributes = rb"""(?:"[^"<]*+"|'[^'<]*+'|[^<>])*+"""
    return rb"(?P<prefix>[\w.-]++:)?(?P<name>%b)(?=[\s/>])(?P<attributes>%b)>" % (names, attributes)


def _up_to(end: bytes, start: bytes) -> bytes:
    """Fails at the next `start`, so that what was never closed hides nothing and is scanned once."""
    return rb"(?:[^<\]-]++|(?!%b|%b).)*+" % (end, start)


_COMMENT = rb"<!--%b-->" % _up_to(b"-->", b"<!--")
_CDATA = rb"<!\[CDATA\[(?P<text>%b)\]\]>" % _up_to(rb"\]\]>", rb"<!\[CDATA\[")
_PROLOG = re.compile(rb"(?:[^<]++|%b|<(?=[?!]))*+" % _COMMENT, re.DOTALL)
_NOT_MARKUP = re.compile(_COMMENT + b"|" + _CDATA, re.DOTALL)
_ROOT = re.compile(b"<" + _tag(b"urlset|sitemapindex|rss|feed|RDF"))
_BOUNDS = {
    Kind.SITEMAP: re.compile(b"<(?P<end>/)?" + _tag(b"url|sitemap")),
    Kind.FEED: re.compile(b"<(?P<end>/)?" + _tag(b"item|entry")),
}
_CHANNEL = re.compile(b"<" + _tag(b"channel"))
# These have a link and a title of their own.
_NESTED = re.compile(rb"<(source|image)>%b</\1>" % _up_to(rb"</\1>", rb"<\1>"), re.DOTALL)
_FIELD = re.compile(
    b"<" + _tag(b"loc|link|guid|title|lastmod") + rb"(?P<text>[^<]*+)(?=<(?P<closed>/(?P=prefix)?(?P=name))?)"
)
_ATTRIBUTE = re.compile(rb"""(?<![\w:])([\w:]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"']++))""")
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|(\w{1,32};))")


class TooLarge(Exception):
    """The message is the reason, in plain words."""


class Entry(NamedTuple):
    url: str
    title: str = ""  # for a sitemap in an index, the last day on which it may have changed, and any time given
    kind: Kind = Kind.PAGE


class Listing(NamedTuple):
    kind: Kind
    entries: list[Entry]
    cut: bool


def is_listing(body: bytes) -> bool:
    """Whether it starts as a sitemap or a feed does."""
    head = unpacked(body[:_HEAD_BYTES], _HEAD_BYTES) if body.startswith(_GZIP) else body[:_HEAD_BYTES]
    return _root(_as_utf8(head, "") if read_bom(head)[0] else head, expected=False) is not None


def read_listing(body: bytes, url: str, content_type: str = "", *, expected: bool) -> Listing | None:
    """None if `body` is neither a sitemap nor a feed. A plain list of URLs is one only where that is `expected`."""
    if not expected and not is_listing(body):
        return None
    if body.startswith(_GZIP):
        if body.count(_GZIP) > MOST_GZIP_MEMBERS:
            raise TooLarge(phrase("listing.many_parts", n=MOST_GZIP_MEMBERS))
        if len(body := unpacked(body, MOST_BYTES)) > MOST_BYTES:
            raise TooLarge(phrase("listing.too_large", n=MOST_BYTES >> 20))
    body = _as_utf8(body, content_type)
    if root := _root(body[:_HEAD_BYTES], expected):
        kind = Kind.SITEMAP if root["name"] in (b"urlset", b"sitemapindex") else Kind.FEED
        entries = _xml_entries(body, kind, _based(url, root))
    elif body[:100].lstrip().startswith((b"http://", b"https://")):
        absolute, lines = Resolver("").resolve, re.finditer(rb"\S[^\r\n]*", body)
        kind, entries = Kind.SITEMAP, (Entry(_address(absolute(line[0].decode()))) for line in lines)
    else:
        return None
    taken = list(islice(entries, MOST_ENTRIES + 1))
    return Listing(kind, [entry for entry in taken[:MOST_ENTRIES] if entry.url], len(taken) > MOST_ENTRIES)


def unpacked(body: bytes, most_bytes: int) -> bytes:
    """All gzip members, up to any damage, and cut a little after `most_bytes`."""
    content = io.BytesIO()
    with suppress(OSError, EOFError, zlib.error), gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
        while content.tell() <= most_bytes and (part := file.read1(2**16)):
            content.write(part)
    return content.getvalue()


def _as_utf8(body: bytes, content_type: str) -> bytes:
    """RFC 7303, 3.2: the BOM, then the header, then the declaration. Servers mislabel UTF-8, so that comes first."""
    marked, bom = read_bom(body)
    body = body.removeprefix(bom or b"")
    if not marked and b"\0" not in body[:4]:
        with suppress(UnicodeDecodeError):
            body.decode()
            return body
    declared = html_body_declared_encoding(body[:200].lstrip())
    stated = [marked] if marked else [http_content_type_encoding(content_type), declared]
    return to_unicode(body, next((name for name in stated if name and name != "utf-8"), "utf-8")).encode()


def _root(head: bytes, expected: bool) -> re.Match[bytes] | None:
    if expected:  # a script may have printed a warning first
        return _ROOT.search(_NOT_MARKUP.sub(b"", head))
    prolog = _PROLOG.match(head)
    return prolog and _ROOT.match(head, prolog.end())


def _xml_entries(xml: bytes, kind: Kind, base: str) -> Iterator[Entry]:
    xml = _NOT_MARKUP.sub(lambda found: (found["text"] or b"").replace(b"&", b"&amp;").replace(b"<", b"&lt;"), xml)
    if channel := _CHANNEL.search(xml, 0, _HEAD_BYTES):
        base = _based(base, channel)
    for start, following in pairwise(chain(_BOUNDS[kind].finditer(xml), [None])):
        if start and not start["end"]:
            yield _entry(start, xml[start.end() : following.start() + 1 if following else None], base)


def _entry(start: re.Match[bytes], content: bytes, base: str) -> Entry:
    fields = list(islice(_FIELD.finditer(_NESTED.sub(b"", content)), _MOST_FIELDS))
    # Other namespaces hold pictures and translations, but also the title of a news item.
    # A bare tag that is never closed is more likely a word in a title.
    fields.sort(key=lambda field: (field["prefix"] != start["prefix"], not (field["closed"] or field["attributes"])))
    url = ""
    for field in (field for name in (b"loc", b"link", b"guid") for field in fields if field["name"] == name):
        if reference := _reference(field, start):
            url = _address(Resolver(_based(_based(base, start), field)).resolve(reference))
            break
    wanted = b"lastmod" if start["name"] == b"sitemap" else b"title"
    text = next((_text(field["text"]) for field in fields if field["name"] == wanted), "")
    return Entry(url, _last_change(text), Kind.SITEMAP) if wanted == b"lastmod" else Entry(url, one_line(text)[:200])


def _reference(field: re.Match[bytes], entry: re.Match[bytes]) -> str:
    attributes, text = _attributes(field), _text(field["text"])
    if field["name"] == b"link":
        return attributes.get(b"href", text) if attributes.get(b"rel", "alternate") == "alternate" else ""
    if field["name"] == b"guid":
        return text if attributes.get(b"isPermaLink") != "false" and text.startswith("http") else ""
    return text if field["prefix"] == entry["prefix"] else ""


def _address(url: str | None) -> str:
    """Empty if a part of it could not be read."""
    return url if url and "%EF%BF%BD" not in url else ""


def _based(base: str, tag: re.Match[bytes]) -> str:
    if b"xml:base" not in tag["attributes"]:
        return base
    return Resolver(base).resolve(_attributes(tag).get(b"xml:base")) or base


def _attributes(tag: re.Match[bytes]) -> dict[bytes, str]:
    return {name: _text(b"".join(value)) for name, *value in _ATTRIBUTE.findall(tag["attributes"])}


def _text(raw: bytes) -> str:
    """A bare & stands for itself, and an entity that the document declares is never expanded."""
    return _ENTITY.sub(
        lambda entity: html5.get(entity[1], _UNKNOWN) if entity[1] else html.unescape(entity[0]), raw.decode()
    ).strip()


def _last_change(lastmod: str) -> str:
    """A day later than it says, whatever its time zone. The time only tells one change of a day from the next."""
    try:
        return (date.fromisoformat(lastmod[:10]) + timedelta(days=1)).isoformat() + lastmod[10:40]
    except (ValueError, OverflowError):
        return ""
