"""The schema.org items that describe a page, from JSON-LD and microdata, and the advert among them."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.cleaning import letters, one_line
from smartspider.pages.dates import normalise_date

Item = dict[str, Any]

_ARTICLES = ("Article", "Posting", "Report", "Recipe", "HowTo", "Question")
_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)?\s*<!\[CDATA\[\s*(?:\*/)?|<!--)")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_DECODER = json.JSONDecoder(strict=False)
_MICRODATA = ", ".join(f"[itemscope][itemtype*={kind}]" for kind in (*_ARTICLES, "Event"))
_MOST_SCOPES = 30
_PROPERTIES = frozenset(
    {"headline", "name", "title", "url", "author", "datePublished", "datePosted", "validThrough", "startDate"}
    | {"endDate", "hiringOrganization", "organizer", "jobLocation", "jobLocationType", "location", "address"}
    | {"addressLocality", "addressRegion", "addressCountry"}
)

MAX_FIELD = 200
_EVENTS = ("Event", "Festival", "Hackathon", "CourseInstance")
_ADDRESS_PARTS = ("addressLocality", "addressRegion", "addressCountry")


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
        yield from self.about_page(title, *_ARTICLES)
        yield from self._naming_page([item for item in self.linked if is_a(item, "Page") or _is_untyped(item)], title)

    def values(self, value: object) -> list[Any]:
        """A property's values, with references to other items followed."""
        values = value if isinstance(value, list) else [value]
        return [self._by_id.get(str(one.get("@id")), one) if isinstance(one, dict) else one for one in values if one]

    def names(self, value: object) -> list[str]:
        names = (text_of(one.get("name") if isinstance(one, dict) else one) for one in self.values(value))
        return list(dict.fromkeys(filter(None, names)))

    def _naming_page(self, items: list[Item], title: str) -> list[Item]:
        if len(items) > 1 and len({(letters(name_of(item)), text_of(item.get("url"))) for item in items}) > 1:
            return [item for item in items if self.names_page(item, title)]
        return [item for item in items if not item.get("teaser") or self.names_page(item, title)]

    def names_page(self, item: Item, title: str) -> bool:
        name, title = letters(name_of(item)), letters(title)
        if name and title and (name in title or title in name) and 0.5 < len(name) / len(title) < 2:
            return True
        addresses = (item.get(key) for key in ("url", "mainEntityOfPage"))
        return item.get("holds h1") is True or any(
            _address(text_of(address.get("@id") if isinstance(address, dict) else address)) == self._url
            for address in addresses
        )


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


def advert_items(schema: Schema, title: str) -> list[Item]:
    # Sites put their next event or vacancy on every page. It must not take an article out of the results.
    return [item for item in schema.about_page(title, "JobPosting", *_EVENTS) if _is_the_subject(schema, item, title)]


def read_advert(schema: Schema, items: list[Item], day_first: bool) -> Advert:
    item = items[0]
    organisation = ", ".join(schema.names(item.get("hiringOrganization") or item.get("organizer")))
    places = [_place(schema, place) for place in schema.values(item.get("jobLocation") or item.get("location"))]
    if text_of(item.get("jobLocationType")).upper() == "TELECOMMUTE":
        places.append("Remote")
    place = "; ".join(dict.fromkeys(filter(None, places)))
    ends = [_end(one, day_first) for one in items]  # an event may be given once for each performance
    return Advert(organisation[:MAX_FIELD] or None, place[:MAX_FIELD] or None, max(filter(None, ends), default=None))


def _is_the_subject(schema: Schema, item: Item, title: str) -> bool:
    reported = any(is_a(other, "NewsArticle", "BlogPosting") for other in schema.linked)
    if is_a(item, "JobPosting"):
        return not reported or schema.names_page(item, title) or _shares_words(item, title)
    return not reported and (schema.names_page(item, title) or _shares_words(item, title))


def _shares_words(item: Item, title: str) -> bool:
    words = text_of(item.get("title") or item.get("name")).casefold().split()
    return sum(word in title.casefold() for word in words) > 0.6 * len(words)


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


def _end(item: Item, day_first: bool) -> str | None:
    end = normalise_date(text_of(item.get("validThrough") or item.get("endDate")), day_first)
    if end:
        # A bare midnight is how software writes a day, and the advert lasts through that day.
        return end[:10] if end[10:] == "T00:00:00" else end
    start = normalise_date(text_of(item.get("startDate")), day_first) if is_a(item, *_EVENTS) else None
    return start and start[:10]
