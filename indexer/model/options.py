"""The choices of the index and search commands, in a module that is cheap to import."""

from typing import NamedTuple

IDF_FORMULAS = ("smooth", "log", "inverse")
RANKINGS = ("best", "bm25", "cosine")
SORTS = ("score", "date")
FEEDBACK_DOCUMENTS, FEEDBACK_TERMS, MOST_FEEDBACK = 10, 20, 200


class IndexOptions(NamedTuple):
    """What a model remembers for its next build. None means "as before"."""

    idf: str | None = None
    synonyms: tuple[str, ...] | None = None  # paths; () forgets them
    overrides: str | None = None  # a path; "" forgets it
    office_thesauri: bool | None = None

    def over(self, earlier: "IndexOptions") -> "IndexOptions":
        return earlier._replace(**{name: value for name, value in self._asdict().items() if value is not None})


DEFAULT_OPTIONS = IndexOptions(idf="smooth", synonyms=(), overrides="", office_thesauri=True)
