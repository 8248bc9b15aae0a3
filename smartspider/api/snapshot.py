"""The questions that can be asked of a collection at one moment."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from smartspider.base.article import Article
from smartspider.collection import explaining, learned, runs
from smartspider.collection.judging import load_classifier
from smartspider.collection.rules import Rules, build_rules, merged
from smartspider.store import Connection, articles, browsing, options, reports
from smartspider.store.records import stored_records
from smartspider.topics import Topic
from smartspider.topics.growing import LearnedTerm
from smartspider.visits.outcomes import Status

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier


class Snapshot:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def records(self, every_url: bool) -> Iterator[dict[str, Any]]:
        return stored_records(self._connection, every_url=every_url)

    def status(self) -> dict[str, Any]:
        return explaining.status_report(self._connection)

    def broken_links(self) -> list[dict[str, Any]]:
        return reports.broken_links(self._connection)

    def why(self, url: str) -> dict[str, Any]:
        return explaining.explain(self._connection, url)

    def find(self, url: str) -> Any:
        """The address's row, or None."""
        return explaining.find_row(self._connection, url)

    def article(self, url_id: int) -> Article | None:
        return articles.load(self._connection, url_id)

    def site_urls(self, site: str, status: Status | None, after: int, limit: int) -> Sequence[browsing.Listed]:
        return browsing.site_urls(self._connection, site, status, after, limit)

    def copy_groups(self, after: int, limit: int, copies_named: int) -> list[browsing.CopyGroup]:
        return browsing.copy_groups(self._connection, after, limit, copies_named)

    def harvest(self, pages_read: int, slices: int) -> list[float]:
        return browsing.harvest_over_time(self._connection, pages_read, slices)

    def is_being_crawled(self) -> bool:
        return runs.is_being_crawled(self._connection)

    def topic(self) -> Topic | None:
        return learned.collection_topic(self._connection)

    def learned_terms(self) -> list[LearnedTerm]:
        return learned.learned_terms(self._connection)

    def grown_topic(self, most: int) -> tuple[Topic, list[LearnedTerm]]:
        return learned.grown_topic(self._connection, most)

    def judges(self, chosen: dict[str, Any]) -> "tuple[Rules, Classifier | None]":
        """The collection's rules with `chosen` laid over them, and what it has learned under them."""
        rules = build_rules(merged(options.load(self._connection), chosen))
        return rules, load_classifier(self._connection, rules)
