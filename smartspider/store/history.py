"""The record of each run that changed the corpus, and the topics that those runs went by."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, func, insert, select, update

from smartspider.store.schema import history, runs, topic_definitions
from smartspider.store.statements import EACH, insert_rows, rows_for

_AS_JSON = ("options", "rules", "topics", "encoder", "counts")
# A crawl that was killed could not say so, but the next one says it in `runs`.
_ENDING = func.coalesce(history.c.ending, runs.c.ending).label("ending")
_ALL = select(*(_ENDING if column.name == "ending" else column for column in history.c))
_ALL = _ALL.outerjoin_from(history, runs, runs.c.id == history.c.run_id)


def add(connection: Connection, run: Mapping[str, Any]) -> None:
    number = (connection.scalar(select(func.max(history.c.number))) or 0) + 1
    connection.execute(insert(history).values(_columns(run) | {"number": number}))


def change(connection: Connection, identifier: str, **values: Any) -> None:
    connection.execute(update(history).where(history.c.id == identifier).values(_columns(values)))


def find(connection: Connection, identifier: str) -> dict[str, Any] | None:
    return next(_read(connection, _ALL.where(history.c.id == identifier)), None)


def latest(connection: Connection, most: int | None = None) -> list[dict[str, Any]]:
    """The oldest first."""
    return list(_read(connection, _ALL.order_by(history.c.started.desc(), history.c.number.desc()).limit(most)))[::-1]


def last_number(connection: Connection, but_command: str) -> int:
    return connection.scalar(select(func.max(history.c.number)).where(history.c.command != but_command)) or 0


def define_topics(connection: Connection, by_digest: Mapping[str, str]) -> None:
    insert_rows(connection, topic_definitions, "digest, definition", list(by_digest.items()))


def topics(connection: Connection, digests: Sequence[str]) -> dict[str, str]:
    query = select(topic_definitions).where(topic_definitions.c.digest.in_(EACH))
    return {row.digest: row.definition for row in rows_for(connection, query, digests)}


def _columns(run: Mapping[str, Any]) -> dict[str, Any]:
    return {name: json.dumps(value) if name in _AS_JSON else value for name, value in run.items()}


def _read(connection: Connection, query: Any) -> Iterator[dict[str, Any]]:
    for row in connection.execute(query).mappings().all():
        yield {**row, **{name: json.loads(row[name] or "null") for name in _AS_JSON}}
