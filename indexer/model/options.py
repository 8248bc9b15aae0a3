"""The choices of the index and search commands, in a module that is cheap to import."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from indexer.meaning import ModelId

IDF_FORMULAS = ("smooth", "log", "inverse")
RANKINGS = ("best", "bm25", "cosine")
SORTS = ("score", "date", "seen")
FEEDBACK_DOCUMENTS, FEEDBACK_TERMS, MOST_FEEDBACK = 10, 20, 200


class IndexOptions(NamedTuple):
    """What a model remembers for its next build. None means "as before"."""

    idf: str | None = None
    synonyms: tuple[str, ...] | None = None  # paths; () forgets them
    overrides: str | None = None  # a path; "" forgets it
    office_thesauri: bool | None = None
    meaning: bool | None = None
    meaning_model: "str | ModelId | None" = None  # a name or a folder, until it is fetched; it implies `meaning`

    def over(self, earlier: "IndexOptions") -> "IndexOptions":
        return earlier._replace(**{name: value for name, value in self._asdict().items() if value is not None})


DEFAULT_OPTIONS = IndexOptions(idf="smooth", synonyms=(), overrides="", office_thesauri=True)
