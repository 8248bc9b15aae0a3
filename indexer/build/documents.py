"""Stores what a hit shows and what a filter asks of each article."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np

from indexer.analysis.stemming import ANALYSES, analysis_of
from indexer.build.numbering import Numbering
from indexer.io.views import Article
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import NO_DATE, NO_DAY, address_hash

_RECORD_FIELDS = ("url", "title", "site", "published", "expires", "author", "organisation", "place", "also_at")
_as_json = json.JSONEncoder(separators=(",", ":")).encode


class DocumentWriter:
    def __init__(self, output: ArrayWriter) -> None:
        self._output = output
        self._names = {"sites": Numbering(), "hosts": Numbering(), "languages": Numbering()}
        self.languages: Counter[str] = Counter()

    def add(self, articles: Sequence[Article], texts: Sequence[bytes]) -> Array:
        """Returns each article's place in ANALYSES."""
        append, first = self._output.append, self.languages.total()
        languages = [_language(article.language) for article in articles]
        analyses = np.array([ANALYSES.index(analysis_of(language)) for language in languages], np.uint8)
        hosts = [article.url.partition("//")[2].partition("/")[0].lower() for article in articles]
        self.languages.update(languages)
        append("documents.id", [article.id for article in articles], "<i8")
        append("documents.published", [_seconds(article.published) for article in articles], "<i8")
        append("documents.expires", [_seconds(article.expires, end_of_day=True) for article in articles], "<i8")
        append("documents.day", [_day(article.published) for article in articles], "<i4")
        append("documents.analysis", analyses, "u1")
        append("documents.site", self._names["sites"].numbers([article.site for article in articles]), "<i4")
        append("documents.host", self._names["hosts"].numbers(hosts), "<i4")
        append("documents.language", self._names["languages"].numbers(languages), "<i4")
        append("addresses.hash", [address_hash(url) for one in articles for url in (one.url, *one.also_at)], "<u4")
        addresses = [1 + len(article.also_at) for article in articles]
        append("addresses.document", np.arange(first, first + len(articles)).repeat(addresses), "<i4")
        self._output.append_strings("records", [_record(article) for article in articles])
        self._output.append_strings("texts", texts)
        return analyses

    def finish(self) -> None:
        for table, names in self._names.items():
            self._output.append_strings(table, [name.encode() for name in names.strings()])


def _record(article: Article) -> bytes:
    return _as_json({name: value for name in _RECORD_FIELDS if (value := getattr(article, name))}).encode()


@lru_cache(maxsize=1000)
def _language(written: str | None) -> str:
    return (written or "").strip().lower().replace("_", "-").partition("-")[0]


def _day(published: str | None) -> int:
    """The day as the article gives it, whatever its time zone."""
    try:
        return datetime.fromisoformat(published or "").toordinal()
    except ValueError:
        return NO_DAY


def _seconds(date: str | None, end_of_day: bool = False) -> int:
    """Seconds since 1970, taking a time without an offset as UTC. An advert that closes on a day lasts that day."""
    if not date:
        return NO_DATE
    try:
        moment = datetime.fromisoformat(date)
    except ValueError:
        return NO_DATE
    whole_day = end_of_day and len(date) <= len("2000-01-01")
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) + 86_400 * whole_day
