"""The verdicts that many URLs share: the copies of one page, those sent to one address, those of one status."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, func, select, update

from smartspider.store.frontier import change_all, change_and_name_sites
from smartspider.store.schema import urls
from smartspider.visits.outcomes import Status


def copies_of(connection: Connection, url_id: int, most: int | None = None) -> list[int]:
    copies = select(urls.c.id).where(urls.c.duplicate_of == url_id).order_by(urls.c.id).limit(most)
    return list(connection.scalars(copies))


def change_many(connection: Connection, ids: Sequence[int], values: Mapping[str, Any]) -> set[str]:
    return change_and_name_sites(connection, urls.c.id.in_(ids), values)


def change_with_copies(connection: Connection, url_id: int, values: Mapping[str, Any]) -> None:
    change_all(connection, (urls.c.id == url_id) | (urls.c.duplicate_of == url_id), values)


def change_sent_once(connection: Connection, to: int, but: int, values: Mapping[str, Any]) -> None:
    """Those that redirect to one URL, and have had no second try."""
    change_all(connection, (urls.c.redirect_to == to) & (urls.c.failures == 0) & (urls.c.id != but), values)


def move_redirects(connection: Connection, old: int, new: int) -> None:
    change_all(connection, urls.c.redirect_to == old, {"redirect_to": new})


def change_crawled(connection: Connection, status: Status, **values: Any) -> None:
    change_all(connection, (urls.c.status == status) & urls.c.run_id.is_not(None), values)


def mark_outdated(connection: Connection, statuses: Sequence[Status], prefix: str) -> None:
    marks = {"verdict": func.coalesce(urls.c.verdict, urls.c.reason), "reason": prefix + urls.c.reason}
    statement = update(urls).where(urls.c.status.in_(statuses), ~urls.c.outdated)
    connection.execute(statement.values(**marks, outdated=True, learned=False))
