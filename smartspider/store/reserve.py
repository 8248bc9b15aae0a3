"""The texts of the best off-topic pages, held for a second look."""

import json
import zlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, select, update

from smartspider.base.article import Article
from smartspider.base.phrases import from_json, to_json
from smartspider.store.examples import Strengths, strength_columns, strengths_in
from smartspider.store.schema import reserve
from smartspider.store.statements import in_chunks, insert_rows

_BEST_FIRST = (reserve.c.belief.desc(), reserve.c.url_id)


class Held(NamedTuple):
    url_id: int
    belief: float
    strengths: Strengths | None  # None until it has been scored by the present topics
    note: str
    article: Article


def belief_at(connection: Connection, place: int) -> float | None:
    """The best is in place 1."""
    belief: float | None = connection.scalar(select(reserve.c.belief).order_by(*_BEST_FIRST).offset(place - 1).limit(1))
    return belief


def add(connection: Connection, pages: Sequence[Held], most: int) -> list[int]:
    """Leaves the `most` best, and returns the others."""
    rows = [
        (
            url_id,
            belief,
            *(strength_columns(strengths) if strengths else (None, None)),
            note and to_json(note),
            packed(article),
        )
        for url_id, belief, strengths, note, article in pages
    ]
    insert_rows(connection, reserve, "url_id, belief, strength, strengths, note, article", rows)
    surplus = list(connection.scalars(select(reserve.c.url_id).order_by(*_BEST_FIRST).offset(most))) if rows else []
    remove(connection, surplus)
    return surplus


def ids(connection: Connection) -> list[int]:
    return list(connection.scalars(select(reserve.c.url_id).order_by(reserve.c.url_id)))


def held(connection: Connection, but: Container[int] = ()) -> Iterator[Held]:
    """Read a few at a time, so that the caller may write between them."""
    for chunk in in_chunks([url_id for url_id in ids(connection) if url_id not in but], 100):
        for row in connection.execute(select(reserve).where(reserve.c.url_id.in_(chunk))).all():
            strengths = None if row.strength is None else strengths_in(row.strength, row.strengths)
            yield Held(row.url_id, row.belief, strengths, row.note and from_json(row.note), unpacked(row.article))


def article(connection: Connection, url_id: int) -> Article | None:
    found = connection.scalar(select(reserve.c.article).where(reserve.c.url_id == url_id))
    return unpacked(found) if found else None


def rank_again(connection: Connection, ranks: Sequence[tuple[int, float, Strengths]]) -> None:
    """Takes each page's id, belief and strengths."""
    if ranks:
        names = ("id", "belief", "strength", "strengths")
        values = [
            dict(zip(names, (url_id, belief, *strength_columns(each)), strict=True)) for url_id, belief, each in ranks
        ]
        connection.execute(update(reserve).where(reserve.c.url_id == bindparam("id")), values)


def remove(connection: Connection, url_ids: Sequence[int]) -> None:
    for chunk in in_chunks(url_ids):
        connection.execute(delete(reserve).where(reserve.c.url_id.in_(chunk)))


def start_again(connection: Connection, keep_texts: bool) -> None:
    connection.execute(update(reserve).values(belief=0, strength=None) if keep_texts else delete(reserve))


def packed(article: Article) -> bytes:
    return zlib.compress(json.dumps(asdict(article)).encode(), 1)


def unpacked(packed: bytes) -> Article:
    return Article(**json.loads(zlib.decompress(packed)))
