"""The sample of pages from which a topic is learned. It is all that learning needs after a restart."""

from collections.abc import Mapping, Sequence

from sqlalchemy import Connection, delete, func, insert, select, update

from smartspider.store.schema import examples, learning, urls
from smartspider.store.statements import in_chunks, insert_rows
from smartspider.topics.examples import Example, lot_of
from smartspider.visits.outcomes import Status

MOST_EXAMPLES = 3000


def basis(connection: Connection) -> str | None:
    """What the examples were scored by."""
    found: str | None = connection.scalar(select(learning.c.basis))
    return found


def start_again(connection: Connection, new_basis: str | None) -> None:
    connection.execute(delete(examples))
    connection.execute(delete(learning))
    if new_basis:
        connection.execute(insert(learning).values(basis=new_basis, highest_lot=2**62))


def offer(connection: Connection, pages: Mapping[str, Example]) -> list[Example]:
    """Takes pages by their URLs' keys. Returns those that are new in the sample."""
    highest = connection.execute(select(learning.c.highest_lot)).scalar_one()
    lots = {key: lot_of(page.words) for key, page in pages.items()}
    held = select(examples.c.key, examples.c.lot)
    before = {
        key: lot
        for keys in in_chunks(list(pages))
        for key, lot in connection.execute(held.where(examples.c.key.in_(keys)))
    }
    remove(connection, [key for key, lot in before.items() if lot != lots[key]])
    drawn = [key for key, lot in lots.items() if lot <= highest and lot != before.get(key) and pages[key].words]
    insert_rows(connection, examples, "key, lot, strength, words", [(key, lots[key], *pages[key]) for key in drawn])
    surplus = select(examples.c.lot).order_by(examples.c.lot).offset(MOST_EXAMPLES).limit(1)
    if drawn and (first_out := connection.scalar(surplus)) is not None:
        highest = first_out - 1
        connection.execute(delete(examples).where(examples.c.lot > highest))
        connection.execute(update(learning).values(highest_lot=highest))
    # A copy of an example has the same lot, and was not inserted.
    taken = [key for keys in in_chunks(drawn) for key in connection.scalars(held.where(examples.c.key.in_(keys)))]
    return [pages[key] for key in taken]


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
