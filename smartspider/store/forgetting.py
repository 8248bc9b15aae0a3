"""Pages and sites that are never to be stored again."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select, update

from smartspider.store import frontier, sites
from smartspider.store.schema import origins, urls
from smartspider.store.schema import sites as sites_table
from smartspider.urls import Address, parse_address
from smartspider.urls.sites import is_within
from smartspider.visits.outcomes import Cause


def covering(connection: Connection, address: Address) -> str | None:
    """The forgotten site or URL that `address` falls under."""
    site = next((site for site in sites.forgotten(connection) if is_within(address, site)), None)
    row = None if site else frontier.find(connection, address.key)
    return site or (row.url if row and row.cause == Cause.FORGOTTEN else None)


def ids_of_site(connection: Connection, site: str) -> list[int]:
    inside = _within(site, connection.scalars(select(urls.c.origin).distinct()))
    return [id_ for origin in inside for id_ in connection.scalars(select(urls.c.id).where(urls.c.origin == origin))]


def mark_site(connection: Connection, site: str, forgotten: bool) -> None:
    sites.register(connection, [site])
    connection.execute(update(sites_table).where(sites_table.c.name == site).values(forgotten=forgotten))
    # What a server sends for a missing page is often its front page.
    for origin in _within(site, connection.scalars(select(origins.c.origin))):
        connection.execute(delete(origins).where(origins.c.origin == origin))


def allow_again(connection: Connection, url_id: int) -> bool:
    """The next crawl of its site judges it by its own scope and patterns, like any address that is new to it."""
    statement = update(urls).where(urls.c.id == url_id, urls.c.cause == Cause.FORGOTTEN)
    reason = "no longer forgotten; the next crawl of its site may fetch it"
    return connection.execute(statement.values(cause=Cause.SCOPE, reason=reason)).rowcount > 0


def _within(site: str, candidates: Iterable[str]) -> list[str]:
    return [origin for origin in candidates if (address := parse_address(origin)) and is_within(address, site)]
