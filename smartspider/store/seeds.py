"""The seeds that a collection remembers."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, delete, select

from smartspider.store.schema import seeds, urls
from smartspider.store.statements import in_chunks, insert_rows


class Remembered(NamedTuple):
    key: str
    url: str
    scheme_guessed: bool
    added: float  # seconds since 1970
    options: dict[str, Any]  # of a crawl, by name
    not_stored: list[str]  # the other flags that it was given, without their values


def load(connection: Connection) -> list[Remembered]:
    rows = connection.execute(select(seeds).order_by(seeds.c.added, seeds.c.key))
    return [
        Remembered(row.key, row.url, row.scheme_guessed, row.added, json.loads(row.options), json.loads(row.not_stored))
        for row in rows
    ]


def save(connection: Connection, some: Sequence[Remembered]) -> None:
    remove(connection, [seed.key for seed in some])
    rows = [(*seed[:4], json.dumps(seed.options), json.dumps(seed.not_stored)) for seed in some]
    insert_rows(connection, seeds, ", ".join(Remembered._fields), rows)


def remove(connection: Connection, keys: Sequence[str]) -> None:
    for chunk in in_chunks(keys):
        connection.execute(delete(seeds).where(seeds.c.key.in_(chunk)))


def has_answered(connection: Connection, origin: str) -> bool:
    answered = select(urls.c.id).where(urls.c.origin == origin, urls.c.http_status.is_not(None))
    return connection.execute(answered.limit(1)).first() is not None
