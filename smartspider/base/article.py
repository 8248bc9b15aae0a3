"""What every source of text is turned into."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Article:
    """From `author` on, indexer.io.fields says what each value is."""

    title: str
    text: str
    language: str | None = None  # ISO 639-1
    published: str | None = None  # ISO 8601, with its offset where known
    author: str | None = None
    # For job adverts and events.
    organisation: str | None = None
    place: str | None = None
    expires: str | None = None  # ISO 8601
    type: str | None = "article"
    employment: str | None = None
    salary_min: float | None = None
    salary_max: float | None = None
    salary_currency: str | None = None
    salary_period: str | None = None
    salary_monthly: float | None = None
    outline: str | None = None  # its headings, lists and code, as indexer.io.outline reads them
    extra: str | None = None  # an imported record's own columns, as a JSON object


def page_fields(article: Article) -> dict[str, Any]:
    """All that a page can say."""
    return {name: value for name, value in asdict(article).items() if name != "extra"}


def count_words(text: str) -> int:
    """The runs of characters between white space."""
    return len(text.split())
