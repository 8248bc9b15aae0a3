"""The text of each page that may be part of a split article, from which the whole is joined."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, delete, insert, select

from smartspider.base import phrases
from smartspider.base.article import Article
from smartspider.store.schema import parts, urls
from smartspider.store.statements import EACH, rows_for, storable
from smartspider.visits.outcomes import Cause

_STEMS = select(parts.c.url_id, parts.c.stem)


class Part(NamedTuple):
    url_id: int
    number: int
    article: Article
    pager: dict[int, int]  # the number of each other page that it links to, by URL id
    note: str = ""  # what was left unread
    url: str = ""  # once it has been stored


def save(connection: Connection, stem: str, part: Part) -> None:
    fields = asdict(part.article) | ({"note": phrases.packed(part.note)} if part.note else {})
    values = {"article": json.dumps(fields), "pager": json.dumps(list(part.pager.items()))}
    connection.execute(insert(parts).values(url_id=part.url_id, stem=storable(stem), number=part.number, **values))


def load(connection: Connection, stem: str) -> list[Part]:
    """In page order, and the plainest address first."""
    query = select(parts, urls.c.key, urls.c.url).join_from(parts, urls, urls.c.id == parts.c.url_id)
    rows = sorted(
        connection.execute(query.where(parts.c.stem == stem)), key=lambda row: (row.number, len(row.key), row.key)
    )
    return list(map(_part, rows))


def _part(row: Row[*tuple[Any, ...]]) -> Part:
    fields = json.loads(row.article)
    note = phrases.unpacked(fields.pop("note", ""))
    return Part(row.url_id, row.number, Article(**fields), dict(json.loads(row.pager)), note, row.url)


def remove(connection: Connection, ids: Sequence[int]) -> None:
    connection.execute(delete(parts).where(parts.c.url_id.in_(ids)))


def stems_of(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    return {row.url_id: row.stem for row in rows_for(connection, _STEMS.where(parts.c.url_id.in_(EACH)), ids)}


def known_stems(connection: Connection, stems: Sequence[str]) -> set[str]:
    return {row.stem for row in rows_for(connection, _STEMS.where(parts.c.stem.in_(EACH)), stems)}


def joined_to(connection: Connection, ids: Sequence[int]) -> list[int]:
    """The other pages of the articles at `ids`."""
    query = select(urls.c.id).where(urls.c.cause == Cause.PART, urls.c.redirect_to.in_(EACH))
    return [row.id for row in rows_for(connection, query, ids)]
