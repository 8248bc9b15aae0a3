"""The sample of pages from which a topic is learned. It is all that learning needs after a restart."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from smartspider.store.schema import examples, learning, tags, urls
from smartspider.store.statements import EACH, in_chunks, insert_rows, rows_for
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import Status

Strengths = dict[str, float]  # by each topic's key


class Sampled(NamedTuple):
    key: str
    strengths: Strengths
    words: str


def strength_columns(strengths: Strengths) -> tuple[float, str | None]:
    """The columns `strength` and `strengths`: the highest, and each topic's unless the main one is alone."""
    return max(strengths.values(), default=0.0), None if strengths.keys() == {MAIN} else json.dumps(strengths)


def strengths_in(strength: float, strengths: str | None) -> Strengths:
    return dict(json.loads(strengths)) if strengths else {MAIN: strength}


def basis(connection: Connection) -> str | None:
    """What the examples were scored by."""
    found: str | None = connection.scalar(select(learning.c.basis))
    return found


def start_again(connection: Connection, new_basis: str | None) -> None:
    connection.execute(delete(examples))
    connection.execute(delete(learning))
    if new_basis:
        connection.execute(insert(learning).values(basis=new_basis, highest_lot=2**62))


def change_basis(connection: Connection, new_basis: str) -> None:
    connection.execute(update(learning).values(basis=new_basis, last_look=None))


def last_look(connection: Connection) -> str | None:
    found: str | None = connection.scalar(select(learning.c.last_look))
    return found


def note_look(connection: Connection, digest: str | None) -> None:
    connection.execute(update(learning).values(last_look=digest))


def state(connection: Connection) -> list[tuple[object, ...]]:
    """Differs once an example has come, gone or been scored otherwise."""
    query = select(examples.c.lot, examples.c.strength, examples.c.strengths).order_by(examples.c.lot)
    return list(map(tuple, connection.execute(query)))


def highest_lot(connection: Connection) -> int:
    return int(connection.execute(select(learning.c.highest_lot)).scalar_one())


def lots(connection: Connection, keys: Sequence[str]) -> dict[str, int]:
    held = select(examples.c.key, examples.c.lot).where(examples.c.key.in_(EACH))
    return {row.key: row.lot for row in rows_for(connection, held, keys)}


def holders(connection: Connection, of_lots: Sequence[int]) -> dict[int, Sampled]:
    """The examples that have these lots, without their words."""
    query = select(examples.c.lot, examples.c.key, examples.c.strength, examples.c.strengths)
    rows = rows_for(connection, query.where(examples.c.lot.in_(EACH)), of_lots)
    return {row.lot: Sampled(row.key, strengths_in(row.strength, row.strengths), "") for row in rows}


def add(connection: Connection, pages: Sequence[tuple[int, Sampled]], most: int) -> None:
    """Takes each with its lot. Leaves the `most` with the lowest lots."""
    rows = [(page.key, lot, *strength_columns(page.strengths), page.words) for lot, page in pages]
    insert_rows(connection, examples, "key, lot, strength, strengths, words", rows)
    surplus = select(examples.c.lot).order_by(examples.c.lot).offset(most).limit(1)
    if rows and (first_out := connection.scalar(surplus)) is not None:
        connection.execute(delete(examples).where(examples.c.lot >= first_out))
        connection.execute(update(learning).values(highest_lot=first_out - 1))


def score_again(connection: Connection, pages: Mapping[str, Strengths]) -> None:
    if pages:
        names = ("page", "strength", "strengths")
        values = [
            dict(zip(names, (key, *strength_columns(strengths)), strict=True)) for key, strengths in pages.items()
        ]
        connection.execute(update(examples).where(examples.c.key == bindparam("page")), values)


def remove(connection: Connection, keys: Sequence[str]) -> None:
    for chunk in in_chunks(keys):
        connection.execute(delete(examples).where(examples.c.key.in_(chunk)))


def remove_urls(connection: Connection, ids: Sequence[int]) -> None:
    connection.execute(delete(examples).where(examples.c.key.in_(select(urls.c.key).where(urls.c.id.in_(ids)))))


def count(connection: Connection) -> tuple[int, int]:
    """How many there are, and how many of them some topic's terms accept."""
    total, accepted = connection.execute(select(func.count(), func.count().filter(examples.c.strength >= 1))).one()
    return total, accepted


def load(connection: Connection) -> list[Sampled]:
    rows = connection.execute(select(examples).order_by(examples.c.lot))
    return [Sampled(row.key, strengths_in(row.strength, row.strengths), row.words) for row in rows]


def off_topic_words(connection: Connection, name: str | None = None) -> list[str]:
    """With a topic's name, the pages that were kept for other topics too."""
    query = select(examples.c.words).join_from(examples, urls, urls.c.key == examples.c.key)
    tagged = select(tags.c.url_id).where(tags.c.url_id == urls.c.id, tags.c.topic == name).exists()
    return list(connection.scalars(query.where(~tagged if name else urls.c.status == Status.OFF_TOPIC)))
