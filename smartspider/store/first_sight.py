"""When articles were first seen. Times are ISO 8601 in UTC, to the second, so they compare as text."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, func, select, update

from smartspider.store.schema import urls

_OF = select(urls.c.first_seen).where(urls.c.id == bindparam("url_id"))
_OF_REDIRECTS = select(func.min(urls.c.first_seen)).where(urls.c.redirect_to == bindparam("url_id"))
_BACKDATE = (
    update(urls)
    .where(urls.c.id == bindparam("heir"), urls.c.first_seen > bindparam("earlier"))
    .values(first_seen=bindparam("earlier"))
)


def of(connection: Connection, url_id: int) -> str | None:
    seen: str | None = connection.scalar(_OF, {"url_id": url_id})
    return seen


def of_redirects_to(connection: Connection, url_id: int) -> str | None:
    """The earliest among the addresses that lead to it."""
    seen: str | None = connection.scalar(_OF_REDIRECTS, {"url_id": url_id})
    return seen


def hand_down(connection: Connection, url_id: int, heirs: Sequence[int]) -> None:
    """Those that take an article's place are no newer than it was."""
    if heirs and (earlier := of(connection, url_id)):
        connection.execute(_BACKDATE, [{"heir": heir, "earlier": earlier} for heir in heirs])
