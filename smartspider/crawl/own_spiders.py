"""Takes the articles that a user's own spider yields into the collection."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from smartspider.base import console
from smartspider.collection.choices import RuleChoices
from smartspider.collection.intake import Intake
from smartspider.collection.rules import Stage, adopt_rules, chosen_values
from smartspider.crawl.options import spider_arguments
from smartspider.exchange.fields import visit_from
from smartspider.store import Database
from smartspider.visits.visit import Outcome

_ARGUMENTS = {"data", *(field.name for field in fields(RuleChoices))}


class OwnArticles:
    def __init__(self, attributes: Mapping[str, Any], stages: frozenset[Stage], database: str | None) -> None:
        """`attributes` are the spider's, among which Scrapy puts its `-a` arguments. Raises UserError for a bad one."""
        given = spider_arguments(
            {name: v for name, v in attributes.items() if name in _ARGUMENTS and isinstance(v, str)}
        )
        self._data, self._database = given.data, database
        self._chosen = chosen_values(RuleChoices.from_arguments(given))
        self._stages = stages
        self._open: tuple[Database, Intake] | None = None

    def add(self, record: dict[str, Any]) -> Outcome:
        """Raises ValueError for a record that cannot be used."""
        visit = visit_from(record, lambda problem: console.say(f"{record.get('url')}: {problem}"))
        if not self._open:  # only now, so that `scrapy fetch` and `scrapy shell` leave no collection behind
            database = Database.open(self._data, create=True, url=self._database)
            rules = database.transact(lambda connection: adopt_rules(connection, self._chosen, stages=self._stages))
            self._open = database, Intake(database, rules)
        return self._open[1].add_batch([visit])[0]

    def close(self) -> None:
        if self._open:
            database, intake = self._open
            with database:
                intake.finish()
            counts = ", ".join(f"{count:,} {outcome}" for outcome, count in intake.outcomes.most_common())
            console.say(f"The spider's own articles, in {database.name}: {counts}.")
