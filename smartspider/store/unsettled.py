"""The stored articles whose verdict is open until the run that stored them has had its last look."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from smartspider.base.phrases import from_json, to_json
from smartspider.store.schema import runs, unsettled
from smartspider.store.statements import clock, in_chunks, insert_rows


class Open(NamedTuple):
    url_id: int
    basis: str  # of the topics that judged it
    since: str
    note: str


def add(connection: Connection, notes: Mapping[int, str], run: int, basis: str, since: str) -> None:
    """Takes the note of each page, by its id."""
    rows = [(url_id, run, basis, since, note and to_json(note)) for url_id, note in notes.items()]
    insert_rows(connection, unsettled, "url_id, run, basis, since, note", rows)


def left_to(connection: Connection, run: int | None, silence: float) -> list[Open]:
    """Its own, and those of any run that was killed: all but those of crawls heard from within `silence` seconds."""
    is_under_way = runs.c.ending.is_(None) & (runs.c.heartbeat > clock(connection) - silence)
    is_left = (unsettled.c.run == run) | unsettled.c.run.not_in(select(runs.c.id).where(is_under_way))
    rows = connection.execute(select(unsettled).where(is_left).order_by(unsettled.c.url_id))
    return [Open(row.url_id, row.basis, row.since, row.note and from_json(row.note)) for row in rows]


def remove(connection: Connection, url_ids: Sequence[int]) -> None:
    for chunk in in_chunks(url_ids):
        connection.execute(delete(unsettled).where(unsettled.c.url_id.in_(chunk)))
