"""The sections of a segment's articles, numbered through the segment. docs/model-format.md lists the arrays."""

from indexer.model.arrays import Array, Arrays
from indexer.model.strings import Strings


class Sections:
    def __init__(self, arrays: Arrays) -> None:
        self._starts, self._is_linked = arrays["sections.starts"], arrays["sections.is_linked"]
        self.documents = arrays["sections.document"]
        self.first_characters, self.first_tokens = arrays["sections.character"], arrays["sections.token"]
        self.heading_lengths = arrays["sections.heading_length"]  # in tokens
        self._links = Strings(arrays, "section_links")
        self._term_starts, self._by_term = arrays["heading_postings.starts"], arrays["heading_postings.sections"]

    def of(self, document: int) -> slice | None:
        """None unless a link leads to one of them."""
        own = slice(self._starts.item(document), self._starts.item(document + 1))
        return own if own.start < own.stop and self._is_linked[own].any() else None

    def headed_by(self, term: int) -> Array:
        return self._by_term[self._term_starts.item(term) : self._term_starts.item(term + 1)]

    def link(self, section: int, url: str) -> dict[str, str] | None:
        """`url` is the article's."""
        title, _, target = self._links[section].partition("\n")
        if not target:
            return None
        return {"title": title, "url": url.partition("#")[0] + target if target.startswith("#") else target}
