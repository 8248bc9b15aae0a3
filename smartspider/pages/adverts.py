"""The vacancy or event that a page is about, from its schema.org items."""

import re
from datetime import date, timedelta
from typing import Any
from urllib.parse import unquote, urlsplit

from indexer.io.fields import BETWEEN_VALUES
from smartspider.pages.cleaning import letters
from smartspider.pages.dates import normalise_date
from smartspider.pages.pay import Salary, read_employment, read_salary
from smartspider.pages.schema_org import ARTICLES, Item, Schema, is_a, name_of, text_of, words_of

MAX_FIELD = 200
MOST_PLACES = 50
_EVENTS = ("Event", "Festival", "Hackathon", "CourseInstance", "EventSeries")
_ADDRESS_PARTS = ("addressLocality", "addressRegion", "addressCountry")
_TAG = re.compile(r"<[^<>]*>")
_DAYS_LONG = re.compile(r"P(\d{1,3})([DW])")
# Model-written: what the title of an advert adds to its name.
_VACANCY = re.compile(
    r"\b(?:jobs?|vacanc(?:y|ies)|careers?|hiring|wanted|apply|position|opening"
    r"|lowongan|loker|kari[er]+|rekrutmen|dicari|dibutuhkan)\b"
)
_EVENT_PATHS = frozenset({"event", "events", "acara", "agenda", "kegiatan"})
_TRIMMINGS = frozenset(
    {"at", "in", "on", "the", "and", "for", "tickets", "event", "events", "register", "registration", "details"}
    | {"remote", "full", "part", "time", "di", "dan", "kerja", "tiket", "acara", "agenda", "pendaftaran", "jadwal"}
)


def advert_items(schema: Schema, title: str, text: str) -> list[Item]:
    # Sites put their next event or vacancy on every page. It must not take an article out of the results.
    items = schema.about_page(title, "JobPosting", *_EVENTS)
    return [item for item in items if _is_the_subject(schema, item, title, text)]


def lone_advert_items(schema: Schema, title: str, url: str) -> list[Item]:
    """For a page that shows next to nothing, whose title is often that of the whole site."""
    if any(is_a(item, *ARTICLES) for item in schema.articles(title)):
        return []
    path = words_of(unquote(urlsplit(url).path))

    def is_its_own(item: Item) -> bool:
        # Far more sites put an event on every page than a vacancy.
        name = words_of(name_of(item))
        return is_a(item, "JobPosting") or bool(path & _EVENT_PATHS) or len(name & path) > 0.6 * len(name)

    items = schema.about_page(title, "JobPosting", *_EVENTS)
    return [item for item in items if is_its_own(item) and not schema.is_placed_elsewhere(item)]


def read_advert(schema: Schema, items: list[Item], day_first: bool) -> dict[str, Any]:
    """The article's fields that an advert gives."""
    item = items[0]
    organisation = ", ".join(schema.names(item.get("hiringOrganization") or item.get("organizer")))
    ends = [_end(schema, one, day_first) for one in items]  # an event may be given once for each performance
    fields = {
        "organisation": organisation[:MAX_FIELD] or None,
        "place": BETWEEN_VALUES.join(_places(schema, item)) or None,
        "expires": _last(ends),
    }
    if not is_a(item, "JobPosting"):
        return fields | {"type": "event"}
    employment = read_employment(schema.names(item.get("employmentType")))
    return fields | {"type": "job", "employment": employment} | _salary(schema, item)._asdict()


def _salary(schema: Schema, item: Item) -> Salary:
    """The standard nests a quantity in an amount in the vacancy, but boards put each fact at any of these levels."""
    for stated in schema.values(item.get("baseSalary")) or [None]:
        levels, value = [item], stated
        while isinstance(value, dict) and "@value" not in value and len(levels) < 3:
            levels.insert(0, value)
            value = _first(schema, [value], "value", "price")
        salary = read_salary(
            _plain(value),
            _plain(_first(schema, levels, "minValue", "minPrice")),
            _plain(_first(schema, levels, "maxValue", "maxPrice")),
            text_of(_first(schema, levels, "currency", "salaryCurrency", "priceCurrency")),
            text_of(_first(schema, levels, "unitText", "unitCode")),
        )
        if any(salary):
            return salary
    return Salary()


def _first(schema: Schema, levels: list[Item], *keys: str) -> object:
    return next((one for level in levels for key in keys for one in schema.values(level.get(key))), None)


def _plain(value: object) -> object:
    value = value.get("@value") if isinstance(value, dict) else value
    return text_of(value) if isinstance(value, str) else value


def _is_the_subject(schema: Schema, item: Item, title: str, text: str) -> bool:
    is_job = is_a(item, "JobPosting")
    articles = list(schema.articles(title))
    if not is_job and any(is_a(other, "NewsArticle", "BlogPosting") for other in articles):
        return False  # a report of an event outlives it
    reported = any(is_a(other, *ARTICLES) for other in articles)
    name, headline = words_of(text_of(item.get("title") or item.get("name"))), words_of(title)
    is_named = len(name & headline) > 0.6 * len(name)
    if schema.is_placed_here(item) and (is_named or not reported):
        return True
    if not name or not headline:
        return is_job and not reported
    organisation = words_of(" ".join(schema.names(item.get("hiringOrganization") or item.get("organizer"))))
    known = name | organisation | words_of(" ".join(_places(schema, item)))
    # "Guru" is in the headline "Gaji guru naik tahun depan" too, but explains little of it.
    rest = headline - _TRIMMINGS
    opening = words_of(re.split(r" [-–—|] |[(:,]| at | tickets", title.casefold())[0])
    if is_named and (len(rest & known) >= 0.6 * len(rest) or (opening - _TRIMMINGS <= known and not reported)):
        return True
    shown = letters(text)
    if is_job and _VACANCY.search(title.casefold()):
        is_bare = not words_of(_VACANCY.sub("", title.casefold())) - _TRIMMINGS - known
        if is_named or is_bare or letters(name_of(item)) in shown:
            return True
    # A page under a title of its own still opens with the advert's description.
    description = letters(_TAG.sub(" ", text_of(item.get("description"))))[:80]
    return len(description) >= 40 and description in shown[: len(shown) // 3 + 80] and (is_named or not reported)


def _places(schema: Schema, item: Item) -> list[str]:
    stated = schema.values(item.get("jobLocation") or item.get("location"))
    places = [name.replace(";", ",")[:MAX_FIELD] for one in stated for name in _names_of_place(schema, one) if name]
    places = list(dict.fromkeys(places))[:MOST_PLACES]
    is_remote = {name.upper() for name in schema.names(item.get("jobLocationType"))} & {"TELECOMMUTE", "REMOTE"}
    return [*places, "Remote"] if is_remote and "Remote" not in places else places


def _names_of_place(schema: Schema, place: object) -> list[str]:
    """One for each of its addresses."""
    if not isinstance(place, dict):
        return [text_of(place)]
    if is_a(place, "VirtualLocation"):
        return ["Online"]
    names = []
    for address in schema.values(place.get("address") or place)[:MOST_PLACES] or [""]:
        parts = [text_of(place.get("name"))]
        if isinstance(address, dict):
            parts += [name for key in _ADDRESS_PARTS for name in schema.names(address.get(key))]
        else:
            parts.append(text_of(address))
        names.append(", ".join(dict.fromkeys(part for part in parts if part.strip("- "))))
    return names


def _end(schema: Schema, item: Item, day_first: bool, depth: int = 2) -> str | None:
    """None for what has no known end, such as a weekly market or a postponed concert."""
    if text_of(item.get("eventStatus")).endswith("Postponed"):
        return None
    end = normalise_date(text_of(item.get("validThrough") or item.get("endDate")), day_first)
    # A bare midnight is how software writes a day, and the advert lasts through that day.
    end = end and end.removesuffix("T00:00:00")
    if is_a(item, "JobPosting"):
        return end
    starts = [normalise_date(text_of(one), day_first) for one in schema.values(item.get("startDate"))]
    start = _last([one and one[:10] for one in starts])
    schedules = [one for one in schema.values(item.get("eventSchedule")) if isinstance(one, dict)]
    parts = [one for one in schema.values(item.get("subEvent") or item.get("subEvents")) if isinstance(one, dict)]
    ends = [_end(schema, one, day_first, depth - 1) for one in schedules + parts] if depth else []
    if None in ends[: len(schedules)]:
        # Beside an open schedule, the event's own dates may be those of its first time only.
        return end if end and start and _later(start, 7) <= end else None
    repeats = any(item.get(key) for key in ("repeatFrequency", "byDay", "byMonthDay")) or is_a(item, "EventSeries")
    if not end and start and not repeats:
        lasts = _DAYS_LONG.match(text_of(item.get("duration")))
        end = _later(start, int(lasts[1]) * (7 if lasts[2] == "W" else 1)) if lasts else start
    return _last([end, *ends])


def _later(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def _last(ends: list[str | None]) -> str | None:
    """A whole day outlasts any time in it."""
    return max(filter(None, ends), key=lambda end: end + "Z", default=None)
