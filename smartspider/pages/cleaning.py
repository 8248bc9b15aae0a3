"""Making crawled strings safe to store and print."""

import re

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]")
_NOT_LETTERS = re.compile(r"[\W_]+")


def without_controls(text: str) -> str:
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def one_line(text: str) -> str:
    """The text with single spaces and no control characters."""
    return " ".join(without_controls(text).split())


def letters(text: str) -> str:
    """The text as it is compared: without case, spaces or punctuation."""
    return _NOT_LETTERS.sub("", text.casefold())
