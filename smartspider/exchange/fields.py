"""From an imported record's fields to its visit."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from indexer.errors import IndexerError
from indexer.io.fields import EMPLOYMENTS, FIELDS, PERIODS_A_YEAR, TYPES
from indexer.io.outline import checked
from indexer.io.when import parse_when
from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.exchange.entries import FIELD_OF, KNOWN, bare_name
from smartspider.exchange.extra import as_json, own_columns
from smartspider.pages import detect_language, normalise_date
from smartspider.pages.pay import read_employment, read_salary
from smartspider.store.statements import storable
from smartspider.urls import parse_address
from smartspider.urls.sites import site_name
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.scope import MAX_URL_LENGTH, Target
from smartspider.visits.visit import Visit

NO_SITE = "http://record.invalid"  # RFC 2606 keeps this name from ever being a site

_LANGUAGE_NAMES = {"indonesian": "id", "indonesia": "id", "ind": "id", "in": "id", "english": "en", "eng": "en"}
_TYPE_NAMES = {"jobposting": "job", "vacancy": "job", "lowongan": "job", "acara": "event", "artikel": "article"}
_NOT_ONLY_TEXT = ("salary", "salarymin", "salarymax", "employment", "fetchedat")
_DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)(?=\2\d{4})")
_WITHOUT_TEXT = tuple(status for status in Status if status not in STORED)


def is_outcome_only(record: Any) -> bool:
    """Whether it is what `export --all` writes for a URL that has no article."""
    return (
        isinstance(record, dict)
        and not record.get("text")
        and record.get("status") in _WITHOUT_TEXT
        and "reason" in record
    )


def visit_from(record: Any, warn: Callable[..., None], date_order: str | None = None) -> Visit:
    """Raises ValueError for a record that cannot be used."""
    if not isinstance(record, dict):
        raise ValueError("not a JSON object with url, title and text")
    columns = _columns_of(record)
    fields = {field: record[column] for field, column in columns.items()}
    unread = set()  # the fields whose value we could make nothing of

    def text_of(name: str) -> str:
        value = fields.get(name)
        if isinstance(value, str):
            return storable(value)
        if isinstance(value, dict | list):
            raise ValueError(f'"{name}" must be a string')
        if isinstance(value, bytes):
            return storable(value.decode(errors="replace"))
        return "" if value is None or value != value else str(value)  # pandas writes NaN for nothing

    def date_of(name: str) -> str | None:
        written = text_of(bare_name(name)).strip()
        date = _date(written, date_order) if written else None
        if written and not date:
            unread.add(bare_name(name))
            remedy = (
                "add --dates day-first or month-first"
                if _DAY_AND_MONTH.match(written) and not date_order
                else "write it like 2024-04-03"
            )
            instead = "the time of the import" if name in ("fetched_at", "first_seen") else "left empty"
            warn(f'"{name}" is {instead}, as {written[:60]!r} is not a clear date; {remedy}')
        return date

    if "text" not in fields:
        raise ValueError('it has no "text"')
    title, text = " ".join(text_of("title").split()), text_of("text")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    visit = Visit(target_of(text_of("url").strip() or _address_for(record, text.strip() or title)))
    if not (language := _language(text_of("language"))):
        unread.add("language")
        language = detect_language(f"{title}\n{text}")
    extras: dict[str, Any] = {one.name: text_of(one.name).strip() or None for one in FIELDS if one.kind == "text"}
    extras |= {one.name: date_of(one.name) for one in FIELDS if one.kind == "date"} | _terms_of_work(fields, warn)
    extras["type"] = _type_of(fields.get("type"), extras)
    unread |= {bare_name(name) for name, value in extras.items() if value is None}
    unread |= set() if extras["salary_min"] or extras["salary_max"] else {"salary"}
    unread |= set() if _named_type(fields.get("type")) else {"type"}
    visit.article = Article(title, text, language, date_of("published"), **extras)
    # A column of that name may be something else, such as a course's outline.
    if str(outline := fields.get("outline")).startswith("[["):
        try:
            visit.article = replace(visit.article, outline=checked(outline, text))
        except ValueError:
            warn('"outline" is left empty, as it does not fit the text; remove it when you edit a text')
    else:
        unread.add("outline")
    visit.first_seen, visit.fetched_at = in_utc(date_of("first_seen")), in_utc(date_of("fetched_at"))
    unread |= set() if visit.fetched_at else {"fetchedat"}
    if isinstance(original := fields.get("duplicateof"), str):
        name_original(visit, original)
    unread |= set() if visit.canonical else {"duplicateof"}
    taken = {column for field, column in columns.items() if field not in unread or _is_blank(record[column])}
    if own := own_columns(record, {name: value for name, value in record.items() if name not in taken}):
        visit.article = replace(visit.article, extra=as_json(own, warn))
    if not text.strip() and not title:
        visit.decide(Status.NO_CONTENT, phrase("page.empty_record"))
    return visit


def _columns_of(record: dict[str, Any]) -> dict[str, str]:
    """For each of our fields, the column that gives it: the first of that name, else one of another name for it."""
    named = {bare_name(name): name for name in reversed(record)} | {name: name for name in KNOWN & record.keys()}
    columns = {field: named[field] for field in KNOWN & named.keys()}
    for other in sorted(named.keys() & FIELD_OF.keys()):
        if isinstance(record[named[other]], str) or FIELD_OF[other] in _NOT_ONLY_TEXT:
            columns.setdefault(FIELD_OF[other], named[other])
    return columns


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str | float) and str(value).strip() in ("", "nan"))


def _address_for(record: dict[str, Any], text: str) -> str:
    """The text is part of it, as many files number their records from 1 and none may replace those of another."""
    ids = (str(value).strip() for name, value in record.items() if bare_name(name) == "id" and not _is_blank(value))
    if not (given := storable(next(ids, ""))):
        raise ValueError('it has no "url" and no "id"')
    words = " ".join(unicodedata.normalize("NFC", text).split())  # the same however the file was saved
    digest = sha256(f"{given}\0{words}".encode()).hexdigest()[:16]
    return f"{NO_SITE}/{quote(given[:100], safe='')}-{digest}"


def in_utc(date: str | None) -> str | None:
    """Of a date in ISO 8601."""
    with suppress(IndexerError):
        return parse_when(date).isoformat(timespec="seconds") if date else None
    return None


def _terms_of_work(fields: dict[str, Any], warn: Callable[..., None]) -> dict[str, Any]:
    """The monthly amount is always worked out anew, so that it cannot contradict the others."""
    amounts = [fields.get(name) for name in ("salary", "salarymin", "salarymax")]
    currency, period = (_joined(fields.get(name)) for name in ("salarycurrency", "salaryperiod"))
    salary = read_salary(amounts[0], amounts[1], amounts[2], currency, period)
    if not any(salary) and (unread := next((one for one in amounts if re.search("[1-9]", str(one))), None)):
        warn(f"the salary is left empty, as {str(unread)[:60]!r} is not a clear amount; write it like 8000000")
    elif any(salary) and period and not salary.salary_period:
        warn(f'"salary_period" is left empty, as {period[:60]!r} is none of {", ".join(PERIODS_A_YEAR)}')
    written = _joined(fields.get("employment"))
    employment = read_employment([written])
    if written and not employment:
        warn(f'"employment" is left empty, as {written[:60]!r} is none of {", ".join(EMPLOYMENTS)}')
    return salary._asdict() | {"employment": employment}


def _joined(value: object) -> str:
    return " ".join(one for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)).strip()


def _named_type(written: object) -> str | None:
    name = _joined(written).lower()
    return name if name in TYPES else _TYPE_NAMES.get(name)


def _type_of(written: object, others: dict[str, Any]) -> str | None:
    """A column of this name may well mean something else, so another word is no mistake."""
    if name := _named_type(written):
        return name
    if others["employment"] or others["salary_min"] or others["salary_max"]:
        return "job"
    return None if others["organisation"] or others["place"] or others["expires"] else "article"


def target_of(url: str) -> Target:
    address = parse_address(url)
    if not address:
        raise ValueError(f'"url" must be an http or https address, not {url[:80]!r}' if url else 'it has no "url"')
    # Records that differ only after # are sections of one page, and each is worth keeping.
    fragment = url[url.index("#") :].rstrip("#") if "#" in url else ""
    if len((address.key + fragment).encode()) > MAX_URL_LENGTH:
        raise ValueError(f'"url" is longer than {MAX_URL_LENGTH} characters')
    return Target(
        address.url + "%20".join(fragment.split()), address.key + fragment, address.origin, site_name(address)
    )


def _date(written: str, order: str | None) -> str | None:
    if order == "month-first":
        written = _DAY_AND_MONTH.sub(r"\3\2\1", written)
    return normalise_date(written, day_first=order is not None)


def _language(written: str) -> str | None:
    code = re.split(r"[-_]", written.strip().lower())[0]
    code = _LANGUAGE_NAMES.get(code, code)
    return code if re.fullmatch("[a-z]{2}", code) else None


def name_original(visit: Visit, url: str | None) -> None:
    """Of two copies, the one that the other names is kept."""
    with suppress(ValueError):
        if url and (original := target_of(url)).key != visit.target.key:
            visit.canonical = original
