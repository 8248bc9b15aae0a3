"""Hands the records of files to the collection, and counts those that cannot be used."""

from collections.abc import Callable, Iterator
from pathlib import Path

from smartspider.collection.intake import Intake
from smartspider.collection.rules import Rules
from smartspider.exchange.fields import is_outcome_only, visit_from
from smartspider.exchange.sources import read_entries
from smartspider.store import Database
from smartspider.visits.visit import Visit


class Importer(Intake):
    def __init__(self, database: Database, rules: Rules, warn: Callable[[str], None]) -> None:
        super().__init__(database, rules)
        self._warn = warn
        self.refused = 0
        self.passed_over = 0  # pictures, redirects and the like

    def add_file(self, path: Path, base_url: str | None = None, date_order: str | None = None) -> None:
        """A file or a folder. `base_url` is the address of that folder, for saved pages."""
        self.add(self._visits(path, base_url, date_order))

    def _visits(self, root: Path, base_url: str | None, date_order: str | None) -> Iterator[Visit]:
        for path, (place, record, problem, visit) in read_entries(root, base_url, self._warn):

            def warn(text: str, path: Path = path, place: str = place) -> None:
                self._warn(f"{path}, {place}: {text}" if place else f"{path}: {text}")

            try:
                if problem:
                    raise ValueError(problem)
                if visit:
                    yield visit
                elif record is None or is_outcome_only(record):
                    self.passed_over += 1
                else:
                    yield visit_from(record, warn, date_order)
            except ValueError as error:
                self.refused += 1
                warn(f"left out: {error}")
