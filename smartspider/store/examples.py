"""The sample of pages from which a topic is learned. It is all that learning needs after a restart."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from smartspider.store.schema import examples, learning, urls
from smartspider.store.statements import EACH, in_chunks, insert_rows, rows_for
from smartspider.topics.belief import Example
from smartspider.visits.outcomes import Status


def basis(connection: Connection) -> str | None:
    """What the examples were scored by."""
    found: str | None = connection.scalar(select(learning.c.basis))
    return found


def start_again(connection: Connection, new_basis: str | None) -> None:
    connection.execute(delete(examples))
    connection.execute(delete(learning))
    if new_basis:
        connection.execute(insert(learning).values(basis=new_basis, highest_lot=2**62))


def highest_lot(connection: Connection) -> int:
    return int(connection.execute(select(learning.c.highest_lot)).scalar_one())


def lots(connection: Connection, keys: Sequence[str]) -> dict[str, int]:
    held = select(examples.c.key, examples.c.lot).where(examples.c.key.in_(EACH))
    return {row.key: row.lot for row in rows_for(connection, held, keys)}


def add(connection: Connection, rows: Sequence[tuple[str, int, float, str]], most: int) -> None:
    """Leaves the `most` with the lowest lots."""
    insert_rows(connection, examples, "key, lot, strength, words", rows)
    surplus = select(examples.c.lot).order_by(examples.c.lot).offset(most).limit(1)
    if rows and (first_out := connection.scalar(surplus)) is not None:
        connection.execute(delete(examples).where(examples.c.lot >= first_out))
        connection.execute(update(learning).values(highest_lot=first_out - 1))


def remove(connection: Connection, keys: Sequence[str]) -> None:
    for chunk in in_chunks(keys):
        connection.execute(delete(examples).where(examples.c.key.in_(chunk)))


def remove_urls(connection: Connection, ids: Sequence[int]) -> None:
    connection.execute(delete(examples).where(examples.c.key.in_(select(urls.c.key).where(urls.c.id.in_(ids)))))


def count(connection: Connection) -> tuple[int, int]:
    """How many there are, and how many of them the topic's terms accept."""
    total, accepted = connection.execute(select(func.count(), func.count().filter(examples.c.strength >= 1))).one()
    return total, accepted


def load(connection: Connection) -> list[Example]:
    query = select(examples.c.strength, examples.c.words).order_by(examples.c.lot)
    return [Example(*row) for row in connection.execute(query)]


def off_topic_words(connection: Connection) -> list[str]:
    query = select(examples.c.words).join_from(examples, urls, urls.c.key == examples.c.key)
    return list(connection.scalars(query.where(urls.c.status == Status.OFF_TOPIC)))
