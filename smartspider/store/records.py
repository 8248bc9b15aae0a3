"""A URL and its article as one record: what `export` and `scrapy crawl -O` write."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Select, func, select

from smartspider.store.schema import articles, urls
from smartspider.visits.outcomes import Status
from smartspider.visits.visit import Outcome, Visit

_kept = urls.alias("kept")
_RECORDS: Select[Any] = select(
    urls.c.url,
    urls.c.status,
    urls.c.reason,
    urls.c.depth,
    func.coalesce(articles.c.title, urls.c.title).label("title"),
    articles.c.text,
    articles.c.language,
    articles.c.published,
    urls.c.fetched_at,
    urls.c.score,
    _kept.c.url.label("duplicate_of"),
    urls.c.site,
    articles.c.author,
    articles.c.organisation,
    articles.c.place,
    articles.c.expires,
).select_from(
    urls.outerjoin(articles, articles.c.url_id == urls.c.id).outerjoin(_kept, _kept.c.id == urls.c.duplicate_of)
)
FIELDS = tuple(str(column.name) for column in _RECORDS.selected_columns)


def stored_records(connection: Connection, *, every_url: bool) -> Iterator[dict[str, Any]]:
    """Copies come last, so that an import meets each kept article first and keeps the same one."""
    is_copy = urls.c.status == Status.DUPLICATE
    for wanted in (~is_copy, is_copy) if every_url else (urls.c.status == Status.KEPT,):
        for row in connection.execute(_RECORDS.where(wanted).order_by(urls.c.id).execution_options(yield_per=100)):
            yield dict(zip(FIELDS, row, strict=True))


def stored_record(connection: Connection, url_id: int) -> dict[str, Any]:
    return dict(zip(FIELDS, connection.execute(_RECORDS.where(urls.c.id == url_id)).one(), strict=True))


def visit_record(visit: Visit, outcome: Outcome) -> dict[str, Any]:
    known = outcome._asdict() | {"url": visit.target.url, "site": visit.target.site, "score": visit.score}
    known["status"] = outcome.status.value
    return {name: known[name] if name in known else getattr(visit.article, name, None) for name in FIELDS}
