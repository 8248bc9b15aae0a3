"""The page's own words, numbers and dates, in the reader's language."""

import re
import tomllib
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import Request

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
        return text.format_map({name: self.number(v) if isinstance(v, int) else v for name, v in values.items()})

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


words_in = cache(Words)


def words_for(request: Request) -> Words:
    """By `?hl=`, then the last such choice, then the browser's preference."""
    accepted = filter(None, map(_ACCEPTED.match, request.headers.get("accept-language", "").lower().split(",")))
    preferred = [found[1] for found in sorted(accepted, key=lambda found: -float(found[2] or 1))]
    choices = [request.query_params.get("hl"), request.cookies.get(LANGUAGE_COOKIE), *preferred]
    return words_in(next((choice for choice in choices if choice in LANGUAGES), "en"))
