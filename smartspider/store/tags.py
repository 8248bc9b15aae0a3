"""Which topics each stored article fits."""

from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, bindparam, delete, func, select, update

from smartspider.store import options
from smartspider.store.schema import articles, tags, urls
from smartspider.store.statements import in_chunks, insert_rows
from smartspider.visits.outcomes import Status

_OF = select(tags.c.topic).where(tags.c.url_id == bindparam("id")).order_by(tags.c.topic)
_REMOVE = delete(tags).where(tags.c.url_id == bindparam("id"))


def of(connection: Connection, url_id: int) -> list[str]:
    return list(connection.scalars(_OF, {"id": url_id}))


def add(connection: Connection, url_id: int, names: Iterable[str]) -> None:
    """For an article that is being written, and so is new to the indexer anyway."""
    insert_rows(connection, tags, "url_id, topic", [(url_id, name) for name in names])


def remove(connection: Connection, url_id: int) -> None:
    connection.execute(_REMOVE, {"id": url_id})


def ids(connection: Connection, name: str) -> set[int]:
    return set(connection.scalars(select(tags.c.url_id).where(tags.c.topic == name)))


def change(connection: Connection, name: str, gained: Sequence[int] = (), lost: Sequence[int] = ()) -> None:
    """Gives one topic's tag to stored articles and takes it from others, and tells the indexer of both."""
    if not (gained or lost):
        return
    insert_rows(connection, tags, "url_id, topic", [(url_id, name) for url_id in gained])
    for chunk in in_chunks(lost):
        connection.execute(delete(tags).where(tags.c.topic == name, tags.c.url_id.in_(chunk)))
    count = options.count_change(connection)
    for chunk in in_chunks([*gained, *lost]):
        connection.execute(update(articles).where(articles.c.url_id.in_(chunk)).values(change=count))


def give_only_to(connection: Connection, name: str, fitting: Iterable[int]) -> None:
    before, after = ids(connection, name), set(fitting)
    change(connection, name, sorted(after - before), sorted(before - after))


def counts(connection: Connection) -> dict[str, int]:
    """The kept articles of each topic that has any."""
    query = select(tags.c.topic, func.count()).join_from(tags, urls, urls.c.id == tags.c.url_id)
    return dict(connection.execute(query.where(urls.c.status == Status.KEPT).group_by(tags.c.topic)).all())


def count_untagged(connection: Connection) -> int:
    tagged = select(tags.c.url_id).where(tags.c.url_id == urls.c.id).exists()
    return connection.execute(select(func.count()).where(urls.c.status == Status.KEPT, ~tagged)).scalar_one()
