"""When and where articles were first seen. Times are ISO 8601 in UTC, to the second, so they compare as text."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from smartspider.store.schema import urls

_SIGHT = select(urls.c.first_seen, func.coalesce(urls.c.first_url, urls.c.url).label("first_url")).where(
    urls.c.first_seen.is_not(None)
)
_OF = _SIGHT.where(urls.c.id == bindparam("url_id"))
_OF_REDIRECTS = _SIGHT.where(urls.c.redirect_to == bindparam("url_id")).order_by(urls.c.first_seen, urls.c.id).limit(1)
_BACKDATE = update(urls).where(urls.c.id == bindparam("heir"), urls.c.first_seen >= bindparam("earlier"))


def of(connection: Connection, url_id: int) -> dict[str, Any]:
    """`first_seen` and `first_url`; empty if it never was an article."""
    return dict(connection.execute(_OF, {"url_id": url_id}).mappings().first() or {})


def of_redirects_to(connection: Connection, url_id: int) -> dict[str, Any]:
    """The same, of the earliest among the addresses that lead to it."""
    return dict(connection.execute(_OF_REDIRECTS, {"url_id": url_id}).mappings().first() or {})


def hand_down(connection: Connection, url_id: int, heirs: Sequence[int]) -> None:
    """Those that take an article's place are no newer than it was."""
    if heirs and (sight := of(connection, url_id)):
        connection.execute(_BACKDATE, [{"heir": heir, "earlier": sight["first_seen"], **sight} for heir in heirs])
