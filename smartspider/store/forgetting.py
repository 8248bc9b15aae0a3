"""Pages and sites that are never to be stored again."""

from sqlalchemy import Connection, select, update

from smartspider.outcomes import Cause
from smartspider.store import frontier, sites
from smartspider.store.frontier import QUEUE_AGAIN
from smartspider.store.schema import sites as sites_table
from smartspider.store.schema import urls
from smartspider.urls import Address, parse_address
from smartspider.urls.scope import is_within


def covering(connection: Connection, address: Address) -> str | None:
    """The forgotten site or URL that `address` falls under."""
    site = next((site for site in sites.forgotten(connection) if is_within(address, site)), None)
    row = None if site else frontier.find(connection, address.key)
    return site or (row.url if row and row.cause == Cause.FORGOTTEN else None)


def ids_of_site(connection: Connection, site: str) -> list[int]:
    origins = connection.scalars(select(urls.c.origin).distinct())
    inside = [origin for origin in origins if (address := parse_address(origin)) and is_within(address, site)]
    return [id_ for origin in inside for id_ in connection.scalars(select(urls.c.id).where(urls.c.origin == origin))]


def mark_site(connection: Connection, site: str, forgotten: bool) -> None:
    sites.register(connection, [site])
    connection.execute(update(sites_table).where(sites_table.c.name == site).values(forgotten=forgotten))


def allow_again(connection: Connection, url_id: int) -> bool:
    statement = update(urls).where(urls.c.id == url_id, urls.c.cause == Cause.FORGOTTEN)
    return connection.execute(statement.values(QUEUE_AGAIN)).rowcount > 0
