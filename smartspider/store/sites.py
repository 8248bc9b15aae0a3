"""What is remembered of whole sites and their servers."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, literal_column, select, update

from smartspider.store.schema import origins, sites
from smartspider.store.statements import clock, insert_rows, storable


def register(connection: Connection, names: Iterable[str]) -> None:
    insert_rows(connection, sites, "name", [(name,) for name in names])


def add_traffic(connection: Connection, site: str, **amounts: float) -> None:
    """Adds to the site's `fetches`, `bytes`, `fetch_seconds` and `crawl_seconds`."""
    register(connection, [site])
    totals = {name: sites.c[name] + amount for name, amount in amounts.items()}
    connection.execute(update(sites).where(sites.c.name == site).values(totals))


def pause(connection: Connection, site: str, seconds: float) -> None:
    register(connection, [site])
    connection.execute(update(sites).where(sites.c.name == site).values(paused_until=clock(connection) + seconds))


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


def save_missing_page(connection: Connection, origin: str, text: str) -> None:
    connection.execute(delete(origins).where(origins.c.origin == origin))
    insert_rows(connection, origins, "origin, missing_page", [(origin, storable(text))])
