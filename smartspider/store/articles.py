"""The text of articles, and the index that finds candidates for copies."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from smartspider.base.article import Article, count_words
from smartspider.store import options
from smartspider.store.schema import articles, fingerprints, tags, urls
from smartspider.store.statements import in_chunks, insert_rows, marks
from smartspider.visits.outcomes import Status

FIELDS = [field.name for field in fields(Article)]
_COLUMNS = [articles.c[name] for name in FIELDS]
_PAGE = 1000

_LOAD = select(*_COLUMNS).where(articles.c.url_id == bindparam("id"))
_REMOVE = delete(articles).where(articles.c.url_id == bindparam("id"))
_INSERT = insert(articles)
_KEYS = fingerprints.c.key.in_(bindparam("keys", expanding=True))
_DROP_KEYS = delete(fingerprints).where(_KEYS)
_UNINDEX = delete(fingerprints).where(_KEYS, fingerprints.c.url_id == bindparam("id"))


def load(connection: Connection, url_id: int) -> Article | None:
    row = connection.execute(_LOAD, {"id": url_id}).first()
    return Article(*row) if row else None


def add(connection: Connection, url_id: int, article: Article, change: int) -> None:
    values = {name: getattr(article, name) for name in FIELDS}
    connection.execute(_INSERT, values | {"url_id": url_id, "change": change, "words": count_words(article.text)})


def remove(connection: Connection, url_id: int) -> None:
    connection.execute(_REMOVE, {"id": url_id})


def note_change(connection: Connection, ids: Sequence[int]) -> None:
    """Makes them count as changed now, though their text is as it was."""
    if ids:
        set_change(connection, ids, options.count_change(connection))


def set_change(connection: Connection, ids: Sequence[int], change: int) -> None:
    for chunk in in_chunks(ids):
        connection.execute(update(articles).where(articles.c.url_id.in_(chunk)).values(change=change))


def exist(connection: Connection) -> bool:
    return connection.scalar(select(articles.c.url_id).limit(1)) is not None


def with_status(connection: Connection, *statuses: Status) -> Iterator[tuple[int, Article]]:
    """Read a page at a time, so that the caller may write between articles."""
    query = select(articles.c.url_id, *_COLUMNS).join_from(articles, urls, urls.c.id == articles.c.url_id)
    query = query.where(urls.c.status.in_(statuses)).order_by(articles.c.url_id).limit(_PAGE)
    last = -1
    while rows := connection.execute(query.where(articles.c.url_id > last)).all():
        yield from ((row.url_id, Article(*row[1:])) for row in rows)
        last = rows[-1].url_id


def spread_of_kept(
    connection: Connection, most: int, topic: str | None = None, outdated: bool | None = None
) -> list[Article]:
    """Kept articles, or those of one topic, at even steps from the first to the last."""
    query = select(urls.c.id).where(urls.c.status == Status.KEPT).order_by(urls.c.id)
    if outdated is not None:
        query = query.where(urls.c.outdated == outdated)
    if topic:
        query = query.where(urls.c.id.in_(select(tags.c.url_id).where(tags.c.topic == topic)))
    ids = connection.scalars(query).all()
    count = min(most, len(ids))
    return [article for n in range(count) if (article := load(connection, ids[n * len(ids) // count]))]


def holders(connection: Connection, keys: Sequence[int]) -> Sequence[Any]:
    """A (key, url_id, digest) row for each kept article that is indexed under one of `keys`."""
    # Plain SQL: this runs for every article, and expanding the list through SQLAlchemy costs more than the query.
    query = f"SELECT key, url_id, digest FROM fingerprints WHERE key IN {marks(connection, len(keys))}"
    return connection.exec_driver_sql(query, tuple(keys)).all()


def holder_ids(connection: Connection, keys: Sequence[int]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each of `keys` that has holders, with their ids. Joining these costs far less than a row for each."""
    joined = "group_concat(url_id)" if connection.dialect.name == "sqlite" else "string_agg(url_id::text, ',')"
    for chunk in in_chunks(keys):
        query = f"SELECT key, {joined} FROM fingerprints WHERE key IN {marks(connection, len(chunk))} GROUP BY key"
        for key, ids in connection.exec_driver_sql(query, tuple(chunk)).all():
            yield key, tuple(map(int, ids.split(",")))


def index(connection: Connection, rows: Sequence[tuple[int, int, bytes]]) -> None:
    insert_rows(connection, fingerprints, "key, url_id, digest", rows)


def unindex(connection: Connection, url_id: int, keys: Sequence[int]) -> None:
    connection.execute(_UNINDEX, {"keys": keys, "id": url_id})


def drop_keys(connection: Connection, keys: Sequence[int]) -> None:
    for chunk in in_chunks(keys):
        connection.execute(_DROP_KEYS, {"keys": chunk})


def clear_index(connection: Connection) -> None:
    connection.execute(delete(fingerprints))
