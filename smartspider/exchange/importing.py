"""Hands records and files to the collection, and counts those that cannot be used."""

import argparse
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from indexer.io.postgres import is_like_an_address
from smartspider.base import console
from smartspider.base.errors import UsageError, UserError
from smartspider.base.keywords import is_many
from smartspider.collection import provenance
from smartspider.collection.choices import RuleChoices
from smartspider.collection.intake import Intake
from smartspider.collection.rules import Rules, adopt_rules, chosen_values
from smartspider.exchange.entries import Entry
from smartspider.exchange.fields import is_outcome_only, visit_from
from smartspider.exchange.sources import read_entries
from smartspider.exchange.streams import open_input
from smartspider.store import Database
from smartspider.urls import parse_address
from smartspider.visits.visit import Visit

_MOST_WARNINGS = 20


class Added(NamedTuple):
    counts: dict[str, int]  # the addresses that were read, by their final outcome
    refused: int  # could not be read
    passed_over: int  # held no article
    repeated: int = 0  # had the address of an earlier record, and only one of them stands


def import_all(source: Any, arguments: argparse.Namespace, open_database: Callable[[], Database]) -> Added:
    """`source` is a record, a path, or any number of them. What can be checked is, before the database is opened."""
    chosen = chosen_values(RuleChoices.from_arguments(arguments), arguments.data, arguments.database)
    if arguments.base_url is not None and not parse_address(arguments.base_url):
        raise UsageError(f"--base-url must be like https://example.com/reports/, not {arguments.base_url!r}")
    sources = source if is_many(source) else [source]
    named = [one for one in sources if _is_path(one)] if isinstance(sources, list | tuple) else []
    if any(is_like_an_address(str(one)) and not os.path.exists(one) for one in named):  # noqa: PTH110 - no OSError
        raise UsageError(
            "import reads files, not addresses; `crawl` fetches a site, and `copy` a collection on a server"
        )
    for file in _paths(named):
        if str(file) != "-" and (os.path.isfile(file) or not os.path.exists(file)):  # noqa: PTH110, PTH113 - no OSError
            open_input(file).close()
    warnings = 0

    def warn(line: str) -> None:
        nonlocal warnings
        warnings += 1
        if warnings <= _MOST_WARNINGS:
            console.say(line)

    with open_database() as database:
        importer = Importer(database, database.transact(lambda connection: adopt_rules(connection, chosen)), warn)
        with provenance.recording(database, "import", _recorded(named, arguments)) as counts:
            expects_some = False
            for are_paths, group in groupby(sources, _is_path):
                expects_some = True
                if are_paths:
                    for file in _paths(group):
                        importer.add_file(file, arguments.base_url, arguments.dates)
                else:
                    importer.add_records(group, arguments.dates)
            outcomes = importer.finish()
            counts.update(
                outcomes, refused=importer.refused, passed_over=importer.passed_over, **importer.beyond_reserve
            )
    if warnings > _MOST_WARNINGS:
        console.say(f"... and {warnings - _MOST_WARNINGS:,} more like that.")
    if expects_some and not importer.records and not importer.revisited:
        raise UserError('no record could be read; give saved pages, or records with "text" and a "url" or an "id"')
    return Added(
        dict(outcomes.most_common()), importer.refused, importer.passed_over, importer.records - outcomes.total()
    )


def _recorded(paths: Iterable[Any], arguments: argparse.Namespace) -> dict[str, Any]:
    """Files go by their names alone, as a path tells of its owner."""
    files = [file.name for file in _paths(paths)]
    base_url = arguments.base_url and provenance.without_secrets(arguments.base_url)
    return {"files": files, "base_url": base_url, "dates": arguments.dates}


def _is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def _paths(sources: Iterable[Any]) -> Iterator[Path]:
    return (Path(source).expanduser() for source in sources if _is_path(source))


class Importer(Intake):
    def __init__(self, database: Database, rules: Rules, warn: Callable[[str], None]) -> None:
        super().__init__(database, rules)
        self._warn = warn
        self.refused = 0
        self.passed_over = 0  # pictures, redirects and the like

    def add_file(self, path: Path, base_url: str | None = None, date_order: str | None = None) -> None:
        """A file or a folder. `base_url` is the address of that folder, for saved pages."""
        self.add(self._visits(read_entries(path, base_url, self._warn), date_order))

    def add_records(self, records: Iterable[Any], date_order: str | None = None) -> None:
        entries = (
            Entry("", {str(name): value for name, value in record.items()})
            if isinstance(record, Mapping)
            else Entry("", problem="not a dict with url, title and text")
            for record in records
        )
        self.add(self._visits(((f"record {n}", entry) for n, entry in enumerate(entries, 1)), date_order))

    def _visits(self, entries: Iterable[tuple[Path | str, Entry]], date_order: str | None) -> Iterator[Visit]:
        for path, (place, record, problem, visit, said, warning) in entries:

            def warn(text: str, path: Path | str = path, place: str = place) -> None:
                self._warn(f"{path}, {place}: {text}" if place else f"{path}: {text}")

            try:
                if problem:
                    raise ValueError(problem)
                if warning:
                    warn(warning)
                if said:
                    self.hear(said)
                if visit:
                    yield visit
                elif record is None or is_outcome_only(record):
                    self.passed_over += 1
                else:
                    yield visit_from(record, warn, date_order)
            except ValueError as error:
                self.refused += 1
                warn(f"left out: {error}")
