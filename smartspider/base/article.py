"""What every source of text is turned into."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Article:
    title: str
    text: str
    language: str | None = None  # ISO 639-1
    published: str | None = None  # ISO 8601, with its offset where known
    author: str | None = None
    # For job adverts and events.
    organisation: str | None = None
    place: str | None = None
    expires: str | None = None  # ISO 8601
