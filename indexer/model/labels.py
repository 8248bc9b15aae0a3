"""Fields whose values are names. Each gets a column in every segment, an operator, and counts among the hits."""

import unicodedata
from collections.abc import Iterable

# By the name of its operator and column, the field of the views' Article. It holds one name, or a list of them.
LABELS = {"topic": "topics"}
_BETWEEN = "\x1f"


def joined(names: str | Iterable[str] | None) -> str:
    """An article's names as one value of a column, which so needs only one number an article."""
    return names if isinstance(names, str) else _BETWEEN.join(names or ())


def names_in(value: str) -> list[str]:
    return value.split(_BETWEEN) if value else []


def label_key(name: str) -> str:
    """A name as it is compared: without case, and without the marks that a query cannot hold."""
    words = unicodedata.normalize("NFKC", name).casefold().translate(dict.fromkeys(map(ord, '"“”„«»,;'), " "))
    return " ".join(words.split())
