"""Reading the pages in a web archive (ISO 28500)."""

import io
import logging
import re
from collections.abc import Iterator
from typing import Any

from urllib3 import HTTPResponse
from urllib3.exceptions import DecodeError
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed
from warcio.recordloader import ArcWarcRecordLoader

from smartspider.base.phrases import joined, phrase
from smartspider.collection.hearsay import Revisit
from smartspider.exchange.entries import Entry
from smartspider.exchange.fields import in_utc, target_of
from smartspider.exchange.saved_page import MOST_PAGE_BYTES, TOO_LARGE, page_entry, redirect_entry
from smartspider.exchange.streams import Source
from smartspider.pages import File, Form, Unreadable, form_of, normalise_date, parse_html
from smartspider.urls.resolving import Resolver
from smartspider.visits.directives import header_directives, heed_noindex
from smartspider.visits.visit import Visit

_RECORD_START = re.compile(rb"WARC/\d\.\d+\r?\n")
_LONGEST_LINE = 2**18
_REPLIES = ("response", "resource", "revisit")
_REDIRECTS = ("301", "302", "303", "307", "308")

# It would print a faulty address as it is, control characters included.
logging.getLogger("warcio").setLevel(logging.ERROR)


class _Archive(io.BufferedReader):
    def readline(self, size: int | None = -1, /) -> bytes:
        return super().readline(size if size is not None and 0 <= size < _LONGEST_LINE else _LONGEST_LINE)

    def tell(self) -> int:
        return 0  # warcio asks, for a length that is not used here


def read_warc(source: Source) -> Iterator[Entry]:
    """warcio's iterator ends at the first faulty record. This looks for the start of the next one."""
    archive, loader = _Archive(source), ArcWarcRecordLoader(verify_http=False)
    number, astray = 0, False
    for line in iter(archive.readline, b""):
        if not _RECORD_START.fullmatch(line):
            if line.strip() and not astray:
                astray = True
                yield Entry(f"after record {number}", problem="bytes that belong to no record; the archive is damaged")
            continue
        number, astray = number + 1, False
        place = f"record {number}"
        try:
            record = loader.parse_record_stream(archive, line, "warc", no_record_parse=True)
            if record.length is None:
                raise ValueError("it states no length; the archive is damaged or cut short")
            url = record.rec_headers.get_header("WARC-Target-URI") or ""
            place += f" ({url[:200]})" if url else ""
            is_reply = record.rec_type in _REPLIES and url.lower().startswith(("http:", "https:"))
            block = record.raw_stream.read(MOST_PAGE_BYTES + _LONGEST_LINE) if is_reply else b""
            while record.raw_stream.read(_LONGEST_LINE):
                pass
            if record.raw_stream.limit:
                raise ValueError("the archive is cut short; get it again for the rest")
            if is_reply:
                yield _dated(_page(place, url, record, io.BytesIO(block), loader), record)
        except (ValueError, Unreadable, ArchiveLoadFailed) as error:
            astray = True
            yield Entry(place, problem=str(error)[:200])


def _time(record: Any, header: str = "WARC-Date") -> str | None:
    return in_utc(normalise_date(record.rec_headers.get_header(header) or ""))


def _dated(entry: Entry, record: Any) -> Entry:
    if entry.visit:
        entry.visit.fetched_at = _time(record)
        if not entry.visit.fetched_at:
            written = (record.rec_headers.get_header("WARC-Date") or "")[:60]
            return entry._replace(warning=f'"fetched_at" is the time of the import, as {written!r} is not a date')
    return entry


def _revisit(place: str, url: str, record: Any) -> Entry:
    at, same_as_at = _time(record), _time(record, "WARC-Refers-To-Date")
    key = target_of(url).key
    # One that repeats another address says nothing of the text that we hold of this one.
    is_own = target_of(record.rec_headers.get_header("WARC-Refers-To-Target-URI", url).strip("<>")).key == key
    return Entry(place, said=Revisit(key, at, same_as_at) if at and is_own else None)


def _page(place: str, url: str, record: Any, block: io.BytesIO, loader: Any) -> Entry:
    headers = record.rec_headers
    if record.rec_type != "resource":
        headers = loader.http_parser.parse(block) if record.length else None
        if headers and headers.get_statuscode() == "304":
            heed_noindex(visit := Visit(target_of(url)), _directives(headers))
            return Entry(place, visit=visit) if visit.status else _revisit(place, url, record)
        if headers and headers.get_statuscode() in _REDIRECTS and (location := headers.get_header("Location")):
            return redirect_entry(place, url, Resolver(url).resolve(location) or "")
        if record.rec_type == "revisit" and (not headers or headers.get_statuscode() == "200"):
            return _revisit(place, url, record)
        if not headers or headers.get_statuscode() != "200":
            return Entry(place)
        if refresh := Resolver(url).refresh(headers.get_header("Refresh") or "", url):
            return redirect_entry(place, url, refresh)
    content_type = headers.get_header("Content-Type") or ""
    if content_type.lower().startswith(("image/", "audio/", "video/", "font/")):
        return Entry(place)
    # Some archivers store the body decoded and keep the headers. Both steps leave such a body as it is.
    is_chunked = "chunked" in (headers.get_header("Transfer-Encoding") or "").lower()
    body = ChunkedDataReader(block).read() if is_chunked else block.read()
    body = _decoded(body, headers.get_header("Content-Encoding") or "")
    if not body or not (form := form_of(body, content_type)):
        return Entry(place)
    if max(len(body), record.length - _LONGEST_LINE) > MOST_PAGE_BYTES:
        raise ValueError(TOO_LARGE)
    page = parse_html(body, url, content_type) if form is Form.HTML else File(form, body, url)
    entry = page_entry(place, url, page, body, _directives(headers))
    if entry.visit and record.rec_headers.get_header("WARC-Truncated"):
        entry.visit.note = joined("; ", [entry.visit.note, phrase("page.archived_start")])
    return entry


def _directives(headers: Any) -> frozenset[str]:
    return header_directives(value for name, value in headers.headers if name.lower() == "x-robots-tag")


def _decoded(body: bytes, encodings: str) -> bytes:
    """Unpacks no more than it takes to tell that a page is too large, which warcio cannot."""
    reply = HTTPResponse(io.BytesIO(body), {"Content-Encoding": encodings}, preload_content=False)
    try:
        return reply.read(MOST_PAGE_BYTES + 1)
    except DecodeError:
        if b"\0" in body[:2000] or body.startswith(b"\x1f\x8b"):
            raise ValueError(f"its {encodings} body is damaged") from None
        return body
