"""What each pattern of URLs has yielded, and setting its queued URLs aside."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, bindparam, func, literal_column, select, update

from smartspider.store.frontier import AVAILABLE, DUE, QUEUE_AGAIN
from smartspider.store.schema import shapes, urls
from smartspider.store.statements import in_chunks, insert_rows
from smartspider.visits.outcomes import Cause, Status

TRAPPED: ColumnElement[bool] = literal_column("cause") == literal_column("'trap'")

_LOAD = select(shapes).where(shapes.c.shape.in_(bindparam("names", expanding=True)))
_SAVE = update(shapes).where(shapes.c.shape == bindparam("name"))


@dataclass(slots=True)
class Yield:
    fruitful: int = 0  # pages that had new text, or led to some
    barren: float = 0  # pages since the last fruitful one
    scouted: int = 0  # rounds of samples taken since it was set aside


def load(connection: Connection, names: Sequence[str]) -> dict[str, Yield]:
    rows = (row for chunk in in_chunks(names) for row in connection.execute(_LOAD, {"names": chunk}))
    return {row.shape: Yield(row.fruitful, row.barren, row.scouted) for row in rows}


def create(connection: Connection, name: str) -> None:
    insert_rows(connection, shapes, "shape", [(name,)])


def save(connection: Connection, name: str, record: Yield) -> None:
    values = {"fruitful": record.fruitful, "barren": record.barren, "scouted": record.scouted}
    connection.execute(_SAVE, {"name": name, **values})


def set_aside(connection: Connection, shape: str, reason: str) -> None:
    """Seeds, URLs that only a sitemap or feed names, and samples that are on their way all stay."""
    linked = urls.c.parent_id.is_not(None) & (urls.c.depth > 0) & (urls.c.status == Status.QUEUED)
    statement = update(urls).where(AVAILABLE, urls.c.shape == shape, linked, urls.c.cause.is_(None))
    connection.execute(statement.values(status=Status.EXCLUDED, cause=Cause.TRAP, reason=reason, due=False))


def has_due(connection: Connection, shape: str) -> bool:
    return connection.scalar(select(urls.c.id).where(DUE, urls.c.shape == shape).limit(1)) is not None


def send_scouts(connection: Connection, shape: str, share: float) -> set[str]:
    """Queues the newest URL that was set aside, and the one at `share` of the way through them. Returns their sites."""
    aside = select(urls.c.id).where(TRAPPED, urls.c.shape == shape).order_by(urls.c.id)
    count = connection.scalar(select(func.count()).select_from(aside.subquery())) or 0
    places = {count - 1, int(count * share)} if count else set()
    ids = [connection.scalar(aside.offset(place).limit(1)) for place in places]
    sampled = QUEUE_AGAIN | {"cause": Cause.SAMPLE, "reason": "a sample of a pattern that was set aside"}
    return _queue(connection, urls.c.id.in_(ids), sampled)


def take_back(connection: Connection, shape: str) -> set[str]:
    return _queue(connection, TRAPPED & (urls.c.shape == shape), QUEUE_AGAIN)


def _queue(connection: Connection, which: ColumnElement[bool], values: dict[str, object]) -> set[str]:
    return set(connection.scalars(update(urls).where(which).values(values).returning(urls.c.site)))
