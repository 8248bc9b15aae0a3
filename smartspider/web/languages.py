"""The page's own words, numbers and dates, in the reader's language."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import Request

from indexer.query.amounts import parse_pay
from indexer.query.conditions import PAY
from indexer.ranking.facts import pay_in_words
from smartspider.base.phrases import Phrase, in_language

LANGUAGES = {"en": "English", "id": "Bahasa Indonesia"}
LANGUAGE_COOKIE = "smartspider_language"
_ACCEPTED = re.compile(r"\s*([a-z]+)[\w-]*\s*(?:;\s*q=([01](?:\.\d*)?))?")


class Words:
    def __init__(self, language: str) -> None:
        self.language = language
        self.messages = tomllib.loads((Path(__file__).parent / "messages" / f"{language}.toml").read_text("utf-8"))
        self._number_marks = str.maketrans(",.", self.messages["number_marks"])

    def __call__(self, key: str, /, **values: Any) -> str:
        """A message that is a pair has a form for `n` = 1 and one for the rest."""
        message = self.messages[key]
        text: str = message if isinstance(message, str) else message[values["n"] != 1]
        return text.format_map({name: self._worded(value) for name, value in values.items()})

    def _worded(self, value: Any) -> Any:
        if isinstance(value, Phrase):
            return self.said(value)
        return self.number(value) if isinstance(value, int) else value

    def said(self, text: str) -> str:
        """A reason or a notice."""
        return in_language(text, self.language)

    def language_of(self, text: str) -> str:
        """The language in which `said` gives it."""
        return self.language if isinstance(text, Phrase) else "en"

    def number(self, value: float, decimals: int = 0) -> str:
        return f"{value:,.{decimals}f}".translate(self._number_marks)

    def month(self, day: date) -> str:
        return f"{self.messages['months'][day.month - 1]} {day.year}"

    def day(self, moment: str) -> str:
        """The date of an ISO 8601 value, where it was written."""
        try:
            day = date.fromisoformat(moment[:10])
        except ValueError:
            return moment
        return f"{day.day} {self.month(day)}"

    def language_name(self, code: str) -> str:
        return str(self.messages["languages"].get(code, code))

    def pay(self, fields: Mapping[str, Any]) -> str:
        return pay_in_words(fields, self.messages["pay"], self.number)

    def value(self, name: str, value: str) -> str:
        """A filter's value as it is shown."""
        if name == PAY and (band := parse_pay(value)):
            return self.pay({"salary_currency": band.currency, "salary_min": band.least, "salary_max": band.most})
        if name in ("type", "employment"):
            return str(self.messages[f"{name}s"].get(value, value))
        return (
            self.language_name(value) if name == "lang" else self.day(value) if name in ("after", "before") else value
        )


words_in = cache(Words)


def words_for(request: Request) -> Words:
    """By `?hl=`, then the last such choice, then the browser's preference."""
    accepted = filter(None, map(_ACCEPTED.match, request.headers.get("accept-language", "").lower().split(",")))
    preferred = [found[1] for found in sorted(accepted, key=lambda found: -float(found[2] or 1))]
    choices = [request.query_params.get("hl"), request.cookies.get(LANGUAGE_COOKIE), *preferred]
    return words_in(next((choice for choice in choices if choice in LANGUAGES), "en"))
