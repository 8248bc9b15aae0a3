"""The link graph, and the depths that follow from it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, bindparam, case, delete, func, literal_column, select, update

from smartspider.store.schema import articles, links, urls
from smartspider.store.statements import EACH, in_chunks, insert_rows, rows_for
from smartspider.visits.outcomes import Relation

_source = urls.alias("source")
_step = case((links.c.relation == Relation.SAME_DEPTH.value, 0), else_=1)
_reached = (
    select(links.c.target_id, func.min(_source.c.depth + _step).label("depth"))
    .join_from(links, _source, _source.c.id == links.c.source_id)
    .where(links.c.source_id.in_(EACH), _source.c.depth.is_not(None))
    .group_by(links.c.target_id)
    .subquery()
)
_SHORTEN = (
    update(urls)
    .where(urls.c.id == _reached.c.target_id, urls.c.depth.is_(None) | (urls.c.depth > _reached.c.depth))
    .values(depth=_reached.c.depth)
    .returning(urls.c.id, urls.c.site, urls.c.due, urls.c.run_id)
)
_linked = (
    select(links.c.target_id, func.min(links.c.source_id).label("source_id"))
    .where(links.c.source_id.in_(EACH))
    .where((links.c.relation == Relation.LINK.value) | (links.c.relation == Relation.NOFOLLOW.value))
    .group_by(links.c.target_id)
    .subquery()
)
_ADOPT = (
    update(urls)
    .where(urls.c.id == _linked.c.target_id, urls.c.parent_id.is_(None), urls.c.depth > 0)
    .values(parent_id=_linked.c.source_id)
    .returning(urls.c.parent_id, urls.c.shape, urls.c.due, urls.c.fruitful, urls.c.cause)
)
_LISTED = (
    select(links.c.source_id, urls.c.id, urls.c.shape, urls.c.fruitful)
    .join_from(links, urls, urls.c.id == links.c.target_id)
    .where(links.c.source_id.in_(EACH))
    .where(urls.c.parent_id != links.c.source_id, urls.c.shape.is_not(None), urls.c.fruitful | urls.c.due)
)
_named = urls.alias("named")
_LANDINGS = (
    select(urls.c.id, urls.c.key, urls.c.continues)
    .join_from(links, _named, _named.c.id == links.c.target_id)
    .join(urls, urls.c.id == func.coalesce(_named.c.redirect_to, _named.c.id))
    .where(links.c.source_id == bindparam("source"), urls.c.site == bindparam("of_site"))
)
_FROM = select(links).where(links.c.source_id.in_(EACH))
_FORGOTTEN = select(urls.c.id).where(literal_column("cause") == literal_column("'forgotten'"))
_BLANK = (
    update(links)
    .where(links.c.source_id.in_(EACH))
    .where(_FORGOTTEN.where(urls.c.id == links.c.target_id).exists())
    .values(anchor="")
)


def targets(connection: Connection, sources: Sequence[int], site: str) -> list[int]:
    """The URLs of one site that these lead to, in the order that they were found."""
    query = select(urls.c.id).join_from(links, urls, urls.c.id == links.c.target_id)
    rows = rows_for(connection, query.where(links.c.source_id.in_(EACH), urls.c.site == site), sources)
    return sorted({row.id for row in rows})


def blank_forgotten(connection: Connection, sources: Sequence[int]) -> None:
    """A page that is read again must not bring back the headline of one that was forgotten."""
    if sources and connection.scalar(_FORGOTTEN.limit(1)):
        for chunk in in_chunks(sources):
            connection.execute(_BLANK, {"each": chunk})


def blank_to(connection: Connection, targets: Sequence[int]) -> None:
    connection.execute(update(links).where(links.c.target_id.in_(targets)).values(anchor=""))


def found_elsewhere(connection: Connection, sources: Sequence[int]) -> list[Row[Any]]:
    """The fruitful or due URLs that `sources` link to, but that another page linked to first."""
    return rows_for(connection, _LISTED, sources)


def anchors_from(connection: Connection, sources: Sequence[int]) -> dict[int, dict[int, str]]:
    """By source and target."""
    found: dict[int, dict[int, str]] = {url_id: {} for url_id in sources}
    for row in rows_for(connection, _FROM, sources):
        found[row.source_id][row.target_id] = row.anchor
    return found


def landings(connection: Connection, source: int, site: str) -> Sequence[Any]:
    """Where one page's links lead on its site, through redirects."""
    return connection.execute(_LANDINGS, {"source": source, "of_site": site}).all()


def newest_only_in(connection: Connection, source: int, other: int) -> str | None:
    """The latest date among the articles that one page links to, and another does not."""
    own, shared = (select(links.c.target_id).where(links.c.source_id == page) for page in (source, other))
    query = select(func.max(articles.c.published)).where(articles.c.url_id.in_(own.except_(shared)))
    newest: str | None = connection.scalar(query)
    return newest


def remove_from(connection: Connection, sources: Sequence[int]) -> None:
    for chunk in in_chunks(sources):
        connection.execute(delete(links).where(links.c.source_id.in_(chunk)))


def add(connection: Connection, rows: Sequence[tuple[int, int, int, str]]) -> None:
    insert_rows(connection, links, "source_id, target_id, relation, anchor", rows)


def shorten_depths(connection: Connection, sources: Sequence[int]) -> set[str]:
    """Gives all that `sources` lead to its shortest depth. Returns the sites whose due URLs came nearer."""
    sites = set()
    just_read = set(sources)  # these have links already, but no run yet
    while sources:
        lowered = rows_for(connection, _SHORTEN, sources)
        sites |= {row.site for row in lowered if row.due}
        sources = [row.id for row in lowered if row.run_id is not None or row.id in just_read]
    return sites


def keep_depth(connection: Connection, sources: Sequence[int], targets: Sequence[int]) -> None:
    """Makes these links no step deeper: the pages of one article are all as deep as the nearest of them."""
    if targets:
        between = links.c.source_id.in_(sources) & links.c.target_id.in_(targets)
        connection.execute(update(links).where(between).values(relation=Relation.SAME_DEPTH.value))
        shorten_depths(connection, sources)


def adopt(connection: Connection, sources: Sequence[int]) -> list[Row[Any]]:
    """Makes each of `sources` the parent of the URLs that no page linked to before, and returns those."""
    return rows_for(connection, _ADOPT, sources)
