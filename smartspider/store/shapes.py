"""What each pattern of URLs has yielded, and setting its queued URLs aside."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select, update

from smartspider.store.frontier import AVAILABLE, DUE, TRAPPED, change_all, change_and_name_sites
from smartspider.store.schema import shapes, urls
from smartspider.store.statements import EACH, rows_for, with_values
from smartspider.visits.outcomes import Status

_LOAD = select(shapes).where(shapes.c.shape.in_(EACH))


@dataclass(slots=True)
class Yield:
    fruitful: int = 0  # pages that had new text, or led to some
    barren: float = 0  # pages since the last fruitful one
    scouted: int = 0  # rounds of samples taken since it was set aside


def load(connection: Connection, names: Sequence[str]) -> dict[str, Yield]:
    return {row.shape: Yield(row.fruitful, row.barren, row.scouted) for row in rows_for(connection, _LOAD, names)}


def save(connection: Connection, records: Mapping[str, Yield]) -> None:
    replacing = "fruitful = excluded.fruitful, barren = excluded.barren, scouted = excluded.scouted"
    statement = "INSERT INTO shapes (shape, fruitful, barren, scouted) VALUES {} ON CONFLICT (shape) DO UPDATE SET "
    with_values(connection, statement + replacing, [(n, r.fruitful, r.barren, r.scouted) for n, r in records.items()])


def change_queued(connection: Connection, shape: str, values: Mapping[str, Any]) -> None:
    """Not seeds, URLs that only a sitemap or feed names, or samples that are on their way."""
    linked = urls.c.parent_id.is_not(None) & (urls.c.depth > 0) & (urls.c.status == Status.QUEUED)
    change_all(connection, AVAILABLE & (urls.c.shape == shape) & linked & urls.c.cause.is_(None), values)


def has_due(connection: Connection, shape: str) -> bool:
    return connection.scalar(select(urls.c.id).where(DUE, urls.c.shape == shape).limit(1)) is not None


def trapped(connection: Connection, shape: str) -> Sequence[int]:
    return connection.scalars(select(urls.c.id).where(TRAPPED, urls.c.shape == shape).order_by(urls.c.id)).all()


def change_trapped(connection: Connection, shape: str, values: Mapping[str, Any]) -> set[str]:
    return change_and_name_sites(connection, TRAPPED & (urls.c.shape == shape), values)


def forget_scouting(connection: Connection) -> None:
    connection.execute(update(shapes).values(scouted=0))
