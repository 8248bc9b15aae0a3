"""The questions that can be asked of a collection at one moment."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexer.model.coverage import vector_coverage
from smartspider.collection import explaining, marking, provenance, seeds
from smartspider.collection.lessons import load_classifiers
from smartspider.collection.reasons import reason_of
from smartspider.collection.rules import Rules, build_rules, merged
from smartspider.monitoring.alerts import describe_alerts
from smartspider.monitoring.watcher import watcher_status
from smartspider.store import Connection, articles, options, reports
from smartspider.store.records import held_article
from smartspider.store.selection import selected_records
from smartspider.topics import Topic

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier


class Snapshot:
    def __init__(self, connection: Connection, model: Path) -> None:
        self._connection, self._model = connection, model
        self.records = partial(selected_records, connection)
        self.held_article = partial(held_article, connection)
        self.article = partial(articles.load, connection)
        self.alerts = partial(describe_alerts, connection)
        self.runs = partial(provenance.listed, connection)
        self.why = partial(explaining.explain, connection)
        self.find = partial(explaining.find_row, connection)
        self.marks = partial(marking.listed, connection)
        self.marks_on = partial(marking.on_pages, connection)
        self.topic_names = partial(marking.topic_choices, connection)
        self.topic = partial(explaining.collection_topic, connection)
        self.options = partial(options.load, connection)
        self.topics = partial(explaining.topic_figures, connection)
        self.learned_terms = partial(explaining.learned_terms, connection)
        self.grown_topic = partial(explaining.grown_topic, connection)
        self.seeds = partial(seeds.listing, connection)
        self.watcher = partial(watcher_status, connection, model.parent)
        self.broken_links = partial(reports.broken_links, connection, reason_of)
        self.site_urls = partial(reports.site_urls, connection)
        self.urls_with = partial(reports.urls_with, connection)
        self.count_outdated = partial(reports.count_outdated, connection)
        self.copy_groups = partial(reports.copy_groups, connection)
        self.harvest = partial(reports.harvest_over_time, connection)

    def status(self) -> dict[str, Any]:
        return explaining.status_report(self._connection) | {
            "vectors": vector_coverage(self._model),
            "watcher": self.watcher(),
        }

    def main_topic(self) -> Topic | None:
        return self.topic() if self.options().get("topic") else None

    def is_being_crawled(self) -> bool:
        from smartspider.collection.runs import is_being_crawled  # `status` need not wait for psutil

        return is_being_crawled(self._connection)

    def judges(self, chosen: dict[str, Any]) -> "tuple[Rules, dict[str, Classifier]]":
        """The collection's rules with `chosen` laid over them, and what it has learned under them."""
        rules = build_rules(merged(options.load(self._connection), chosen))
        return rules, load_classifiers(self._connection, rules)
