"""A vacancy's salary and kind of employment, from the ways that people and job boards write them."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from indexer.io.fields import BETWEEN_VALUES, EMPLOYMENTS, per_month

_LONGEST = 300
_LARGEST = 1e14
_LEAST_MONTH_IN_RUPIAH = 1_000_000

# Model-written, in English and Indonesian.
_PERIODS = {
    "hour": r"hour(?:ly)?|hr|hur|jam",
    "day": r"day|daily|hari(?:an)?",
    "week": r"week(?:ly)?|wk|wee|minggu(?:an)?",
    "month": r"month(?:ly)?|mon?|mth|pcm|bulan(?:an)?|bln",
    "year": r"year(?:ly)?|yr|ann(?:um|ual(?:ly)?)?|p\.?a|tahun(?:an)?|thn",
}
_EMPLOYMENTS = {
    "full-time": r"full ?time|penuh waktu|waktu penuh|purna ?waktu",
    "part-time": r"part ?time|paruh waktu",
    "contract": r"contract\w*|freelance\w*|kontrak|pekerja lepas",
    "temporary": r"temp|temporary|seasonal|temporer|sementara",
    "internship": r"intern|internship|magang",
    "volunteer": r"volunteer|(?:suka)?relawan",
    "per-diem": r"per ?diem|harian",
    "other": r"other|lainnya",
}
_SIGNS = {"RP": "IDR", "RUPIAH": "IDR", "US$": "USD", "S$": "SGD", "A$": "AUD", "RM": "MYR"}
_SIGNS |= {"€": "EUR", "£": "GBP", "₹": "INR", "₱": "PHP"}
_TIMES = {"k": 1e3, "rb": 1e3, "ribu": 1e3, "jt": 1e6, "juta": 1e6, "m": 1e6, "million": 1e6}

_CODES = "IDR|USD|EUR|GBP|SGD|MYR|AUD|CAD|NZD|INR|PHP|THB|VND|JPY|CNY|HKD|CHF|AED|SAR"
_MONEY = rf"(?<![a-z])(?:(?:{_CODES}|rp|rupiah|rm)(?![a-z])|(?:us|s|a)\$)|[$€£₹₱]"
_FIGURE = rf"(\d{{1,3}}(?: \d{{3}})+(?!\d)|\d+(?:[.,]\d+)*)(?:[.,]-(?! ?\d))? ?(?:({'|'.join(_TIMES)})\b)?"
_RANGE = re.compile(
    rf"(?:({_MONEY})\.? ?)?{_FIGURE} ?({_MONEY})?"
    rf"(?: ?(?:[-–—~]|to|and|s/d|s\.?d\.?|sampai|hingga) ?(?:(?:{_MONEY})\.? ?)?{_FIGURE} ?({_MONEY})?)?",
    re.I,
)
_PERIOD = re.compile("|".join(rf"(?<![a-z])(?:per|se)?(?P<{name}>{words})\b" for name, words in _PERIODS.items()), re.I)
# "25 days of leave" and "13 month pay" count something else.
_COUNTED = re.compile(r"[+,;(]\D*\d.*")
_AT_MOST = re.compile(r"up ?to|\bmax|\bmaks|hingga|sampai|<", re.I)
_AT_LEAST = re.compile(r"from|\bmin|mulai|>", re.I)
_FILLER = re.compile(r"\b(?:salary|gaji|dari|an?|per|(?:min|max|maks)\w*|up ?to|from|mulai|hingga|sampai)\b", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:([.,])\d{2,3}(?:\1\d{2,3})*(?<=\d{3}))")


class Salary(NamedTuple):
    """Named as an article's fields are."""

    salary_min: float | None = None
    salary_max: float | None = None
    salary_currency: str | None = None
    salary_period: str | None = None
    salary_monthly: float | None = None


class _Stated(NamedTuple):
    least: float | None = None
    most: float | None = None
    currency: str | None = None
    period: str | None = None


def read_salary(
    value: object = None, least: object = None, most: object = None, currency: str = "", period: str = ""
) -> Salary:
    """Each amount is a number or words, such as "Rp 8-10 juta per bulan". Zero stands for an undisclosed one."""
    whole, lower, upper = map(_stated, (value, least, most))
    low, high = lower.least or lower.most, upper.most or upper.least
    if not (low or high):
        low, high = whole.least, whole.most
    if not (low or high):
        return Salary()
    if low and high and low > high:
        low, high = high, low
    code = _currency(currency) or whole.currency or lower.currency or upper.currency
    unit = _period(period) or whole.period or lower.period or upper.period
    if not unit and not period and code == "IDR" and (high or low or 0) >= _LEAST_MONTH_IN_RUPIAH:
        unit = "month"  # which goes without saying in Indonesia
    return Salary(low, high, code, unit, per_month(high or low, unit))


def read_employment(stated: Iterable[str]) -> str | None:
    words = re.sub(r"[\W_]+", " ", " ".join(stated)[:_LONGEST].lower())
    return (
        BETWEEN_VALUES.join(name for name in EMPLOYMENTS if re.search(rf"\b(?:{_EMPLOYMENTS[name]})\b", words)) or None
    )


def _stated(value: object) -> _Stated:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _Stated(_amount(value), _amount(value))
    text = " ".join(value[:_LONGEST].split()) if isinstance(value, str) else ""
    for found in _RANGE.finditer(text):
        sign, first, first_times, sign_after, second, times, last_sign = found.groups()
        before, after = text[: found.start()], _COUNTED.sub("", text[found.end() :])
        sign = sign or sign_after or last_sign
        # Without a currency, a number among other words may be anything.
        around = before if first_times or times else f"{before} {after}"
        if not sign and (before.endswith("-") or re.search(r"[^\W\d]", _FILLER.sub("", _PERIOD.sub("", around)))):
            continue
        low, high = _number(first), _number(second or first)
        if not first_times and low <= high:
            first_times = times  # "8-10 juta"
        low *= _TIMES.get((first_times or "").lower(), 1)
        high = high * _TIMES.get((times or "").lower(), 1) if second else low
        return _Stated(
            None if not second and _AT_MOST.search(before) else _amount(low),
            None if not second and (_AT_LEAST.search(before) or after.strip() == "+") else _amount(high),
            _currency(sign_after or last_sign or "") or _currency(sign or ""),
            _period(after) or _period(before),
        )
    return _Stated()


def _number(figure: str) -> float:
    """A last mark is a decimal one, unless it stands before a third digit of thousands as in 50.000."""
    if _THOUSANDS.fullmatch(figure) or not (parts := re.fullmatch(r"(.*)[.,](\d+)", figure)):
        return float(re.sub(r"\D", "", figure))
    return float(re.sub(r"\D", "", parts[1]) + "." + parts[2])


def _amount(number: float) -> float | None:
    return (round(float(number), 2) or None) if 0 < number < _LARGEST else None


def _currency(written: str) -> str | None:
    """A bare dollar sign names no currency."""
    sign = written.strip(" .").upper()
    return _SIGNS.get(sign) or (sign if re.fullmatch("[A-Z]{3}", sign) else None)


def _period(written: str) -> str | None:
    found = _PERIOD.search(written[:_LONGEST])
    is_multiple = found and re.search(r"(?:\bbi|semi|two|\d)\W?$", written[: found.start()], re.I)
    return found.lastgroup if found and not is_multiple else None
