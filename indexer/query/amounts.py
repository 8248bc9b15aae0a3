"""Amounts of pay as people type them: >=8jt, 8.000.000, 5-8jt, <USD3,500."""

import re
from decimal import Decimal
from math import ceil, floor
from typing import NamedTuple

_MULTIPLES = {"k": 10**3, "rb": 10**3, "ribu": 10**3, "jt": 10**6, "juta": 10**6, "million": 10**6, "miliar": 10**9}
_OF_RUPIAH = ("rb", "ribu", "jt", "juta", "miliar")
_SIGNS = {"rp": "IDR", "rp.": "IDR", "$": "USD", "us$": "USD", "s$": "SGD", "rm": "MYR", "€": "EUR", "£": "GBP"}
_SIGN, _MULTIPLE = "|".join(map(re.escape, _SIGNS)), "|".join(_MULTIPLES)
_AFTER = "idr|usd|eur"  # the codes that may also follow an amount
_BETWEEN = r"\.\.|[-–]"
# How far an amount with blanks in it reaches in a query. Only a code in capitals is taken from the next word.
SPACED_AMOUNT = (
    rf"(?:[<>]=?|[≥≤])? ?(?:(?:{_SIGN}|(?-i:[A-Z]{{3}})) ?)?(?:\d{{1,3}}(?: \d{{3}}\b)+|\d[\d.,]*+)"
    rf"(?: ?(?:{_MULTIPLE})\b)?+"
    rf"(?:(?:{_BETWEEN}| (?:{_BETWEEN}) )(?:(?:{_SIGN}) ?)?\d[\d.,]*+(?: ?(?:{_MULTIPLE})\b)?+)?+"
    rf"(?: (?:{_AFTER}))?(?![^\s)])"
)
_AMOUNT = (
    rf"(?P<before>{_SIGN}|[a-z]{{3}})?"
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,])\d{3}(?:(?P=mark)\d{3}){0,3}|\d{1,15})(?P<fraction>[.,]\d{1,2})?"
    rf"(?P<multiple>{_MULTIPLE})?(?P<after>{_AFTER})?"
)


class PayRange(NamedTuple):
    """Whole amounts a month, both ends included."""

    currency: str  # ISO 4217, or "" where none is named
    least: int
    most: int | None


def parse_pay(text: str) -> PayRange | None:
    """An amount by itself is the least that is asked for. None if it cannot be read."""
    text = "".join(text.lower().split()).replace("≥", ">=").replace("≤", "<=")
    amounts = text.lstrip("<>=")
    comparison = text.removesuffix(amounts)
    found = [re.fullmatch(_AMOUNT, one) for one in re.split(_BETWEEN, amounts)]
    ends = [one for one in found if one]
    currencies = {currency for one in ends for currency in _currencies(one)}
    if len(ends) != len(found) or len(ends) > (1 if comparison else 2) or len(currencies) > 1:
        return None
    currency, last = "".join(currencies), _value(ends[-1], ends[-1]["multiple"])
    if len(ends) == 2:
        first = _value(ends[0], ends[0]["multiple"] or ends[1]["multiple"])  # 5-8jt
        first = first if first <= last else _value(ends[0], ends[0]["multiple"])  # 500000-2jt
        return PayRange(currency, ceil(first), floor(last)) if first <= last else None
    ranges = {
        "": (ceil(last), None),
        ">=": (ceil(last), None),
        ">": (floor(last) + 1, None),
        "<=": (0, floor(last)),
        "<": (0, ceil(last) - 1),
        "=": (round(last), round(last)),
    }
    return PayRange(currency, *ranges[comparison]) if comparison in ranges else None


def _value(amount: re.Match[str], multiple: str | None) -> Decimal:
    """Either mark sets off thousands before three digits, and decimals before one or two."""
    number = re.sub("[.,]", "", amount["whole"]) + (amount["fraction"] or "").replace(",", ".")
    return Decimal(number) * _MULTIPLES.get(multiple or "", 1)


def _currencies(amount: re.Match[str]) -> list[str]:
    named = [amount["before"], amount["after"], "idr" if amount["multiple"] in _OF_RUPIAH else None]
    return [_SIGNS.get(one, one.upper()) for one in named if one]
