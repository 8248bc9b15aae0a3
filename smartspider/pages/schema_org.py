"""The schema.org items that describe a page, from JSON-LD and microdata."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from smartspider.pages.cleaning import letters, one_line

Item = dict[str, Any]

ARTICLES = ("Article", "BlogPosting", "MediaPosting", "ForumPosting", "Report", "Recipe", "HowTo", "Question")
_WRAPPING = re.compile(r"^\s*(?:(?://|/\*)?\s*<!\[CDATA\[\s*(?:\*/)?|<!--)")
_TRAILING_COMMA = re.compile(r",\s*(?=[}\]])")
_DECODER = json.JSONDecoder(strict=False)
_KINDS = ", ".join(f"[itemtype*={kind}]" for kind in (*ARTICLES, "JobPosting", "Event", "Festival"))
_MICRODATA = f"[itemscope]:is({_KINDS})"
_MOST_SCOPES = 30
_PROPERTIES = frozenset(
    {"headline", "name", "title", "url", "author", "datePublished", "datePosted", "validThrough", "startDate"}
    | {"endDate", "hiringOrganization", "organizer", "jobLocation", "jobLocationType", "location", "address"}
    | {"addressLocality", "addressRegion", "addressCountry", "description", "eventStatus", "duration"}
    | {"eventSchedule", "subEvent", "repeatFrequency", "byDay", "employmentType", "baseSalary", "salaryCurrency"}
    | {"currency", "value", "minValue", "maxValue", "unitText", "unitCode"}
)
_SIDE_BOX = re.compile(r"sidebar|widget|related|terkait|upcoming|promo")
_WORD = re.compile(r"[^\W\d_]+")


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
        yield from (item for item in self.about_page(title, *ARTICLES) if not self._names_another(item, title))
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

    def is_placed_elsewhere(self, item: Item) -> bool:
        # One page may have several addresses, as for each language, but they end alike.
        endings = {address.rpartition("/")[2] for address in _addresses(item) if address}
        return bool(endings) and self._url.rpartition("/")[2] not in endings

    def _names_another(self, item: Item, title: str) -> bool:
        words = words_of(name_of(item))
        is_unlike = bool(words and title) and len(words & words_of(title)) < 0.2 * len(words)
        return is_unlike and self.is_placed_elsewhere(item) and item.get("holds h1") is not True


def _addresses(item: Item) -> list[str]:
    stated = (item.get(key) for key in ("url", "mainEntityOfPage"))
    return [_address(text_of(one.get("@id") if isinstance(one, dict) else one)) for one in stated]


def words_of(text: str) -> set[str]:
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
            value = attributes.get("content") or attributes.get("datetime") or link
            value = value or (node.tag in ("data", "meter") and attributes.get("value")) or node.text()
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
