"""A search for other programs to read: CSV, a workbook, an Atom feed, and the OpenSearch description."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import islice
from typing import Annotated, Literal, NamedTuple

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from indexer.io.spreadsheet import csv_chunks
from indexer.ranking.hit_table import hit_columns, hit_rows
from indexer.ranking.results import Hit
from indexer.searcher import Searcher
from smartspider.base.errors import UserError
from smartspider.exchange.workbook import MEDIA_TYPE, xlsx_chunks
from smartspider.web.asking import Asked, AskedInUrl
from smartspider.web.holdings import Holdings
from smartspider.web.rendering import holdings_of, render
from smartspider.web.turns import in_turn, turns_of

FEED_ENTRIES = 50

router = APIRouter()


class Entry(NamedTuple):
    id: str
    hit: Hit
    published: datetime | None
    updated: datetime


class Download(Asked):
    delimiter: Literal["comma", "semicolon"] = "comma"


@router.get("/search.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
@in_turn
def download(request: Request, wanted: Annotated[Download, Query()]) -> Response:
    """Every hit, whatever `limit` and `offset` say. `delimiter=semicolon` suits Excel set to Indonesian."""
    chunks = csv_chunks(*_table(request, wanted), delimiter=";" if wanted.delimiter == "semicolon" else ",")
    return _attachment(request, chunks, "csv", "text/csv")


@router.get("/search.xlsx", response_class=Response, responses={200: {"content": {MEDIA_TYPE: {}}}})
@in_turn
def workbook(request: Request, asked: AskedInUrl) -> Response:
    """Every hit, as an Excel workbook."""
    return _attachment(request, xlsx_chunks(*_table(request, asked)), "xlsx", MEDIA_TYPE)


@router.get("/feed.atom", response_class=Response, responses={200: {"content": {"application/atom+xml": {}}}})
@in_turn
def feed(request: Request, asked: AskedInUrl) -> Response:
    """The 50 hits that were first seen last. Without a query, all articles are hits."""
    holdings = holdings_of(request)
    asked = asked.model_copy(update={"sort": "seen"})
    searcher = holdings.searcher()
    # A subscriber does not want to hear of articles that only resemble the hits of the day.
    plain = asked.model_copy(update={"feedback": bool(asked.feedback)})
    hits = plain.or_everything().answer(searcher, limit=FEED_ENTRIES, offset=0).hits
    now = datetime.now(UTC).replace(microsecond=0)
    fetched = _fetch_times(holdings, [hit for hit in hits if not (hit.first_seen or hit.published)])
    entries = [
        Entry(
            _id_of(hit, searcher),
            hit,
            _moment(hit.published),
            _moment(hit.first_seen or hit.published or fetched.get(hit.url)) or now,
        )
        for hit in hits
    ]
    updated = max((entry.updated for entry in entries), default=now)
    return render(request, "feed.xml", 200, "application/atom+xml", asked=asked, entries=entries, updated=updated)


@router.get("/opensearch.xml", include_in_schema=False)
def opensearch(request: Request) -> Response:
    return render(request, "opensearch.xml", 200, "application/opensearchdescription+xml")


def _table(request: Request, asked: Asked) -> tuple[Sequence[str], Iterator[list[object]]]:
    searcher = holdings_of(request).searcher()
    columns = hit_columns(searcher.has_vectors() and asked.is_on("meaning"))
    return columns, hit_rows(asked.or_everything().every_hit(searcher), columns)


def _attachment(request: Request, chunks: Iterator[bytes], ending: str, media_type: str) -> Response:
    # The first rows, after a byte order mark, are made now, while a failure can still be the answer.
    body = turns_of(request).stream(b"".join(islice(chunks, 2)), chunks)
    return StreamingResponse(
        body, 200, {"Content-Disposition": f'attachment; filename="smartspider.{ending}"'}, media_type
    )


def _id_of(hit: Hit, searcher: Searcher) -> str:
    """A copy that took over is the same entry, unless the first address now has an article of its own."""
    there = searcher.article(hit.first_url) if hit.first_url else None
    return hit.url if there and there.url != hit.url else hit.first_url or hit.url


def _fetch_times(holdings: Holdings, undated: Sequence[Hit]) -> dict[str, str]:
    """An older model lacks first sight. Atom needs a time, and one that moved would make old articles look new."""
    if undated:
        with suppress(UserError), holdings.snapshot() as snapshot:
            return {hit.url: row.fetched_at for hit in undated if (row := snapshot.find(hit.url))}
    return {}


def _moment(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
