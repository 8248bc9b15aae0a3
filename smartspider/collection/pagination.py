"""The later pages of a listing, which are read again only for as long as the page before names something new."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from smartspider.store import Connection, Row, frontier, links, revisits
from smartspider.visits.outcomes import Kind
from smartspider.visits.visit import Visit

_WORD = r"(?:paged?|pg|pagina|halaman|hal|hlm|laman|page_?(?:n|no|num|number|index)|offset|(?:limit)?start|skip)"
_MARKED = re.compile(rf"[?&/_-]{_WORD}[=/_-]?(\d{{1,7}})(?=$|[&/.])", re.IGNORECASE)
_CURSOR = re.compile(r"[?&](?:after|before|cursor|updated-max|max_id|page_?token)=[^&]+", re.IGNORECASE)
_UNNUMBERED = 10**7  # the number of every page behind a cursor
_BARE = re.compile(r"(?:[/_-]|[?&]\w+=|(?<=index))(\d{1,4})(?=/?$|\.\w+$)")
_PAGER_ANCHOR = re.compile(
    r"[>»›→\s]+|\W*(?:(?:page|halaman)\W+)?"
    r"(?:\d{1,3}|next|older|last|load more|selanjutnya|berikutnya|lebih lama|terakhir)(?: page| posts| entries)?\W*",
    re.IGNORECASE,
)
_ENDING = re.compile(r"(?:/index)?(?:\.[a-z]{3,5})?$")


class _Place(NamedTuple):
    series: tuple[str, ...]  # the address without its number
    number: int
    is_marked: bool  # by a word such as "page", without which the number may as well name a section


def follow_news(connection: Connection, run: int, read: Sequence[tuple[Visit, Row[Any]]]) -> set[str]:
    """Takes pages whose links were just written, with their rows as they were. Returns the sites that have more due.

    URL ids rise with time, so what a listing names is new if its id is above the listing's `known_up_to`.
    """
    listings = [row for visit, row in read if visit.leads and (visit.kind == Kind.LISTING or _is_listing(row))]
    if not listings:
        return set()
    numbered = [row for row in listings if row.depth and row.parent_id and _place_of(row.key).number > 1]
    parents = frontier.rows(connection, [row.parent_id for row in numbered])
    anchors = links.anchors_from(connection, list(parents))
    later = {row.id for row in numbered if _continues(row, parents[row.parent_id], anchors[row.parent_id].get(row.id))}
    revisits.note_listings(connection, [row.id for row in listings], later)
    sites: set[str] = set()
    for row in listings:
        if row.run_id is not None:
            parent = parents.get(row.parent_id)
            is_sibling = parent and _place_of(parent.key).series == _place_of(row.key).series
            # What an earlier page names too, as in a box of the latest stories, says nothing of this one.
            sites |= _hand_on(connection, run, row, anchors[row.parent_id] if is_sibling else {})
    return sites


def growing_ends(connection: Connection, of_sites: Sequence[str] | None) -> list[int]:
    """A listing whose dates show that it runs from old to new has its news on its last page."""
    ends: dict[tuple[str, ...], tuple[int, int, int]] = {}
    for row in revisits.later_pages(connection, of_sites):
        series, number, _ = _place_of(row.key)
        page = number, row.id, row.parent_id
        ends[series] = max(page, ends.get(series, page))
    growing = []
    for _, last, earlier in ends.values():
        dates = links.newest_only_in(connection, last, earlier), links.newest_only_in(connection, earlier, last)
        if dates[0] and dates[1] and dates[0] > dates[1]:
            growing.append(last)
    return growing


def _hand_on(connection: Connection, run: int, row: Row[Any], repeated: dict[int, str]) -> set[str]:
    own, known = _place_of(row.key), row.known_up_to or 0
    named = links.landings(connection, row.id, row.site)
    unmet = (_place_of(target.key) for target in named if target.id > known and target.id not in repeated)
    # A pager grows with its listing, but that is no news.
    if all(place.is_marked and place.series == own.series for place in unmet):
        return set()
    onward = defaultdict(list)
    for place, url_id in sorted((_place_of(target.key), target.id) for target in named if target.continues):
        if place.series != own.series or place.number > own.number or place.number == _UNNUMBERED or not row.continues:
            onward[place.series].append((place.number, url_id))
    following = [url_id for pages in onward.values() for number, url_id in pages if number == pages[0][0]]
    return revisits.turn_pages(connection, run, following, known)


def _is_listing(row: Row[Any]) -> bool:
    return bool(row.depth == 0 or row.continues)


def _continues(row: Row[Any], parent: Row[Any], anchor: str | None) -> bool:
    """Only behind a page that is itself read again, as nothing else would lead to it."""
    if parent.kind != Kind.LISTING and not _is_listing(parent):
        return False
    own = _place_of(row.key)
    is_next = own.number > 2 and _place_of(parent.key) == own._replace(number=own.number - 1)
    return bool(row.continues or own.is_marked or is_next or _PAGER_ANCHOR.fullmatch(anchor or ""))


def _place_of(key: str) -> _Place:
    start = key.find("/", len("https://"))
    marked = _MARKED.search(key, start) or _CURSOR.search(key, start)
    found = marked or _BARE.search(key, start)
    rest = key[: found.start()] + key[found.end() :] if found else key
    path, *parameters = re.split("[?&]", rest[start:])
    series = key[:start], _ENDING.sub("", path, count=1).rstrip("/"), *parameters
    number = 1 if not found else int(found[1]) if found.groups() else _UNNUMBERED
    return _Place(series, number, bool(marked))
