"""Fields whose values are names. Each gets a column in every segment, an operator, and counts among the hits."""

import unicodedata
from collections.abc import Iterable

from indexer.analysis import tokenize
from indexer.io.fields import FIELDS, Field

_TOPICS = Field("topics", "code", "topic", facet=True)  # An article has them as a list.
# By the name of its operator and column.
LABELS = {field.operator: field for field in (_TOPICS, *FIELDS) if field.operator and field.kind in ("text", "code")}
SEARCHABLE = tuple(label for label, field in LABELS.items() if field.searchable)
LONGEST_NAME = 300  # that a facet offers
# The kinds of employment as the Indonesian page names them, each as one word.
CODE_OF = {
    "penuhwaktu": "fulltime",
    "paruhwaktu": "parttime",
    "kontrak": "contract",
    "sementara": "temporary",
    "magang": "internship",
    "sukarelawan": "volunteer",
    "harian": "perdiem",
    "lainnya": "other",
}
_BETWEEN = "\x1f"
_UNTYPABLE = dict.fromkeys(map(ord, '"“”„«»,;'), " ")


def joined(field: Field, stored: str | Iterable[str] | None) -> str:
    """An article's names as one value of a column, which so needs only one number an article."""
    return _BETWEEN.join(field.values(stored) if isinstance(stored, str) else stored or ())


def names_in(value: str) -> list[str]:
    return value.split(_BETWEEN) if value else []


def name_words(label: str, name: str) -> list[str]:
    """A code is one word, so that `time` does not find full-time."""
    words = tokenize(name)
    if words and LABELS[label].kind == "code":
        return [CODE_OF.get(code := "".join(words), code)]
    return words


def label_key(name: str) -> str:
    """A name as it is compared: without case, and without the marks that a query cannot hold."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().translate(_UNTYPABLE).split())
