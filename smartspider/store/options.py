"""What a collection remembers between commands."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, select, update

from smartspider.store.schema import collection, options, synonyms
from smartspider.store.statements import insert_rows, storable


def load(connection: Connection) -> dict[str, Any]:
    return {name: json.loads(value) for name, value in connection.execute(select(options))}


def get(connection: Connection, name: str) -> Any:
    return json.loads(connection.scalar(select(options.c.value).where(options.c.name == name)) or "null")


def save(connection: Connection, values: Mapping[str, Any]) -> None:
    connection.execute(delete(options).where(options.c.name.in_(values)))
    insert_rows(connection, options, "name, value", [(name, json.dumps(value)) for name, value in values.items()])


def replace_synonyms(connection: Connection, groups: Sequence[Sequence[str]]) -> None:
    connection.execute(delete(synonyms))
    rows = [(number, storable(term)) for number, group in enumerate(groups) for term in group]
    insert_rows(connection, synonyms, "group_id, term", rows)
    count_change(connection)


def collection_id(connection: Connection) -> str:
    return str(connection.execute(select(collection.c.id)).scalar_one())


def changes(connection: Connection) -> int:
    return int(connection.execute(select(collection.c.changes)).scalar_one())


def count_change(connection: Connection) -> int:
    """Tells the indexer that its views have changed, and returns the new count."""
    bump = update(collection).values(changes=collection.c.changes + 1).returning(collection.c.changes)
    return int(connection.execute(bump).scalar_one())
