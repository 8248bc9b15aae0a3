"""The user's word on whether a page fits a topic, and the text that it was given for."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from smartspider.base.article import Article
from smartspider.store import reserve
from smartspider.store.frontier import change_all
from smartspider.store.schema import marked_texts, marks, urls
from smartspider.store.statements import in_chunks
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import STORED, Status

# Before the key of a removed topic, whose marks wait for its return. No name has this character.
_SHELVED = "~"
_IN_FORCE = ~marks.c.topic.startswith(_SHELVED)
_OWN = marks.c.copy_of.is_(None) & _IN_FORCE
_EVERY_OF_PAGE = select(marks).where(marks.c.url_id == bindparam("id")).order_by(marks.c.topic)
_OF_PAGE = _EVERY_OF_PAGE.where(_IN_FORCE)
_SENT_TO = select(urls.c.id).join_from(urls, marks, marks.c.url_id == urls.c.id).where(marks.c.copy_of.is_(None))
_SENT_TO = _SENT_TO.where(urls.c.redirect_to == bindparam("id")).distinct().order_by(urls.c.id)


class Mark(NamedTuple):
    url_id: int
    topic: str  # its key: MAIN is the main topic, or the whole of a collection that has none
    relevant: bool
    marked_at: str
    copy_of: int | None = None  # the marked page whose mark this one shares
    fitted_by: str | None = None  # names the rules under which this text had the topic, before it was marked


def answers(connection: Connection, topic: str = MAIN) -> list[tuple[Article, bool]]:
    """The marked pages whose text is held, oldest first, each with whether it is relevant."""
    query = select(marked_texts.c.article, marks.c.relevant).where(marks.c.topic == topic, _OWN)
    query = query.join_from(marks, marked_texts, marked_texts.c.url_id == marks.c.url_id)
    rows = connection.execute(query.order_by(marks.c.marked_at, marks.c.url_id))
    return [(reserve.unpacked(row.article), row.relevant) for row in rows]


def ids(connection: Connection, topic: str = MAIN) -> set[int]:
    """The pages that are marked for a topic, with the copies that share a mark."""
    return set(connection.scalars(select(marks.c.url_id).where(marks.c.topic == topic)))


def corrected(connection: Connection, topic: str, fitting: Iterable[int]) -> set[int]:
    """The stored articles that fit a topic, given those that its words accept."""
    query = select(urls.c.id).join_from(urls, marks, marks.c.url_id == urls.c.id)
    relevant = connection.scalars(query.where(marks.c.topic == topic, marks.c.relevant, urls.c.status.in_(STORED)))
    return set(relevant) | (set(fitting) - ids(connection, topic))


def exist(connection: Connection) -> bool:
    return connection.scalar(select(marks.c.url_id).limit(1)) is not None


def of_page(connection: Connection, url_id: int, shelved_too: bool = False) -> list[Mark]:
    return [Mark(*row) for row in connection.execute(_EVERY_OF_PAGE if shelved_too else _OF_PAGE, {"id": url_id})]


def sent_to(connection: Connection, url_id: int) -> list[int]:
    """The marked pages that redirect to this one."""
    return list(connection.scalars(_SENT_TO, {"id": url_id}))


def sharers(connection: Connection, url_id: int) -> list[int]:
    query = select(marks.c.url_id).where(marks.c.copy_of == url_id).distinct().order_by(marks.c.url_id)
    return list(connection.scalars(query))


def rejected(connection: Connection) -> list[int]:
    """The pages that have no stored article, and that the user marked irrelevant."""
    query = select(urls.c.id).join_from(urls, marks, marks.c.url_id == urls.c.id).distinct()
    return list(connection.scalars(query.where(_OWN, ~marks.c.relevant, urls.c.status.not_in(STORED))))


def listed(connection: Connection, topic: str | None = None) -> Sequence[Any]:
    """The newest first."""
    query = select(urls.c.url, urls.c.title, urls.c.status, marks.c.topic, marks.c.relevant, marks.c.marked_at)
    query = query.join_from(marks, urls, urls.c.id == marks.c.url_id).where(_OWN)
    query = query if topic is None else query.where(marks.c.topic == topic)
    return connection.execute(query.order_by(marks.c.marked_at.desc(), urls.c.id, marks.c.topic)).all()


def count(connection: Connection) -> dict[str, int]:
    query = select(marks.c.relevant, func.count()).where(_OWN).group_by(marks.c.relevant)
    counts = dict(connection.execute(query).all())
    return {"relevant": counts.get(True, 0), "irrelevant": counts.get(False, 0)}


def save(connection: Connection, mark: Mark) -> None:
    remove(connection, mark.url_id, mark.topic)
    connection.execute(insert(marks).values(mark._asdict()))


def remove(connection: Connection, url_id: int, topic: str) -> None:
    connection.execute(delete(marks).where(marks.c.url_id == url_id, marks.c.topic == topic))


def remove_topic(connection: Connection, topic: str) -> None:
    """Its marks count for nothing until `restore_topic`."""
    connection.execute(update(marks).where(marks.c.topic == topic).values(topic=_SHELVED + topic))


def restore_topic(connection: Connection, topic: str) -> None:
    connection.execute(update(marks).where(marks.c.topic == _SHELVED + topic).values(topic=topic))


def remove_where_overridden(connection: Connection, topic: str) -> None:
    """The marks that say irrelevant of an article which another topic keeps."""
    stored = select(urls.c.id).where(urls.c.id == marks.c.url_id, urls.c.status.in_(STORED)).exists()
    connection.execute(delete(marks).where(marks.c.topic == topic, ~marks.c.relevant, stored))


def move(connection: Connection, old: int, new: int) -> None:
    """For a page that has another address now. A mark that was made at the new one stands."""
    own = {mark.topic for mark in of_page(connection, new, shelved_too=True) if not mark.copy_of}
    for mark in of_page(connection, old, shelved_too=True):
        remove(connection, old, mark.topic)
        if mark.topic not in own and not mark.copy_of:
            save(connection, mark._replace(url_id=new))
    connection.execute(update(marks).where(marks.c.copy_of == old).values(copy_of=new))


def text(connection: Connection, url_id: int) -> Article | None:
    packed = connection.scalar(select(marked_texts.c.article).where(marked_texts.c.url_id == url_id))
    return reserve.unpacked(packed) if packed else None


def with_text(connection: Connection, url_ids: Sequence[int]) -> list[int]:
    return list(connection.scalars(select(marked_texts.c.url_id).where(marked_texts.c.url_id.in_(url_ids))))


def keep_text(connection: Connection, url_id: int, article: Article) -> None:
    drop_text(connection, url_id)
    connection.execute(insert(marked_texts).values(url_id=url_id, article=reserve.packed(article)))


def drop_text(connection: Connection, url_id: int) -> None:
    connection.execute(delete(marked_texts).where(marked_texts.c.url_id == url_id))


def ask_for_texts(connection: Connection) -> None:
    """Makes due the crawled pages that are marked relevant, and still off topic for want of their text."""
    is_relevant = urls.c.id.in_(select(marks.c.url_id).where(marks.c.relevant, _IN_FORCE))
    wanted = is_relevant & (urls.c.status == Status.OFF_TOPIC)
    change_all(connection, wanted & urls.c.depth.is_not(None), {"due": True, "etag": None, "last_modified": None})


def forget(connection: Connection, url_ids: Sequence[int]) -> None:
    """A copy that shared the mark of one of them keeps it as its own."""
    for chunk in in_chunks(url_ids):
        connection.execute(delete(marks).where(marks.c.url_id.in_(chunk)))
        connection.execute(delete(marked_texts).where(marked_texts.c.url_id.in_(chunk)))
        connection.execute(update(marks).where(marks.c.copy_of.in_(chunk)).values(copy_of=None))
