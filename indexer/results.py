"""The answer to a search."""

from typing import Any, NamedTuple


class Term(NamedTuple):
    term: str
    weight: float
    source: str


class Hit(NamedTuple):
    url: str
    title: str
    snippet: str  # plain text
    highlights: list[tuple[int, int]]  # where each match starts and ends in the snippet, in characters
    score: float
    site: str
    published: str | None
    also_at: list[str]


class SearchResult(NamedTuple):
    query: str
    total: int
    terms: list[Term]
    hits: list[Hit]

    def as_dict(self) -> dict[str, Any]:
        """What `search --json` prints."""
        return {
            "query": self.query,
            "total": self.total,
            "terms": [term._asdict() for term in self.terms],
            "hits": [hit._asdict() for hit in self.hits],
        }
