"""Who, where and until when, for a page that is a schema.org JobPosting or Event."""

from typing import NamedTuple

from smartspider.pages.dates import normalise_date
from smartspider.pages.schema_org import Item, Schema, is_a, text_of

MAX_FIELD = 200

_EVENTS = ("Event", "Festival", "Hackathon", "CourseInstance")
_ADDRESS_PARTS = ("addressLocality", "addressRegion", "addressCountry")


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
