"""Reads a collection through the SQL views that the crawler's store publishes."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from indexer.errors import IndexerError
from indexer.io.damage import DamagedDatabaseError, check_file
from indexer.io.fields import NAMES
from indexer.io.location import DATABASE_NAME
from indexer.io.postgres import Server
from indexer.io.sources import Rows, Source, find_source

if TYPE_CHECKING:
    from numpy.typing import NDArray

SCHEMA_VERSION = 1
_ARTICLES_AT_ONCE = 2000
# For a collection that has not been upgraded. Only adverts had these three fields.
_STAND_INS = {"type": "CASE WHEN coalesce(organisation, place, expires) IS NULL THEN 'article' END"}


class Article(NamedTuple):
    id: int
    url: str
    site: str
    title: str
    text: str
    language: str | None
    published: str | None
    # The table of fields, in its order.
    author: str | None
    organisation: str | None
    place: str | None
    expires: str | None
    type: str | None
    employment: str | None
    salary_min: float | None
    salary_max: float | None
    salary_currency: str | None
    salary_period: str | None
    salary_monthly: float | None
    first_seen: str | None
    first_url: str | None
    stamp: int
    also_at: list[str]
    topics: list[str]
    outline: str | None = None


class Snapshot:
    """The views at one moment, however much a crawl writes meanwhile."""

    def __init__(self, rows: Rows, source: Source) -> None:
        self._rows = rows
        self._byte_order, self._text_bytes = source.byte_order, source.text_bytes
        versions = list(rows("SELECT schema_version FROM index_state"))
        if not versions:
            raise IndexerError(f"{source.name} is damaged: index_state is empty. Restore it from a backup.")
        if versions[0][0] > SCHEMA_VERSION:
            raise IndexerError(f"{source.name} was written by a newer release. Upgrade SmartSpider to index it.")
        self.collection, self.changes = next(rows("SELECT collection, changes FROM index_state"))
        # A collection that no command has upgraded yet has no topics, and only knows its latest fetches.
        is_upgraded = _has_view(rows, source, "index_topics")
        self._first_sight = "first_seen, first_url" if is_upgraded else "fetched_at, NULL"
        self._columns = {name for (name,) in rows(source.columns.format("index_articles"))}
        self._fields = ", ".join(name if name in self._columns else _STAND_INS.get(name, "NULL") for name in NAMES)
        # The queries of Article's lists, in its order.
        self._lists = [
            "SELECT article_id, url FROM index_copies",
            "SELECT article_id, topic FROM index_topics" if is_upgraded else None,
        ]
        has_outlines = _has_view(rows, source, "index_outlines")
        self._outlines = "SELECT article_id, outline FROM index_outlines" if has_outlines else None

    def is_empty(self) -> bool:
        return not list(self._rows("SELECT 1 FROM index_articles LIMIT 1"))

    def stamps(self) -> tuple["NDArray[Any]", "NDArray[Any]"]:
        """The kept articles' ids in rising order, and for each a number that changes when anything of it does."""
        import numpy as np
        from xxhash import xxh3_64_intdigest as digest

        # A restored backup counts its changes anew, so the same `change` may stand for another text.
        facts = f"change, site, url, title, {self._text_bytes}, {self._first_sight}"
        kept = self._rows(f"SELECT id, {facts} FROM index_articles")
        listed = (row for query in self._lists if query for row in self._rows(query))
        pair = np.dtype([("id", np.int64), ("stamp", np.uint64)])
        rows = np.fromiter(
            ((row[0], digest("{1} {2} {3} {4} {5} {6} {7}".format(*row).encode())) for row in kept), pair
        )
        others = np.fromiter(((number, digest(value.encode())) for number, value in listed), pair)
        order = rows["id"].argsort(kind="stable")
        ids, stamps = rows["id"][order], rows["stamp"][order]
        others = others[np.isin(others["id"], ids)]
        np.add.at(stamps, ids.searchsorted(others["id"]), others["stamp"])
        return ids, stamps

    def articles(self, ids: "NDArray[Any]", stamps: "NDArray[Any]") -> Iterator[Article]:
        """Those with these ids, which are in rising order."""
        for first in range(0, len(ids), _ARTICLES_AT_ONCE):
            some = slice(first, first + _ARTICLES_AT_ONCE)
            wanted = ",".join(map(str, ids[some].tolist()))
            lists = [self._by_article(query, wanted) for query in self._lists]
            outlines = {number: outline for number, (outline,) in self._by_article(self._outlines, wanted).items()}
            rows = self._rows(
                "SELECT id, url, coalesce(site, ''), coalesce(title, ''), coalesce(text, ''), language, published,"
                f" {self._fields}, {self._first_sight}"
                f" FROM index_articles WHERE id IN ({wanted}) ORDER BY id"
            )
            for row, stamp in zip(rows, stamps[some].tolist(), strict=True):
                yield Article._make(
                    (*row, stamp, *(sorted(one.get(row[0], ())) for one in lists), outlines.get(row[0]))
                )

    def _by_article(self, query: str | None, ids: str) -> dict[int, list[str]]:
        found = defaultdict(list)
        for number, value in self._rows(f"{query} WHERE article_id IN ({ids})") if query else ():
            found[number].append(value)
        return found

    def links(self) -> Iterator["NDArray[Any]"]:
        """Rows of source and target, some at a time."""
        import numpy as np

        rows = self._rows("SELECT source_id, target_id FROM index_links WHERE source_id != target_id")
        while some := list(islice(rows, 100_000)):
            yield np.array(some, np.int32)

    def anchors(self) -> Iterator[tuple[int, str]]:
        return self._rows(
            f"SELECT DISTINCT target_id, anchor {self._byte_order} FROM index_links"
            " WHERE source_id != target_id AND anchor != '' ORDER BY 1, 2"
        )

    def synonym_groups(self) -> list[list[str]]:
        rows = self._rows(f"SELECT group_id, term FROM index_synonyms ORDER BY group_id, term {self._byte_order}")
        return [[term for _, term in group] for _, group in groupby(rows, lambda row: row[0])]


def _has_view(rows: Rows, source: Source, name: str) -> bool:
    return bool(list(rows(source.has_view.format(name))))


def read_state(data: Path, database: str | None = None) -> tuple[str, int] | None:
    """A collection's id and change count; None where there is none that can be read at once."""
    try:
        with find_source(data, database).open(hurry=True) as rows:
            return next(
                ((name, changes) for name, changes in rows("SELECT collection, changes FROM index_state")), None
            )
    except IndexerError:
        return None


def awaits_upgrade(data: Path, database: str | None = None) -> bool:
    """Whether this is an earlier release's collection, whose views lack first sight and topics."""
    try:
        source = find_source(data, database)
        with source.open(hurry=True) as rows:
            return _has_view(rows, source, "options") and not _has_view(rows, source, "index_topics")
    except IndexerError:
        return False


def read_judging_encoder(data: Path, database: str | None = None) -> Any:
    """The encoder by which the collection's pages are judged, as JSON; None without one, or if it cannot be read."""
    try:
        source = find_source(data, database)
        with source.open() as rows:
            view = "index_options" if _has_view(rows, source, "index_options") else "options"  # before its upgrade
            values = rows(f"SELECT value FROM {view} WHERE name = 'meaning'")
            return next((json.loads(value) for (value,) in values), None)
    except IndexerError:
        return None


def damage_notice(data: Path, database: str | None = None) -> str | None:
    """For a search, which answers from the model all the same. A server is not asked."""
    try:
        if not Server.chosen(database):
            check_file(data / DATABASE_NAME, timeout=0.2)
    except DamagedDatabaseError as error:
        return str(error)
    except IndexerError:
        pass
    return None


@contextmanager
def open_snapshot(source: Source, checks_pages: bool = True) -> Iterator[Snapshot]:
    with source.open(checks_pages=checks_pages) as rows:
        yield Snapshot(rows, source)
