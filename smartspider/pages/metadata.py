"""The title and the publication time, as the page itself states them."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from selectolax.lexbor import LexborHTMLParser

from smartspider.pages.cleaning import one_line
from smartspider.pages.dates import normalise_date

MAX_TITLE = 300

_SEPARATOR = re.compile(r" (?:[-|–—·•»]|::) ")
_DATE_NAMES = (
    *("article:published_time", "og:published_time", "datepublished", "publishdate", "publish-date", "pubdate"),
    *("publish_date", "parsely-pub-date", "citation_publication_date", "dcterms.issued", "dc.date.issued", "dc.date"),
)
_DATE_ELEMENTS = ("[itemprop~=datePublished]", "time[pubdate], time.published, time.entry-date", "article time")


def meta_values(tree: LexborHTMLParser) -> dict[str, str]:
    """The first content of each meta tag, by its lower-cased name."""
    values: dict[str, str] = {}
    for node in tree.css("meta[content]"):
        attributes = node.attributes
        for key in ("property", "name", "itemprop"):
            if (name := attributes.get(key)) and (content := attributes.get("content")):
                values.setdefault(name.lower(), content)
    return values


def find_description(meta: dict[str, str]) -> str:
    return one_line(meta.get("og:description") or meta.get("description") or "")


def find_title(tree: LexborHTMLParser, meta: dict[str, str], url: str) -> str:
    """The headline, without the site's name where that can be told apart."""
    element = tree.css_first("title:not(svg title)")
    stated = one_line(meta.get("og:title", "")) or (one_line(element.text()) if element else "")
    stated = stated[: 2 * MAX_TITLE]
    headings = [one_line(node.text()).rstrip("¶ ") for node in (tree.css("h1")[:5] + tree.css("h2")[:3])]
    host = (urlsplit(url).hostname or "").removeprefix("www.")
    site_names = {_letters(name) for name in (meta.get("og:site_name", ""), host, *host.split(".")[:-1])}
    headings = [heading for heading in headings if _letters(heading) not in site_names | {""}]

    parts = _SEPARATOR.split(stated)
    if len(parts) > 1 and _letters(parts[-1]) in site_names:
        stated = stated[: -len(parts[-1])].rstrip().rpartition(" ")[0]
    elif len(parts) > 1 and _letters(parts[0]) in site_names:
        stated = stated[len(parts[0]) :].lstrip().partition(" ")[2]
    if not stated or _letters(stated) in site_names:
        return next(iter(headings), stated)[:MAX_TITLE]
    # A heading that the title opens with, or that makes up most of it, is the title without its trimmings.
    repeated = [
        heading
        for heading in headings
        if (stated.startswith(heading) and _SEPARATOR.match(stated, len(heading)))
        or (heading in stated and len(heading) > 0.6 * len(stated))
    ]
    return max(repeated, key=len, default=stated)[:MAX_TITLE]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


def find_published(tree: LexborHTMLParser, meta: dict[str, str]) -> str | None:
    """The first stated publication date, in its most exact form. Dates in running text are never used."""
    dates = [date for value in _stated_dates(tree, meta) if (date := normalise_date(value))]
    return max((date for date in dates if date[:10] == dates[0][:10]), key=len, default=None)


def _stated_dates(tree: LexborHTMLParser, meta: dict[str, str]) -> Iterator[str]:
    for item in _linked_data(tree):
        if isinstance(value := item.get("datePublished") or item.get("datePosted"), str):
            yield value
    yield from (meta[name] for name in _DATE_NAMES if name in meta)
    for selector in _DATE_ELEMENTS:
        values = {node.attrs.get("datetime") or node.attrs.get("content") or node.text() for node in tree.css(selector)}
        if len(values) == 1:  # several belong to teasers or comments
            yield from values


def _linked_data(tree: LexborHTMLParser) -> Iterator[dict[str, Any]]:
    """The JSON-LD items that describe the page itself, not those nested in them."""
    for script in tree.css("script"):
        try:
            data = json.loads(script.text(), strict=False)
        except (ValueError, RecursionError):
            continue
        for item in _objects(data):
            yield item
            yield from _objects(item.get("@graph"))
            yield from _objects(item.get("mainEntity"))


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]
