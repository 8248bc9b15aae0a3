"""The answer to a search."""

from typing import Any, NamedTuple


class Term(NamedTuple):
    term: str
    weight: float
    source: str  # query, thesaurus or feedback


class Hit(NamedTuple):
    url: str
    title: str
    snippet: str  # plain text
    highlights: list[tuple[int, int]]  # where each match starts and ends in the snippet, in characters
    score: float
    site: str
    published: str | None
    also_at: list[str]
    language: str | None = None
    parts: dict[str, float] | None = None  # what each step added to the score, when asked for
    by_meaning: bool = False  # It was found by meaning alone, and the snippet is from the passage that matched.
    first_seen: str | None = None  # ISO 8601, in UTC
    topics: list[str] = []  # noqa: RUF012 - a default of a tuple's field
    first_url: str | None = None  # the address of the article whose place it took
    is_match: bool = True  # It holds the query's own words in some form. Otherwise it is only related.
    fields: dict[str, Any] = {}  # noqa: RUF012 - those of indexer.io.fields that it has
    section: dict[str, str] | None = None  # the `title` and `url` of the section that the snippet is from

    @property
    def target(self) -> str:
        """Where a click on it should lead."""
        return self.section["url"] if self.section else self.url


class StoredArticle(NamedTuple):
    url: str
    title: str
    text: str
    site: str
    language: str | None
    published: str | None
    expires: str | None
    author: str | None
    organisation: str | None
    place: str | None
    also_at: list[str]
    first_seen: str | None = None
    topics: list[str] = []  # noqa: RUF012
    outline: str | None = None  # indexer.io.outline.blocks reads it
    fields: dict[str, Any] = {}  # noqa: RUF012 - as a hit's


class SearchResult(NamedTuple):
    query: str
    total: int
    terms: list[Term]
    hits: list[Hit]
    offset: int = 0
    did_you_mean: str | None = None
    notices: tuple[str, ...] = ()
    counts: dict[str, dict[str, int]] | None = None  # by site, language, month, topic and field, when asked for
    matches: int = 0  # how many of `total` hold the query's own words in some form

    def as_dict(self) -> dict[str, Any]:
        """What `search --json` prints."""
        lists = {"terms": [term._asdict() for term in self.terms], "hits": [hit._asdict() for hit in self.hits]}
        return self._asdict() | lists | {"notices": list(self.notices)}
