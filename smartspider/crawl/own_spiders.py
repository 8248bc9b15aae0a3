"""Takes the articles that a user's own spider yields into the collection."""

from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

from smartspider.base import console
from smartspider.base.keywords import listed
from smartspider.collection.choices import RuleChoices
from smartspider.collection.intake import Intake
from smartspider.collection.rules import Stage, adopt_rules, build_rules, chosen_values
from smartspider.crawl.options import CrawlOptions, spider_arguments
from smartspider.exchange.fields import visit_from
from smartspider.store import Database
from smartspider.visits.visit import Outcome, Visit


class OwnArticles:
    def __init__(self, spider: object, stages: frozenset[Stage], run: CrawlOptions | None) -> None:
        """Reads the spider's attributes, among which Scrapy puts its `-a` arguments. Raises UserError for a bad one."""
        values = {field.name: listed(getattr(spider, field.name, None)) for field in fields(RuleChoices)}
        arguments = {name: ", ".join(map(str, value)) for name, value in values.items() if value and not run}
        if isinstance(data := getattr(spider, "data", None), str | PathLike):  # many spiders keep a list of that name
            arguments["data"] = str(data)
        given = spider_arguments(arguments)
        self._data: Path = run.data if run else given.data
        self._database = run.database if run else None
        self._chosen = chosen_values(RuleChoices.from_arguments(given), self._data, self._database)
        self._rules = build_rules(self._chosen)
        self._stages = stages
        self._open: tuple[Database, Intake] | None = None

    def objection(self, record: dict[str, Any]) -> str | None:
        """Why the topic that the spider names turns it down, for when there is no collection to ask."""
        article = _visit(record).article
        relevance = self._rules.relevance(article) if self._rules.judges and article else None
        return relevance.reason if relevance and not relevance.on_topic else None

    def add(self, record: dict[str, Any]) -> Outcome:
        """Raises ValueError for a record that cannot be used."""
        visit = _visit(record)
        if not self._open:  # only now, so that `scrapy fetch` and `scrapy shell` leave no collection behind
            database = Database.open(self._data, create=True, url=self._database)
            rules = database.transact(lambda connection: adopt_rules(connection, self._chosen, stages=self._stages))
            self._open = database, Intake(database, rules)
        return self._open[1].add_batch([visit])[0]

    def close(self) -> None:
        if self._open:
            database, intake = self._open
            with database:
                outcomes = intake.finish()
            counts = ", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.most_common())
            console.say(f"The spider's own articles, in {database.name}: {counts}.")


def _visit(record: dict[str, Any]) -> Visit:
    return visit_from(record, lambda problem: console.say(f"{record['url']}: {problem}"))
