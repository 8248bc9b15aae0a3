"""The choices of the index and search commands, in a module that is cheap to import."""

from typing import NamedTuple

IDF_FORMULAS = ("smooth", "log", "inverse")
RANKINGS = ("best", "bm25", "cosine")
SORTS = ("score", "date")
FEEDBACK_DOCUMENTS, FEEDBACK_TERMS, MOST_FEEDBACK = 10, 20, 200


class IndexOptions(NamedTuple):
    """What a model remembers for its next build. None means "as before"."""

    idf: str | None = None

    def over(self, earlier: "IndexOptions") -> "IndexOptions":
        return IndexOptions(*(old if new is None else new for new, old in zip(self, earlier, strict=True)))


DEFAULT_OPTIONS = IndexOptions(idf="smooth")
