"""A search for other programs to read: CSV, an Atom feed, and the OpenSearch description."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from indexer.ranking.results import Hit
from smartspider.base.errors import UserError
from smartspider.exchange.spreadsheet import csv_chunks
from smartspider.web.asking import Asked, AskedInUrl
from smartspider.web.holdings import Holdings
from smartspider.web.rendering import holdings_of, render
from smartspider.web.turns import in_turn, turns_of

FEED_ENTRIES = 50
_COLUMNS = ("rank", "title", "url", "site", "published", "language", "score", "snippet", "also_at")

router = APIRouter()


class Download(Asked):
    delimiter: Literal["comma", "semicolon"] = "comma"


@router.get("/search.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
@in_turn
def download(request: Request, wanted: Annotated[Download, Query()]) -> Response:
    """Every hit, whatever `limit` and `offset` say. `delimiter=semicolon` suits Excel set to Indonesian."""
    searcher = holdings_of(request).searcher()
    hits = wanted.or_everything().every_hit(searcher)
    columns = (*_COLUMNS, "by_meaning") if searcher.has_vectors() and wanted.is_on("meaning") else _COLUMNS
    chunks = csv_chunks(columns, _rows(hits, columns), delimiter=";" if wanted.delimiter == "semicolon" else ",")
    # The byte order mark and the first rows are made now, while a failure can still be the answer.
    body = turns_of(request).stream(next(chunks) + next(chunks), chunks)
    return StreamingResponse(body, 200, {"Content-Disposition": 'attachment; filename="smartspider.csv"'}, "text/csv")


@router.get("/feed.atom", response_class=Response, responses={200: {"content": {"application/atom+xml": {}}}})
@in_turn
def feed(request: Request, asked: AskedInUrl) -> Response:
    """The 50 newest hits. Without a query, the newest articles."""
    holdings = holdings_of(request)
    asked = asked.model_copy(update={"sort": "date"})
    hits = asked.or_everything().answer(holdings.searcher(), limit=FEED_ENTRIES, offset=0).hits
    now = datetime.now(UTC).replace(microsecond=0)
    fetched = _fetch_times(holdings, [hit for hit in hits if not hit.published])
    entries = [(hit, _moment(hit.published or fetched.get(hit.url)) or now) for hit in hits]
    updated = max((moment for _, moment in entries), default=now)
    return render(request, "feed.xml", 200, "application/atom+xml", asked=asked, entries=entries, updated=updated)


@router.get("/opensearch.xml", include_in_schema=False)
def opensearch(request: Request) -> Response:
    return render(request, "opensearch.xml", 200, "application/opensearchdescription+xml")


def _rows(hits: Iterable[Hit], columns: Sequence[str]) -> Iterator[tuple[object, ...]]:
    for rank, hit in enumerate(hits, 1):
        cells = hit._asdict() | {"rank": rank, "score": round(hit.score, 4), "also_at": " ".join(hit.also_at)}
        yield tuple(cells[name] for name in columns)


def _fetch_times(holdings: Holdings, undated: Sequence[Hit]) -> dict[str, str]:
    """Atom needs a time for each entry, and one that moved would make old articles look new."""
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
