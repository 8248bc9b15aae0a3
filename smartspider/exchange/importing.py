"""Puts records through relevance, duplicates and the store, as a crawl does with pages."""

import io
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, cast

from smartspider.article import Article
from smartspider.errors import UserError
from smartspider.exchange.json_lines import read_json_lines
from smartspider.judging import Judging
from smartspider.outcomes import Status
from smartspider.pages import detect_language, normalise_date
from smartspider.recording.recorder import Recorder
from smartspider.rules import Rules
from smartspider.store import Database
from smartspider.store.examples import MOST_EXAMPLES
from smartspider.store.statements import storable
from smartspider.urls import Target, parse_address
from smartspider.urls.scope import MAX_URL_LENGTH, site_name
from smartspider.visit import Visit

BATCH = 500
_MOST_CHARACTERS = 64_000_000
_LANGUAGE_NAMES = {"indonesian": "id", "indonesia": "id", "ind": "id", "in": "id", "english": "en", "eng": "en"}


class Importer:
    def __init__(self, database: Database, rules: Rules, warn: Callable[[str], None]) -> None:
        self._database = database
        self._rules = rules
        self._warn = warn
        self._recorder = Recorder(rules.detector)
        self._judging = Judging(rules)
        # A first batch that fills the sample is judged with all that there is to learn.
        self._batch_size = MOST_EXAMPLES if rules.basis else BATCH
        self.outcomes: Counter[str] = Counter()
        self.refused = 0

    def add_file(self, path: Path) -> None:
        visits = self._visits(path)
        while batch := self._next_batch(visits):
            for visit in batch:
                self._rules.judge_relevance(visit)
                self._rules.fingerprint(visit)
            with self._database.write() as connection:
                recorded = self._judging.record(connection, batch, self._recorder)
            self.outcomes.update(
                o.status if o.changed or o.status == Status.EXCLUDED else "unchanged" for o in recorded.outcomes
            )
            self._count(recorded.moved)

    def finish(self) -> None:
        """Gives the best off-topic records a last look."""
        with self._database.write() as connection:
            self._count(self._judging.finish(connection))

    def _next_batch(self, visits: Iterator[Visit]) -> list[Visit]:
        batch, characters = [], 0
        for visit in islice(visits, self._batch_size):
            batch.append(visit)
            characters += len(visit.article.text) if visit.article else 0
            if characters > _MOST_CHARACTERS:
                break
        self._batch_size = max(self._batch_size - len(batch), BATCH)
        return batch

    def _count(self, moves: list[tuple[Status, Status]]) -> None:
        for before, after in moves:
            if self.outcomes[before]:
                self.outcomes -= Counter([before])
                self.outcomes[after] += 1

    def _visits(self, path: Path) -> Iterator[Visit]:
        with open_input(path) as stream:
            for number, record, problem in read_json_lines(stream):
                # A file that is one JSON array on one line.
                for each in record if isinstance(record, list) else [record]:
                    try:
                        if problem:
                            raise ValueError(problem)
                        yield visit_from(each, lambda text, line=number: self._warn(f"{path}, line {line}: {text}"))
                    except ValueError as error:
                        self.refused += 1
                        self._warn(f"{path}, line {number}: left out: {error}")


def open_input(path: Path) -> io.BufferedReader:
    try:
        return cast("io.BufferedReader", sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None


def visit_from(record: Any, warn: Callable[..., None]) -> Visit:
    """Raises ValueError for a record that cannot be used."""
    if not isinstance(record, dict):
        raise ValueError("not a JSON object with url, title and text")
    fields = {name.strip().lower(): value for name, value in record.items()}

    def text_of(name: str) -> str:
        value = fields.get(name)
        if isinstance(value, dict | list):
            raise ValueError(f'"{name}" must be a string')
        return "" if value is None else storable(str(value))

    def date_of(name: str) -> str | None:
        written = text_of(name).strip()
        date = normalise_date(written) if written else None
        if written and not date:
            warn(f'"{name}" is left empty, as {written[:60]!r} is not a clear date; write it like 2024-04-03')
        return date

    visit = Visit(_target(text_of("url").strip()))
    if "text" not in fields:
        raise ValueError('it has no "text"')
    title, text = " ".join(text_of("title").split()), text_of("text")
    language = _language(text_of("language")) or detect_language(f"{title}\n{text}")
    extras = {name: text_of(name).strip() or None for name in ("author", "organisation", "place")}
    visit.article = Article(title, text, language, date_of("published"), expires=date_of("expires"), **extras)
    if not text.strip() and not title:
        visit.decide(Status.NO_CONTENT, "the imported record has neither title nor text")
    return visit


def _target(url: str) -> Target:
    address = parse_address(url)
    if not address:
        raise ValueError(f'"url" must be an http or https address, not {url[:80]!r}' if url else 'it has no "url"')
    # Records that differ only after # are sections of one page, and each is worth keeping.
    fragment = url[url.index("#") :].rstrip("#") if "#" in url else ""
    if len((address.key + fragment).encode()) > MAX_URL_LENGTH:
        raise ValueError(f'"url" is longer than {MAX_URL_LENGTH} characters')
    return Target(
        address.url + "%20".join(fragment.split()), address.key + fragment, address.origin, site_name(address)
    )


def _language(written: str) -> str | None:
    code = re.split(r"[-_]", written.strip().lower())[0]
    code = _LANGUAGE_NAMES.get(code, code)
    return code if re.fullmatch("[a-z]{2}", code) else None
