"""Recognising the pages of an article that is split over several."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from smartspider.pages.document import Document
from smartspider.urls import parse_address

MOST_PAGES = 50
SHOW_ALL = 0  # in place of a page number

_PAGE = r"(?:page|halaman|hal|hlm|pg|page_?n(?:o|um|umber))"
_NUMBER_PARAMETER = re.compile(rf"{_PAGE}=(\d{{1,3}})", re.I)
_ALL_PARAMETER = re.compile(
    rf"(?:{_PAGE}|view|show)=(?:all|full|semua)|(?:show_?all|view_?all|single(?:_?page)?|all)(?:=(?:1|true|yes))?", re.I
)
_NUMBERED_PATH = re.compile(r"(.+?)(?:/(?:page/|halaman/)?([1-9]\d?|all)|[-_]([1-9]\d?)(\.s?html?))")
_LISTING_PATH = re.compile(r"/(?:tags?|category|kategori|author|search|archives?|arsip|indeks)(?:/[^/]*)?$", re.I)
_INSTALMENT = re.compile(r"[/_-](?:part|bagian|chapter|bab|episode|eps?|seri|vol|jilid)$", re.I)
_PAGER_WORDS = re.compile(
    r"\W*(?:(?:page|halaman|hal)?\W*\d*|first|awal|pertama|last|(?:ter)?akhir)\W*$"
    r"|.*\b(?:next|prev|previous|continue|lanjut\w*|selanjutnya|berikut\w*|sebelum\w*|all|semua|single)\b",
    re.I,
)
_COMMENTS = re.compile(r"comment|komentar", re.I)
_PAGER_ANCESTORS = 4
_TITLE_MARK = re.compile(
    r"\b(?:page|halaman|hal|hlm|laman)\b\W*(?:\d+|all|semua)\b(?:\s*(?:of|dari|/)\s*\d+)?"
    r"|[(\[]\d\d?(?:\s*(?:of|dari|/)\s*\d+)?[)\]]|\s[-|\u2013]\s\d\d?$",
    re.I,
)


class Place(NamedTuple):
    stem: str  # the address without its page number, which all pages of one article share
    number: int


class Paging(NamedTuple):
    place: Place
    pager: dict[str, int]  # the number of each other page that it links to, by URL key


def place_of(key: str) -> Place:
    """Where a page would stand in an article, to judge by its URL key alone."""
    return _numbered(key) or Place(_stem(key), 1)


def find_paging(document: Document) -> Paging | None:
    """None for a page that has neither a pager nor a page number. The rest are candidates, until titles agree."""
    address = parse_address(document.url)
    if not address:
        return None
    unnumbered = Place(_stem(address.key), 1)
    numbered = _numbered(address.key)
    # The 12 of /news/12 is no page number if the page leads on to /news/12?page=2.
    if pager := _pager(document, address.key, unnumbered.stem):
        return Paging(unnumbered, pager)
    if numbered and numbered.number <= MOST_PAGES:
        return Paging(numbered, _pager(document, address.key, numbered.stem))
    return None


def same_title(first: str, other: str) -> bool:
    """Apart from a mark such as "Page 2 of 3". "Part 2" is not one: it names another article of a series."""
    return bool(_title_forms(first) & _title_forms(other))


def _title_forms(title: str) -> set[str]:
    # What follows the mark is often the site's name, which the first page's title was rid of.
    forms = _TITLE_MARK.sub(" ", title), _TITLE_MARK.split(title)[0]
    return {" ".join(re.findall(r"\w+", form.casefold())) for form in forms} - {""}


def _stem(key: str) -> str:
    path, mark, query = key.partition("?")
    return path.rstrip("/") + mark + query


def _numbered(key: str) -> Place | None:
    path, _, query = key.partition("?")
    path = path.rstrip("/")
    pairs = query.split("&") if query else []
    for pair in pairs:
        if (match := _NUMBER_PARAMETER.fullmatch(pair)) or _ALL_PARAMETER.fullmatch(pair):
            rest = "&".join(other for other in pairs if other != pair)
            return _place(path, rest, max(int(match[1]), 1) if match else SHOW_ALL)
    if not (match := _NUMBERED_PATH.fullmatch(path)) or _INSTALMENT.search(match[1]):
        return None
    number = match[2] or match[3]
    # /story/1 is the first of many stories, but /a-long-headline/1 is the first page of one.
    if number == "1" and match[1].rpartition("/")[2].count("-") < 2:
        return None
    return _place(match[1] + (match[4] or ""), query, SHOW_ALL if number == "all" else int(number))


def _place(path: str, query: str, number: int) -> Place | None:
    is_front = path.count("/") < 3 and not query
    return None if is_front or _LISTING_PATH.search(path) else Place(f"{path}?{query}" if query else path, number)


def _pager(document: Document, own_key: str, stem: str) -> dict[str, int]:
    # Few links share this much of the page's address, so the usual page costs one comparison a link.
    start = re.sub(r"\.s?html?$", "", stem.partition("?")[0]).partition("%")[0]
    found: dict[str, tuple[str, int]] = {}
    for url, anchor, _ in document.links:
        if not url.startswith(start) or not (address := parse_address(url)) or address.key == own_key:
            continue
        place = Place(stem, 1) if _stem(address.key) == stem else _numbered(address.key)
        # A number in a path is as often another article's, and /news is as often the section that /news/7 is in.
        if place and place.stem == stem and ("?" in url or "?" in own_key or _PAGER_WORDS.match(anchor)):
            found[url] = address.key, place.number
    if _stem(own_key) == stem and all(_stem(key) == stem for key, _ in found.values()):
        return {}
    of_comments = _links_of_comments(document) if found else set()
    return {key: number for url, (key, number) in found.items() if url not in of_comments}


def _links_of_comments(document: Document) -> set[str]:
    """The addresses that only the comments link to."""
    inside: set[str] = set()
    outside: set[str] = set()
    for node in document.tree.css("a[href]"):
        if url := document.resolver.resolve(node.attrs.get("href")):
            (inside if _in_comments(node) else outside).add(url)
    return inside - outside


def _in_comments(link: LexborNode) -> bool:
    names = [(link.attrs.get("href") or "").partition("#")[2]]
    node: LexborNode | None = link
    for _ in range(1 + _PAGER_ANCESTORS):
        if node is None or node.tag in ("article", "main", "body", "html"):
            break
        names += [node.attrs.get("id") or "", node.attrs.get("class") or ""]
        node = node.parent
    return bool(_COMMENTS.search(" ".join(names)))
