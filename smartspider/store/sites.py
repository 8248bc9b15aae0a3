"""What is remembered of whole sites and their servers."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, literal_column, select, update

from smartspider.store.schema import origins, sites, urls
from smartspider.store.statements import EACH, clock, in_chunks, insert_rows, rows_for, storable


def register(connection: Connection, names: Iterable[str]) -> None:
    insert_rows(connection, sites, "name", [(name,) for name in names])


def add_traffic(connection: Connection, site: str, **amounts: float) -> None:
    """Adds to the site's `fetches`, `bytes`, `fetch_seconds` and `crawl_seconds`."""
    change(connection, site, **{name: sites.c[name] + amount for name, amount in amounts.items()})


def traffic(connection: Connection) -> dict[str, Row[Any]]:
    return {row.name: row for row in connection.execute(select(sites))}


def named(connection: Connection, names: Sequence[str]) -> dict[str, Row[Any]]:
    return {row.name: row for row in rows_for(connection, select(sites).where(sites.c.name.in_(EACH)), list(names))}


def known_origins(connection: Connection) -> Sequence[str]:
    return connection.scalars(select(urls.c.origin).distinct()).all()


def ids_at(connection: Connection, origin: str) -> Sequence[int]:
    return connection.scalars(select(urls.c.id).where(urls.c.origin == origin)).all()


def group(connection: Connection, origin: str, site: str, regroup: bool) -> None:
    """Puts a server's URLs under `site`: with `regroup`, those of another site too."""
    unclaimed = urls.c.site.is_distinct_from(site) if regroup else urls.c.site.is_(None)
    connection.execute(update(urls).where(urls.c.origin == origin, unclaimed).values(site=site))


def change(connection: Connection, site: str, **values: Any) -> None:
    register(connection, [site])
    connection.execute(update(sites).where(sites.c.name == site).values(values))


def pause(connection: Connection, site: str, seconds: float) -> None:
    change(connection, site, paused_until=clock(connection) + seconds)


def pauses(connection: Connection) -> dict[str, float]:
    """The seconds that each paused site has left."""
    left = sites.c.paused_until - clock(connection)
    return dict(connection.execute(select(sites.c.name, left).where(left > 0)).all())


def forgotten(connection: Connection) -> list[str]:
    return list(connection.scalars(select(sites.c.name).where(literal_column("forgotten"))))


def missing_page(connection: Connection, origin: str) -> str | None:
    """The likeness of the server's 200 for a page that it lacks: "" if it answers otherwise, None if unknown."""
    stored: str | None = connection.scalar(select(origins.c.missing_page).where(origins.c.origin == origin))
    return stored


def drop_missing_page(connection: Connection, origin: str) -> None:
    connection.execute(delete(origins).where(origins.c.origin == origin))


def save_missing_page(connection: Connection, origin: str, text: str) -> None:
    drop_missing_page(connection, origin)
    insert_rows(connection, origins, "origin, missing_page", [(origin, storable(text))])


def note_asking(connection: Connection, names: Sequence[str], now: float) -> None:
    _change_all(connection, names, asked_at=now, unanswered=sites.c.unanswered + 1)


def note_answers(connection: Connection, names: Iterable[str], now: float) -> None:
    _change_all(connection, sorted(names), answered_at=now, unanswered=0)


def outdate_surveys(connection: Connection, names: Sequence[str]) -> None:
    _change_all(connection, names, surveyed_for=None)


def _change_all(connection: Connection, names: Sequence[str], **values: Any) -> None:
    for chunk in in_chunks(names):
        connection.execute(update(sites).where(sites.c.name.in_(chunk)).values(values))
