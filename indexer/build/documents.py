"""Packs what a hit shows and what a filter asks of each article."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache

import numpy as np
from xxhash import xxh3_64_intdigest

from indexer.analysis.stemming import ANALYSES, analysis_of
from indexer.build.batches import Numbering
from indexer.build.fields import named_columns, packed_field_words, packed_pay
from indexer.build.sections import packed_sections
from indexer.io.outline import headings
from indexer.io.views import Article
from indexer.meaning.passages import split
from indexer.model.arrays import Arrays, narrowest
from indexer.model.articles import NO_DATE, NO_DAY, address_hash
from indexer.model.strings import Strings, Texts

_RECORD_FIELDS = [name for name in Article._fields if name not in ("id", "stamp", "text", "language", "outline")]
_as_json = json.JSONEncoder(separators=(",", ":")).encode


def packed_documents(articles: Sequence[Article], texts: Sequence[bytes]) -> Arrays:
    named = {
        "site": [article.site for article in articles],
        "host": [article.url.partition("//")[2].partition("/")[0].lower() for article in articles],
        "language": [_language(article.language) for article in articles],
    } | named_columns(articles)
    addresses = [1 + len(article.also_at) for article in articles]
    arrays = {
        "documents.id": np.array([article.id for article in articles], np.int64),
        "documents.stamp": np.array([article.stamp for article in articles], np.uint64),
        "documents.digest": np.array(list(map(_digest, articles, texts)), np.uint64).view(np.int64),
        "documents.published": np.array([_seconds(article.published) for article in articles]),
        "documents.expires": np.array([_seconds(article.expires, end_of_day=True) for article in articles]),
        "documents.first_seen": np.array([_seconds(article.first_seen) for article in articles]),
        "documents.day": narrowest([_day(article.published) for article in articles]),
        "documents.analysis": narrowest([ANALYSES.index(analysis_of(language)) for language in named["language"]]),
        "addresses.hash": np.array([address_hash(url) for one in articles for url in (one.url, *one.also_at)], "u4"),
        "addresses.document": narrowest(np.arange(len(articles)).repeat(addresses)),
    }
    for column, values in named.items():
        names = Numbering()
        arrays[f"documents.{column}"] = narrowest(names.numbers(values))
        arrays |= Strings.packed(f"{column}s", names.strings())
    if any(article.outline for article in articles):
        arrays |= Texts.packed("outlines", [(article.outline or "").encode() for article in articles])
        arrays |= packed_sections(articles, texts)
    records = [_as_json({name: value for name in _RECORD_FIELDS if (value := getattr(one, name))}) for one in articles]
    return arrays | Strings.packed("records", records) | packed_field_words(named) | packed_pay(articles)


def _digest(article: Article, text: bytes) -> int:
    """Of all that its passages are made from. Headings count only if they change them, so that vectors are kept."""
    digest = xxh3_64_intdigest(text, seed=xxh3_64_intdigest(article.title.encode()))
    if spans := headings(article.outline):
        title, whole = article.title, text.decode()
        real, guessed = ([(one.start, one.encoded) for one in split(title, whole, by)] for by in (spans, None))
        if real != guessed:
            return xxh3_64_intdigest(_as_json(real).encode(), seed=digest)
    return digest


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
