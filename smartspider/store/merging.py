"""Reading one collection's rows, and writing them into another, where the same URL has another id."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from sqlalchemy import Connection, Row, delete, select

from smartspider.store.frontier import by_key
from smartspider.store.schema import links, marks, metadata, tags, urls
from smartspider.store.statements import EACH, insert_rows, rows_for

Values = dict[str, Any]
OfUrls = Literal["articles", "tags", "marks", "marked_texts", "reserve", "parts"]  # the tables that have a `url_id`
OfNoUrl = Literal["shapes", "topic_definitions"]

_URLS_AT_ONCE = 500
_ROWS_AT_ONCE = 5000


def url_batches(connection: Connection) -> Iterator[Sequence[Row[Any]]]:
    query, last = select(urls).order_by(urls.c.id).limit(_URLS_AT_ONCE), -1
    while rows := connection.execute(query.where(urls.c.id > last)).all():
        yield rows
        last = rows[-1].id


def has_urls(connection: Connection) -> bool:
    return connection.scalar(select(urls.c.id).limit(1)) is not None


def counterparts(source: Connection, target: Connection, ids: Iterable[int | None]) -> dict[int, Row[Any]]:
    """The target's rows, by the ids that their URLs have in the source."""
    keys = select(urls.c.key, urls.c.id).where(urls.c.id.in_(EACH))
    theirs = {row.key: row.id for row in rows_for(source, keys, sorted(filter(None, set(ids))))}
    return {theirs[key]: row for key, row in by_key(target, list(theirs)).items()}


def of_urls(connection: Connection, name: OfUrls, ids: Sequence[int]) -> dict[int, list[Values]]:
    """Whole rows, so that a new column is merged too."""
    table = metadata.tables[name]
    found: dict[int, list[Values]] = {}
    for row in rows_for(connection, select(table).where(table.c.url_id.in_(EACH)), ids):
        found.setdefault(row.url_id, []).append(row._asdict())
    return found


def add(
    connection: Connection, name: OfUrls | OfNoUrl | Literal["urls", "links"], rows: Sequence[Mapping[str, Any]]
) -> None:
    """Those that are not there yet. They all have the same columns, in the same order."""
    if rows:
        insert_rows(connection, metadata.tables[name], ", ".join(rows[0]), [tuple(row.values()) for row in rows])


def remove(connection: Connection, name: OfUrls, url_id: int) -> None:
    table = metadata.tables[name]
    connection.execute(delete(table).where(table.c.url_id == url_id))


def tags_of_copies(connection: Connection, mark: int) -> dict[str, list[int]]:
    """By topic, the kept pages that lack it though their copy from the other collection has it. A "no" stands."""
    copy, own = urls.alias("copy"), tags.alias("own")
    lacks = ~select(own).where(own.c.url_id == urls.c.id, own.c.topic == tags.c.topic).exists()
    is_across = urls.c.changed_by.is_distinct_from(mark) != copy.c.changed_by.is_distinct_from(mark)
    pairs = select(tags.c.topic, urls.c.id).join_from(copy, urls, copy.c.duplicate_of == urls.c.id)
    is_marked = select(marks).where(marks.c.url_id == urls.c.id, ~marks.c.relevant).exists()
    query = pairs.join(tags, tags.c.url_id == copy.c.id).where(is_across, lacks, ~is_marked)
    lacking: dict[str, list[int]] = {}
    for topic, url_id in connection.execute(query.distinct()):
        lacking.setdefault(topic, []).append(url_id)
    return lacking


def with_links(connection: Connection, ids: Sequence[int]) -> set[int]:
    query = select(links.c.source_id).where(links.c.source_id.in_(EACH)).distinct()
    return {row.source_id for row in rows_for(connection, query, ids)}


def links_from(connection: Connection, ids: Sequence[int]) -> Iterator[list[Values]]:
    query = select(links).where(links.c.source_id.in_(ids)).execution_options(yield_per=_ROWS_AT_ONCE)
    return ([row._asdict() for row in rows] for rows in connection.execute(query).partitions())


def copy_missing(source: Connection, target: Connection, name: OfNoUrl) -> None:
    table = metadata.tables[name]
    for rows in source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
        add(target, name, [row._asdict() for row in rows])
