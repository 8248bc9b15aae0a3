"""The only pass over the articles: stores what a hit shows, and turns text into a stream of word numbers."""

import json
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

import numpy as np

from indexer.analysis import tokenize
from indexer.building.parallel import map_on_cores
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import NO_DATE, NO_DAY, address_hash
from indexer.terms import ANALYSES, analysis_of
from indexer.views import Article

CHUNK_CHARACTERS = 2_000_000
_REPORT_SECONDS = 5
_RECORD_FIELDS = ("url", "title", "site", "published", "expires", "author", "organisation", "place", "also_at")
_COLUMNS = {
    "id": "<i8",
    "change": "<i8",
    "published": "<i8",
    "expires": "<i8",
    "day": "<i4",
    "title_length": "<i4",
    "analysis": "u1",
}


class Scan(NamedTuple):
    """What the later steps need. The token stream itself is in the scratch array `tokens`."""

    words: list[str]  # in order of first appearance, which is how the scratch stream numbers them
    used_in: Array  # for each word, a bit for each analysis whose articles hold it
    starts: Array  # where each document starts in the stream, and where the last one ends
    analyses: Array  # for each document, its place in ANALYSES
    languages: dict[str, int]


class _Chunk(NamedTuple):
    words: list[str]
    used_in: Array
    tokens: Array  # places in `words`
    sizes: Array
    columns: dict[str, Array]
    sites: list[str]
    hosts: list[str]
    addresses: Array  # rows of a hash and a place in the chunk
    languages: list[str]
    records: list[bytes]
    texts: list[bytes]


def scan_articles(
    articles: Iterable[Article], output: ArrayWriter, scratch: ArrayWriter, report: Callable[[str], None]
) -> Scan:
    words, sites, hosts, languages = _numbering(), _numbering(), _numbering(), _numbering()
    language_counts: Counter[str] = Counter()
    used_in = np.zeros(0, np.uint8)
    sizes, analyses = [np.zeros(1, np.int64)], []
    reported = time.monotonic()
    for chunk in map_on_cores(_analyse, _chunks(articles)):
        numbers = _numbers(words, chunk.words)
        if len(words) > len(used_in):
            used_in = np.pad(used_in, (0, len(words)))
        used_in[numbers] |= chunk.used_in
        scratch.append("tokens", numbers[chunk.tokens], "<i4")
        for name, dtype in _COLUMNS.items():
            output.append(f"documents.{name}", chunk.columns[name], dtype)
        output.append("documents.site", _numbers(sites, chunk.sites), "<i4")
        output.append("documents.host", _numbers(hosts, chunk.hosts), "<i4")
        output.append("addresses.hash", chunk.addresses[:, 0], "<u4")
        output.append("addresses.document", chunk.addresses[:, 1] + language_counts.total(), "<i4")
        output.append("documents.language", _numbers(languages, chunk.languages), "<i4")
        output.append_strings("records", chunk.records)
        output.append_strings("texts", chunk.texts)
        sizes.append(chunk.sizes)
        analyses.append(chunk.columns["analysis"].astype(np.uint8))
        language_counts.update(chunk.languages)
        if time.monotonic() - reported > _REPORT_SECONDS:
            report(f"Read {language_counts.total():,} articles")
            reported = time.monotonic()
    output.append_strings("sites", [site.encode() for site in sites])
    output.append_strings("hosts", [host.encode() for host in hosts])
    output.append_strings("languages", [language.encode() for language in languages])
    starts = np.cumsum(np.concatenate(sizes))
    return Scan(
        list(words), used_in[: len(words)], starts, np.concatenate(analyses), dict(language_counts.most_common())
    )


def _numbering() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


def _numbers(numbering: defaultdict[str, int], strings: list[str]) -> Array:
    return np.fromiter(map(numbering.__getitem__, strings), np.int32, len(strings))


def _chunks(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """At least one chunk, so that an empty collection gets all its files too."""
    chunk: list[Article] = []
    characters = 0
    for article in articles:
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
        chunk.append(article)
        characters += len(article.url) + len(article.title) + len(article.text)
    yield chunk


def _analyse(articles: list[Article]) -> _Chunk:
    words = _numbering()
    streams, rows, languages, records, texts = [np.zeros(0, np.int32)], [], [], [], []
    for article in articles:
        text = unicodedata.normalize("NFC", article.text)
        title = tokenize(article.title)
        language = (article.language or "").strip().lower().replace("_", "-").partition("-")[0]
        streams.append(_numbers(words, title + tokenize(text)))
        dates = _seconds(article.published), _seconds(article.expires, end_of_day=True), _day(article.published)
        rows.append((article.id, article.change, *dates, len(title), ANALYSES.index(analysis_of(language))))
        languages.append(language)
        record = {name: value for name in _RECORD_FIELDS if (value := getattr(article, name))}
        records.append(json.dumps(record, separators=(",", ":")).encode())
        texts.append(text.encode())
    columns = dict(zip(_COLUMNS, np.array(rows, np.int64).reshape(-1, len(_COLUMNS)).T, strict=True))
    tokens, sizes = np.concatenate(streams), np.array([len(stream) for stream in streams[1:]], np.int64)
    used_in = np.zeros(len(words), np.uint8)
    for place in range(len(ANALYSES)):
        used_in[tokens[np.repeat(columns["analysis"] == place, sizes)]] |= 1 << place
    sites = [article.site for article in articles]
    hosts = [article.url.partition("//")[2].partition("/")[0].lower() for article in articles]
    addresses = [
        (address_hash(url), n) for n, article in enumerate(articles) for url in (article.url, *article.also_at)
    ]
    hashed = np.array(addresses, np.int64).reshape(-1, 2)
    return _Chunk(list(words), used_in, tokens, sizes, columns, sites, hosts, hashed, languages, records, texts)


def _day(published: str | None) -> int:
    """The day as the article gives it, whatever its time zone."""
    try:
        return datetime.fromisoformat(published or "").toordinal()
    except ValueError:
        return NO_DAY


def _seconds(date: str | None, end_of_day: bool = False) -> int:
    """Seconds since 1970, taking a time without an offset as UTC. An advert that closes on a day lasts that day."""
    try:
        moment = datetime.fromisoformat(date or "")
    except ValueError:
        return NO_DATE
    whole_day = end_of_day and len(date or "") <= len("2000-01-01")
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()) + 86_400 * whole_day
