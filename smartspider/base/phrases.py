"""Reasons and notices as a code with values, put into words in the reader's language from wordings/."""

import json
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, Self

LANGUAGES = ("en", "id")
_JOINED = "joined"
_NUMBER_MARKS = {"en": {}, "id": str.maketrans(",.", ".,")}


class Phrase(str):
    """The English sentence, which also knows its code and values. What is cut from it or added to it is plain text."""

    code: str
    values: dict[str, Any]

    def __new__(cls, code: str, values: dict[str, Any]) -> Self:
        self = super().__new__(cls, _sentence(code, values, "en"))
        self.code, self.values = code, values
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Phrase, (self.code, self.values)

    def __str__(self) -> str:
        # So that it is still a phrase as the message of an exception.
        return self


def phrase(code: str, /, **values: str | float) -> str:
    """A value is text, a number or a phrase. A wording that is a pair has a form for `n` = 1 and one for the rest."""
    return Phrase(code, values)


def joined(separator: str, parts: Iterable[str | None]) -> str:
    """As `separator.join`, without the empty parts, and keeping the phrases among them."""
    kept = [part for part in parts if part]
    if len(kept) == 1:
        return kept[0]
    if any(isinstance(part, Phrase) for part in kept):
        return Phrase(_JOINED, {"separator": separator, "parts": kept})
    return separator.join(kept)


def in_language(text: str, language: str) -> str:
    """Text that is no phrase stays as it is."""
    return _sentence(text.code, text.values, language) if isinstance(text, Phrase) and language != "en" else text


def with_number_marks(figure: str, language: str) -> str:
    """Takes a number as English writes it."""
    return figure.translate(_NUMBER_MARKS[language])


def plain(text: str) -> str:
    """For what leaves the product: some writers, such as marshal and YAML, refuse a subclass."""
    return str.__str__(text)


def worded(facts: Any, language: str = "en") -> Any:
    """A report with each phrase in it as plain text."""
    if isinstance(facts, dict):
        return {name: worded(value, language) for name, value in facts.items()}
    if isinstance(facts, list):
        return [worded(value, language) for value in facts]
    return plain(in_language(facts, language)) if isinstance(facts, Phrase) else facts


def cleaned(text: str, clean: Callable[[str], str]) -> str:
    """Applies a filter of unsafe characters or secrets to plain text, or to the text among a phrase's values."""
    if not isinstance(text, Phrase):
        return clean(text)
    if clean(text) == text:
        return text

    def within(value: Any) -> Any:
        if isinstance(value, list):
            return [within(part) for part in value]
        return cleaned(value, clean) if isinstance(value, str) else value

    return Phrase(text.code, {name: within(value) for name, value in text.values.items()})


def packed(value: Any) -> Any:
    """As JSON can hold it: a phrase is `{code: values}`, and plain text is itself."""
    if isinstance(value, Phrase):
        return {value.code: {name: packed(inner) for name, inner in value.values.items()}}
    return [packed(part) for part in value] if isinstance(value, list) else value


def unpacked(value: Any) -> Any:
    if isinstance(value, dict):
        [(code, values)] = value.items()
        return Phrase(code, {name: unpacked(inner) for name, inner in values.items()})
    return [unpacked(part) for part in value] if isinstance(value, list) else value


def to_json(value: Any) -> str:
    return json.dumps(packed(value), separators=(",", ":"))


def from_json(text: str) -> Any:
    return unpacked(json.loads(text))


def described(value: Any) -> Any:
    """The form that users are given: a phrase is its `code` and `values`, and plain text is itself."""
    if isinstance(value, Phrase):
        return {"code": value.code, "values": {name: described(inner) for name, inner in value.values.items()}}
    return [described(part) for part in value] if isinstance(value, list) else value


@cache
def wordings(language: str) -> dict[str, str | list[str]]:
    """By code, which is the table's name and the key, with a dot between."""
    import tomllib  # which a search would otherwise wait for

    tables = tomllib.loads((Path(__file__).parent / "wordings" / f"{language}.toml").read_text("utf-8"))
    return {f"{name}.{key}": wording for name, table in tables.items() for key, wording in table.items()}


def _sentence(code: str, values: dict[str, Any], language: str) -> str:
    if code == _JOINED:
        return str(values["separator"]).join(in_language(part, language) for part in values["parts"])
    wording = wordings(language)[code]
    if isinstance(wording, list):
        wording = wording[values["n"] != 1]
    if language == "en":
        return wording.format_map(values)
    local = {
        name: in_language(v, language) if isinstance(v, str) else _Number(v, language) for name, v in values.items()
    }
    return wording.format_map(local)


class _Number:
    """Formats with a language's own marks for thousands and decimals."""

    def __init__(self, value: float, language: str) -> None:
        self._value, self._language = value, language

    def __format__(self, spec: str) -> str:
        return with_number_marks(format(self._value, spec), self._language)
