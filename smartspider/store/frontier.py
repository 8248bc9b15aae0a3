"""The table of URLs: adding them, leasing them to a run, and changing their verdicts."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Row, bindparam, case, func, literal_column, select, update

from smartspider.base.phrases import to_json
from smartspider.store.schema import marks as mark_table
from smartspider.store.schema import urls
from smartspider.store.statements import EACH, in_chunks, insert_rows, marks, rows_for, storable
from smartspider.visits.outcomes import DISCOVERY, STORED, Status
from smartspider.visits.visit import Lease

# SQLite only uses a partial index when the query repeats its condition to the letter.
DUE: ColumnElement[bool] = literal_column("due")
AVAILABLE = DUE & urls.c.lease.is_(None)
TRAPPED: ColumnElement[bool] = literal_column("cause") == literal_column("'trap'")
IS_PAGE = urls.c.kind.not_in(DISCOVERY)

_IS_SITEMAP: ColumnElement[bool] = literal_column("kind") == literal_column("'sitemap'")
_OF_SITE = AVAILABLE & (urls.c.site == bindparam("of_site"))
RANKED = _OF_SITE & (urls.c.priority > literal_column("0"))


def _leasing(condition: ColumnElement[bool], *order: ColumnElement[Any]) -> Executable:
    chosen = select(urls.c.id).where(condition).order_by(*order).limit(bindparam("count"))
    taking = update(urls).where(urls.c.id.in_(chosen.with_for_update(skip_locked=True)))
    return taking.values(lease=bindparam("run")).returning(*(urls.c[name] for name in Lease._fields))


_PAGE = _OF_SITE & ~_IS_SITEMAP & (urls.c.depth <= bindparam("max_depth"))
_PAGES = _leasing(_PAGE & (urls.c.turn == 0), urls.c.depth, urls.c.id)
# Adding 0 keeps SQLite from choosing the index by depth, and then sorting a whole site.
_RANKED_PAGE = _PAGE & RANKED & (urls.c.turn + 0 == 0)
_BEST = (
    select(urls.c.id, urls.c.priority).where(_RANKED_PAGE).order_by(urls.c.priority.desc()).limit(bindparam("count"))
)
_SOME = _leasing(AVAILABLE & urls.c.id.in_(bindparam("ids", expanding=True)))
_LEFTOVERS = _leasing(_PAGE & (urls.c.turn > 0), urls.c.turn, urls.c.depth, urls.c.id)
_SITEMAPS = _leasing(_OF_SITE & _IS_SITEMAP & (urls.c.depth < bindparam("max_depth")), urls.c.id)
_ONE = _leasing(AVAILABLE & (urls.c.id == bindparam("url_id")))
_THAT_PAGE = _leasing(_PAGE & (urls.c.turn + 0 == 0) & (urls.c.id == bindparam("url_id")))
# Plain SQL: every link is looked up, and expanding the list through SQLAlchemy costs more than the query.
_KNOWN = "SELECT key, id, status, cause, run_id FROM urls WHERE key IN "
_ROWS = select(urls).where(urls.c.id.in_(EACH))
_CHANGE = update(urls).where(urls.c.id == bindparam("url_id"))
_MARK_FRUITFUL = _CHANGE.where(~urls.c.fruitful).values(fruitful=True).returning(urls.c.shape, urls.c.parent_id)


def lease_pages(connection: Connection, run: int, site: str, count: int, max_depth: int | None = None) -> list[Lease]:
    return _lease(connection, _PAGES, run=run, of_site=site, count=count, max_depth=_deepest(max_depth))


def lease_page(connection: Connection, run: int, site: str, max_depth: int | None, url_id: int) -> list[Lease]:
    """If `lease_pages` could give it."""
    return _lease(connection, _THAT_PAGE, run=run, of_site=site, url_id=url_id, count=1, max_depth=_deepest(max_depth))


def lease_best(
    connection: Connection, run: int, site: str, count: int, floor: float, max_depth: int | None
) -> list[Lease]:
    """The pages of highest priority, best first, but none below `floor`."""
    ids = [row.id for row in _best(connection, site, count, max_depth) if row.priority >= floor]
    leases = _lease(connection, _SOME, run=run, ids=ids, count=count) if ids else []
    return sorted(leases, key=lambda lease: ids.index(lease.id))


def best_priority(connection: Connection, site: str, max_depth: int | None) -> float:
    """0 if the site has no page waiting that has a priority."""
    return max((float(row.priority) for row in _best(connection, site, 1, max_depth)), default=0.0)


def _best(connection: Connection, site: str, count: int, max_depth: int | None) -> Sequence[Any]:
    return connection.execute(_BEST, {"of_site": site, "count": count, "max_depth": _deepest(max_depth)}).all()


def lease_leftovers(connection: Connection, run: int, site: str, count: int, max_depth: int | None) -> list[Lease]:
    """Revisits that wait until a site has nothing else, longest unread first."""
    return _lease(connection, _LEFTOVERS, run=run, of_site=site, count=count, max_depth=_deepest(max_depth))


def lease_sitemap(connection: Connection, run: int, site: str, max_depth: int | None = None) -> list[Lease]:
    return _lease(connection, _SITEMAPS, run=run, of_site=site, count=1, max_depth=_deepest(max_depth))


def lease_url(connection: Connection, run: int, url_id: int) -> list[Lease]:
    return _lease(connection, _ONE, run=run, url_id=url_id, count=1)


def _deepest(max_depth: int | None) -> int:
    return 2**31 - 1 if max_depth is None else max_depth


def _lease(connection: Connection, statement: Executable, **parameters: Any) -> list[Lease]:
    taken = (Lease(*row) for row in connection.execute(statement, parameters))
    return sorted(taken, key=lambda lease: (lease.depth, lease.id))


def hold_back(connection: Connection, run: int, origin: str, cause: str | None, reason: str) -> Sequence[Any]:
    """Leases all that is due from one server to `run`, which will not fetch it. Returns the seeds among that."""
    mine = (urls.c.origin == origin) & DUE & (urls.c.lease.is_(None) | (urls.c.lease == run))
    queued = urls.c.status == Status.QUEUED
    explained = {
        "cause": case((queued, cause), else_=urls.c.cause),
        "reason": case((queued, storable(reason)), else_=urls.c.reason),
        "reason_code": case((queued, to_json(reason)), else_=urls.c.reason_code),
    }
    connection.execute(update(urls).where(mine).values(lease=run, **explained))
    return connection.execute(select(urls).where(mine, urls.c.depth == 0)).all()


def sites_with_work(connection: Connection) -> list[str]:
    return list(connection.scalars(select(urls.c.site).where(AVAILABLE, urls.c.site.is_not(None)).distinct()))


def insert(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    columns = "key, url, origin, site, kind, shape, status, cause, reason, reason_code, due, changed_by"
    insert_rows(connection, urls, columns, rows)


def known(connection: Connection, keys: Sequence[str]) -> dict[str, Row[Any]]:
    found = (connection.exec_driver_sql(_KNOWN + marks(connection, len(some)), tuple(some)) for some in in_chunks(keys))
    return {row[0]: row for rows in found for row in rows.all()}


def by_key(connection: Connection, keys: Sequence[str]) -> dict[str, Row[Any]]:
    """As `known`, with every column."""
    return {row.key: row for row in rows_for(connection, select(urls).where(urls.c.key.in_(EACH)), keys)}


def rows(connection: Connection, ids: Sequence[int]) -> dict[int, Row[Any]]:
    return {row.id: row for row in rows_for(connection, _ROWS, ids)}


def row(connection: Connection, url_id: int) -> Row[Any]:
    return rows(connection, [url_id])[url_id]


def find(connection: Connection, key: str) -> Row[Any] | None:
    return connection.execute(select(urls).where(urls.c.key == key)).first()


def change(connection: Connection, url_id: int, **values: Any) -> None:
    connection.execute(_CHANGE, {"url_id": url_id, **values})


def change_all(connection: Connection, which: ColumnElement[bool], values: Mapping[str, Any]) -> None:
    connection.execute(update(urls).where(which).values(dict(values)))


def change_and_name_sites(connection: Connection, which: ColumnElement[bool], values: Mapping[str, Any]) -> set[str]:
    return set(connection.scalars(update(urls).where(which).values(dict(values)).returning(urls.c.site)))


def among(of_sites: Sequence[str] | None) -> ColumnElement[bool]:
    """None stands for every site."""
    return urls.c.site.in_(of_sites) if of_sites else urls.c.site.is_not(None)


def is_stored(connection: Connection, key: str, noted: str = "") -> bool:
    """With `noted`, only if its reason says that."""
    row = find(connection, key)
    return bool(row and row.status in STORED and noted in row.reason)


def mark_fruitful(connection: Connection, url_id: int) -> Row[Any] | None:
    """Returns its shape and parent, unless it had the mark already."""
    return connection.execute(_MARK_FRUITFUL, {"url_id": url_id}).first()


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


def count_due(connection: Connection, status: Status) -> int:
    return connection.execute(select(func.count()).where(urls.c.due, urls.c.status == status)).scalar_one()


def mark_outdated(connection: Connection, statuses: Sequence[Status], prefix: str) -> None:
    marks = {"verdict": func.coalesce(urls.c.verdict, urls.c.reason), "reason": prefix + urls.c.reason}
    statement = update(urls).where(
        urls.c.status.in_(statuses), ~urls.c.outdated, urls.c.id.not_in(select(mark_table.c.url_id))
    )
    connection.execute(statement.values(**marks, outdated=True, learned=False))
