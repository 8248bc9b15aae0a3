"""The schema.org items that describe a page, from JSON-LD and microdata, and the advert among them."""

import html
import json
import re
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.cleaning import letters, one_line
from smartspider.pages.dates import normalise_date

Item = dict[str, Any]

_ARTICLES = ("Article", "BlogPosting", "MediaPosting", "ForumPosting", "Report", "Recipe", "HowTo", "Question")
_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)?\s*<!\[CDATA\[\s*(?:\*/)?|<!--)")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_DECODER = json.JSONDecoder(strict=False)
_KINDS = ", ".join(f"[itemtype*={kind}]" for kind in (*_ARTICLES, "JobPosting", "Event", "Festival"))
_MICRODATA = f"[itemscope]:is({_KINDS})"
_MOST_SCOPES = 30
_PROPERTIES = frozenset(
    {"headline", "name", "title", "url", "author", "datePublished", "datePosted", "validThrough", "startDate"}
    | {"endDate", "hiringOrganization", "organizer", "jobLocation", "jobLocationType", "location", "address"}
    | {"addressLocality", "addressRegion", "addressCountry", "description", "eventStatus", "duration"}
    | {"eventSchedule", "subEvent", "repeatFrequency", "byDay"}
)
_SIDE_BOX = re.compile(r"sidebar|widget|related|terkait|upcoming|promo")

MAX_FIELD = 200
_EVENTS = ("Event", "Festival", "Hackathon", "CourseInstance", "EventSeries")
_ADDRESS_PARTS = ("addressLocality", "addressRegion", "addressCountry")
_WORD = re.compile(r"[^\W\d_]+")
_TAG = re.compile(r"<[^<>]*>")
_DAYS_LONG = re.compile(r"P(\d{1,3})([DW])")
# Model-written: what the title of an advert adds to its name.
_VACANCY = re.compile(
    r"\b(?:jobs?|vacanc(?:y|ies)|careers?|hiring|wanted|apply|position|opening"
    r"|lowongan|loker|kari[er]+|rekrutmen|dicari|dibutuhkan)\b"
)
_TRIMMINGS = frozenset(
    {"at", "in", "on", "the", "and", "for", "tickets", "event", "events", "register", "registration", "details"}
    | {"remote", "full", "part", "time", "di", "dan", "kerja", "tiket", "acara", "agenda", "pendaftaran", "jadwal"}
)


class Schema:
    """The page's own items. Those nested in lists, such as teasers and comments, are left out."""

    def __init__(self, tree: LexborHTMLParser, url: str) -> None:
        self._tree, self._url = tree, _address(url)
        self.linked = [item for script in tree.css("script") for item in _own_items(_json(script.text()))]
        self._by_id = {item["@id"]: item for item in self.linked if isinstance(item.get("@id"), str) and len(item) > 2}
        self._microdata: list[Item] | None = None

    def about_page(self, title: str, *kinds: str) -> Iterator[Item]:
        """The items whose type ends in one of `kinds`, JSON-LD first. Of several, only those that name this page."""
        yield from self._naming_page([item for item in self.linked if is_a(item, *kinds)], title)
        if self._microdata is None:
            self._microdata = list(map(_microdata_item, self._tree.css(_MICRODATA)[:_MOST_SCOPES]))
        yield from self._naming_page([item for item in self._microdata if is_a(item, *kinds)], title)

    def articles(self, title: str) -> Iterator[Item]:
        yield from (item for item in self.about_page(title, *_ARTICLES) if not self._names_another(item, title))
        yield from self._naming_page([item for item in self.linked if is_a(item, "Page") or _is_untyped(item)], title)

    def values(self, value: object) -> list[Any]:
        """A property's values, with references to other items followed."""
        values = value if isinstance(value, list) else [value]
        return [self._by_id.get(str(one.get("@id")), one) if isinstance(one, dict) else one for one in values if one]

    def names(self, value: object) -> list[str]:
        names = (text_of(one.get("name") if isinstance(one, dict) else one) for one in self.values(value))
        return list(dict.fromkeys(filter(None, names)))

    def _naming_page(self, items: list[Item], title: str) -> list[Item]:
        items = [item for item in items if item.get("is beside") is not True]
        if len(items) > 1 and len({(letters(name_of(item)), text_of(item.get("url"))) for item in items}) > 1:
            return [item for item in items if self.names_page(item, title)]
        return [item for item in items if not item.get("teaser") or self.names_page(item, title)]

    def names_page(self, item: Item, title: str) -> bool:
        name, title = letters(name_of(item)), letters(title)
        if name and title and (name in title or title in name) and 0.5 < len(name) / len(title) < 2:
            return True
        return self.is_placed_here(item)

    def is_placed_here(self, item: Item) -> bool:
        return item.get("holds h1") is True or self._url in _addresses(item)

    def _names_another(self, item: Item, title: str) -> bool:
        words = _words(name_of(item))
        is_unlike = bool(words and title) and len(words & _words(title)) < 0.2 * len(words)
        # One page may have several addresses, as for each language, but they end alike.
        endings = {address.rpartition("/")[2] for address in _addresses(item) if address}
        is_elsewhere = bool(endings) and self._url.rpartition("/")[2] not in endings
        return is_unlike and is_elsewhere and item.get("holds h1") is not True


def _addresses(item: Item) -> list[str]:
    stated = (item.get(key) for key in ("url", "mainEntityOfPage"))
    return [_address(text_of(one.get("@id") if isinstance(one, dict) else one)) for one in stated]


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def is_a(item: Item, *kinds: str) -> bool:
    stated = item.get("@type")
    return any(
        isinstance(one, str) and one.endswith(kinds) for one in (stated if isinstance(stated, list) else [stated])
    )


def _is_untyped(item: Item) -> bool:
    return "@type" not in item and "datePublished" in item


def name_of(item: Item) -> str:
    return text_of(item.get("headline") or item.get("title") or item.get("name"))


def text_of(value: object) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    if isinstance(value, dict):
        value = value.get("@value")
    return one_line(html.unescape(value[:1000])) if isinstance(value, str) else ""


def _address(url: str) -> str:
    return url.partition("://")[2].partition("#")[0].removeprefix("www.").rstrip("/")


def _json(source: str) -> object:
    """Templates leave comment marks, semicolons and trailing commas in what should be JSON."""
    source = _WRAPPING.sub("", source[:40]).lstrip() + source[40:]
    for mend in (False, True):
        try:
            return _DECODER.raw_decode((_TRAILING_COMMA.sub("", source) if mend else source).lstrip())[0]
        except (ValueError, RecursionError):
            continue
    return None


def _own_items(data: object, depth: int = 3) -> Iterator[Item]:
    for item in data if isinstance(data, list) else [data]:
        if isinstance(item, dict) and depth:
            yield item
            yield from _own_items(item.get("@graph"), depth - 1)
            if isinstance(item.get("mainEntity"), dict):
                yield from _own_items(item["mainEntity"], depth - 1)


def _microdata_item(scope: LexborNode, depth: int = 3) -> Item:
    item: Item = {"@type": (scope.attrs.get("itemtype") or "").rstrip("/ ").split()}
    item["holds h1"] = scope.css_first("h1") is not None
    item["is beside"] = _is_beside(scope)
    for node in scope.css("[itemprop]")[:200]:
        names = _PROPERTIES.intersection((node.attrs.get("itemprop") or "").split())
        if not names or _scope_of(node) != scope.mem_id:
            continue
        attributes = node.attributes
        value: Item | str | None
        if "itemscope" in attributes:
            value = _microdata_item(node, depth - 1) if depth else None
        else:
            link = attributes.get("href") if "url" in names else None
            value = attributes.get("content") or attributes.get("datetime") or link or node.text()
        for name in names:
            item.setdefault(name, []).append(value)
    item["teaser"] = not item["holds h1"] and scope.css_first("h2 a, h3 a, h4 a") is not None and bool(name_of(item))
    return item


def _is_beside(scope: LexborNode) -> bool:
    """Whether it stands in a side box, away from the page's headline."""
    node: LexborNode | None = scope
    while node is not None and node.tag != "body" and node.is_element_node:
        if node.tag in ("aside", "nav", "footer"):
            return True
        if node.css_first("h1"):
            return False
        if _SIDE_BOX.search(f"{node.attrs.get('class')} {node.attrs.get('id')}".lower()):
            return not node.css_first("main, article")
        node = node.parent
    return False


def _scope_of(node: LexborNode) -> int | None:
    parent = node.parent
    while parent is not None and parent.is_element_node:
        if "itemscope" in parent.attrs:
            return parent.mem_id
        parent = parent.parent
    return None


class Advert(NamedTuple):
    organisation: str | None
    place: str | None
    expires: str | None


def advert_items(schema: Schema, title: str, text: str) -> list[Item]:
    # Sites put their next event or vacancy on every page. It must not take an article out of the results.
    items = schema.about_page(title, "JobPosting", *_EVENTS)
    return [item for item in items if _is_the_subject(schema, item, title, text)]


def read_advert(schema: Schema, items: list[Item], day_first: bool) -> Advert:
    item = items[0]
    organisation = ", ".join(schema.names(item.get("hiringOrganization") or item.get("organizer")))
    places = [_place(schema, place) for place in schema.values(item.get("jobLocation") or item.get("location"))]
    if text_of(item.get("jobLocationType")).upper() == "TELECOMMUTE":
        places.append("Remote")
    place = "; ".join(dict.fromkeys(filter(None, places)))
    ends = [_end(schema, one, day_first) for one in items]  # an event may be given once for each performance
    return Advert(organisation[:MAX_FIELD] or None, place[:MAX_FIELD] or None, _last(ends))


def _is_the_subject(schema: Schema, item: Item, title: str, text: str) -> bool:
    is_job = is_a(item, "JobPosting")
    articles = list(schema.articles(title))
    if not is_job and any(is_a(other, "NewsArticle", "BlogPosting") for other in articles):
        return False  # a report of an event outlives it
    reported = any(is_a(other, *_ARTICLES) for other in articles)
    name, headline = _words(text_of(item.get("title") or item.get("name"))), _words(title)
    is_named = len(name & headline) > 0.6 * len(name)
    if schema.is_placed_here(item) and (is_named or not reported):
        return True
    if not name or not headline:
        return is_job and not reported
    organisation = _words(" ".join(schema.names(item.get("hiringOrganization") or item.get("organizer"))))
    places = schema.values(item.get("jobLocation") or item.get("location"))
    known = name | organisation | _words(" ".join(_place(schema, place) for place in places))
    # "Guru" is in the headline "Gaji guru naik tahun depan" too, but explains little of it.
    rest = headline - _TRIMMINGS
    opening = _words(re.split(r" [-–—|] |[(:,]| at | tickets", title.casefold())[0])
    if is_named and (len(rest & known) >= 0.6 * len(rest) or (opening - _TRIMMINGS <= known and not reported)):
        return True
    shown = letters(text)
    if is_job and _VACANCY.search(title.casefold()):
        is_bare = not _words(_VACANCY.sub("", title.casefold())) - _TRIMMINGS - known
        if is_named or is_bare or letters(name_of(item)) in shown:
            return True
    # A page under a title of its own still opens with the advert's description.
    description = letters(_TAG.sub(" ", text_of(item.get("description"))))[:80]
    return len(description) >= 40 and description in shown[: len(shown) // 3 + 80] and (is_named or not reported)


def _place(schema: Schema, place: object) -> str:
    if not isinstance(place, dict):
        return text_of(place)
    if is_a(place, "VirtualLocation"):
        return "Online"
    parts = [text_of(place.get("name"))]
    for address in schema.values(place.get("address") or place)[:1]:
        if isinstance(address, dict):
            parts += [name for key in _ADDRESS_PARTS for name in schema.names(address.get(key))]
        else:
            parts.append(text_of(address))
    return ", ".join(dict.fromkeys(part for part in parts if part.strip("- ")))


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
