"""A URL and its article as one record: what `export` and `scrapy crawl -O` write."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from indexer.io import fields
from smartspider.base.article import Article, count_words
from smartspider.base.phrases import plain
from smartspider.store import marks, reserve
from smartspider.store.schema import articles, marked_texts, tags, urls
from smartspider.store.schema import reserve as reserved
from smartspider.visits.outcomes import Status
from smartspider.visits.visit import Outcome, Visit

_BEFORE_FIRST_SEEN = 4  # Fields after these go last, so that no column of an export ever moves.
_AMOUNTS = [field.name for field in fields.FIELDS if field.kind == "number"]
_BETWEEN = "\x1f"
_TOPICS = select(func.aggregate_strings(tags.c.topic, _BETWEEN)).where(tags.c.url_id == urls.c.id)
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
    *(articles.c[name] for name in fields.NAMES[:_BEFORE_FIRST_SEEN]),
    urls.c.first_seen,
    _TOPICS.scalar_subquery().label("topics"),
    *(articles.c[name] for name in fields.NAMES[_BEFORE_FIRST_SEEN:]),
    articles.c.outline,
    articles.c.extra,
).select_from(
    urls.outerjoin(articles, articles.c.url_id == urls.c.id).outerjoin(_kept, _kept.c.id == urls.c.duplicate_of)
)
_COLUMNS = tuple(str(column.name) for column in _RECORDS.selected_columns)
FIELDS = (*_COLUMNS, "words", "digest")
SPREADSHEET_FIELDS = tuple(name for name in FIELDS if name != "outline")  # which is for programs


def stored_records(
    connection: Connection, *, every_url: bool, since: datetime | None = None
) -> Iterator[dict[str, Any]]:
    """Copies come last, so that an import meets each kept article first and keeps the same one."""
    is_copy = urls.c.status == Status.DUPLICATE
    chosen = _RECORDS.where(urls.c.first_seen >= since.isoformat(timespec="seconds")) if since else _RECORDS
    for wanted in (~is_copy, is_copy) if every_url else (urls.c.status == Status.KEPT,):
        for row in connection.execute(chosen.where(wanted).order_by(urls.c.id).execution_options(yield_per=100)):
            yield _record(row)


def stored_record(connection: Connection, url_id: int) -> dict[str, Any]:
    return _record(connection.execute(_RECORDS.where(urls.c.id == url_id)).one())


def audited_records(connection: Connection, wanted: ColumnElement[bool]) -> Iterator[tuple[int, dict[str, Any]]]:
    """By id. A page without a stored article has the one that is held of it, if any."""
    is_held = urls.c.id.in_(select(reserved.c.url_id)) | urls.c.id.in_(select(marked_texts.c.url_id))
    query = _RECORDS.add_columns(urls.c.id, is_held.label("is_held")).where(wanted).order_by(urls.c.id)
    for row in connection.execute(query.execution_options(yield_per=100)):
        yield row.id, _record(row, held_article(connection, row.id) if row.is_held and row.text is None else None)


def held_article(connection: Connection, url_id: int) -> Article | None:
    """Of a page that was turned down: in the reserve, or with its mark."""
    return reserve.article(connection, url_id) or marks.text(connection, url_id)


def _measures(text: str | None) -> dict[str, Any]:
    if text is None:
        return {"words": None, "digest": None}
    return {"words": count_words(text), "digest": sha256(text.encode(errors="replace")).hexdigest()}


def _record(row: Row[Any], held: Article | None = None) -> dict[str, Any]:
    record = dict(zip(_COLUMNS, row, strict=False)) | (asdict(held) if held else {})
    record |= _measures(record["text"])
    record["extra"] = record["extra"] and json.loads(record["extra"])
    # A spreadsheet that takes the point for a mark of thousands would misread 8000000.0.
    record |= {name: int(record[name]) for name in _AMOUNTS if record[name] and float(record[name]).is_integer()}
    return record | {"topics": sorted(row.topics.split(_BETWEEN)) if row.topics else []}


def visit_record(visit: Visit, outcome: Outcome) -> dict[str, Any]:
    known = outcome._asdict() | {"url": visit.target.url, "site": visit.target.site, "score": visit.score}
    known |= {"status": outcome.status.value, "reason": plain(outcome.reason), "topics": sorted(visit.topics)}
    known |= _measures(visit.article.text if visit.article else None)
    return {name: known[name] if name in known else getattr(visit.article, name, None) for name in FIELDS}
