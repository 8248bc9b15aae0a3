"""A page that was fetched earlier: where it came from, and its visit."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from smartspider.base.phrases import phrase
from smartspider.collection.hearsay import Redirect
from smartspider.exchange.entries import Entry
from smartspider.exchange.fields import name_original, target_of
from smartspider.pages import Document, File
from smartspider.pages.empty import needs_scripts, says_it_is_missing
from smartspider.pages.extraction import LISTS_POSTS, extract
from smartspider.pages.walls import find_wall
from smartspider.urls import parse_address
from smartspider.urls.address import ip_literal
from smartspider.urls.sites import domain_splitter
from smartspider.visits.cleaning import note_paging, read_file, stop_at_wall
from smartspider.visits.directives import heed_noindex
from smartspider.visits.outcomes import Cause, Relation, Status
from smartspider.visits.scope import Scope
from smartspider.visits.visit import DEFAULT_MEGABYTES, Lead, Visit

MOST_PAGE_BYTES = int(DEFAULT_MEGABYTES * 2**20)
TOO_LARGE = f"larger than {DEFAULT_MEGABYTES:g} MB, the limit for a page"
NOWHERE = "http://saved.invalid"  # RFC 2606 keeps this name from ever being a site

_OUTSIDE = Scope([])  # with no seeds, so that no link becomes due
_ONLY_LINKED = phrase("scope.only_linked")

# What Chrome and Edge, SingleFile and HTTrack write.
_SAVED_FROM = re.compile(
    rb"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(https?://\S+?)(?:\s|-->)"
    rb"|<!-- Mirrored from (\S+) by HTTrack"
)
_HOST = re.compile(r"([a-z0-9-]+(?:\.[a-z0-9-]+)+|localhost)(?:[:+](\d{2,5}))?")
_ADDED_ENDING = re.compile(r"(?:/index)?\.html?$")


def page_entry(
    place: str, url: str, page: Document | File, body: bytes, in_headers: frozenset[str] = frozenset()
) -> Entry:
    """Raises ValueError for an address that cannot be used."""
    visit = Visit(target_of(url), is_saved_page=True)
    if isinstance(page, File):
        heed_noindex(visit, in_headers)
    elif wall := find_wall(body, page):
        stop_at_wall(visit, wall)
    elif page.refresh:
        return redirect_entry(place, url, page.refresh)
    else:
        heed_noindex(visit, in_headers, page.robots)
        if not url.startswith(NOWHERE) and not (in_headers | page.robots) & {"nofollow", "none"}:
            visit.leads = _leads(page)
    if visit.status:
        return Entry(place, visit=visit)
    if isinstance(page, File):
        read_file(visit, page)
    elif needs_scripts(body, page):  # not recorded, as that would replace an article that a crawl has drawn
        return Entry(place, problem=f"{url} needs JavaScript; `crawl --render browser` runs its scripts")
    elif says_it_is_missing((found := extract(page)).article):
        return Entry(place)
    else:
        visit.article, visit.note = found.article, found.note
        name_original(visit, page.canonical)
        if not found.article.text:
            visit.decide(Status.NO_CONTENT, LISTS_POSTS if found.lists_posts else phrase("page.no_text"))
        else:
            note_paging(visit, page)
    return Entry(place, visit=visit)


def redirect_entry(place: str, url: str, to: str) -> Entry:
    source, target = _OUTSIDE.target(url), _OUTSIDE.target(to)
    return Entry(place, said=Redirect(source.key, target.key) if source and target else None)


def _leads(page: Document) -> list[Lead]:
    return [
        Lead(
            target._replace(reason=_ONLY_LINKED) if target.cause == Cause.SCOPE else target,
            anchor,
            Relation.NOFOLLOW if nofollow else Relation.LINK,
        )
        for url, anchor, nofollow in page.links
        if (target := _OUTSIDE.target(url))
    ]


class Addresses:
    """For the files of one argument of `import`."""

    def __init__(self, root: Path, base_url: str | None, warn: Callable[[str], None]) -> None:
        self._folder = root if root.is_dir() else root.parent
        self._base_url = base_url
        self._warn = warn
        self._claimed: set[str] = set()
        self._warned = False

    def of(self, path: Path, body: bytes, page: Document | None) -> str:
        if found := _SAVED_FROM.search(body, 0, 4096):
            url = (found[1] or found[2]).decode(errors="replace")
            return url if "://" in url else f"https://{url}"
        stated = _stated(page) if page else None
        if by_path := self._by_path(path):
            # The page knows its scheme, and its name before wget added an ending.
            return stated if stated and _outline(stated) == _outline(by_path) else by_path
        # Some sites name their front page, or one other, on every page.
        if stated and stated not in self._claimed and (urlsplit(stated)[2:4] != ("/", "") or path.stem == "index"):
            self._claimed.add(stated)
            return stated
        url = NOWHERE + urlsplit(path.resolve().as_uri()).path
        if not self._warned:
            self._warned = True
            self._warn(f"{path} names no address, so it and its like go under {NOWHERE}/; --base-url gives real ones")
        return url

    def _by_path(self, path: Path) -> str | None:
        inside = path.relative_to(self._folder).parts
        if self._base_url:
            return self._base_url.rstrip("/") + _url_path(inside)
        # wget names a folder after the host.
        parts = (*self._folder.resolve().parts[-1:], *inside)
        for place, part in enumerate(parts[:-1]):
            if (host := _HOST.fullmatch(part)) and _is_host(host[1]):
                origin = f"http://{host[1]}:{host[2]}" if host[2] else f"https://{host[1]}"
                return origin + _url_path(parts[place + 1 :])
        return None


def _stated(page: Document) -> str | None:
    node = page.tree.css_first("meta[property='og:url' i][content]")
    urls = (page.canonical, (node.attrs.get("content") or "").strip() if node else None)
    return next((url for url in urls if url and not url.startswith(NOWHERE) and parse_address(url)), None)


def _is_host(name: str) -> bool:
    split = domain_splitter()(name)
    return name == "localhost" or bool(ip_literal(name)) or bool(split.suffix and split.domain)


def _url_path(parts: tuple[str, ...]) -> str:
    path, mark, query = "/".join(("", *parts)).partition("?")
    path = re.sub(r"/index\.html$", "/", path)
    return quote(path + mark + query.removesuffix(".html"), safe="/?&=%+,;:@!$'()*", errors="surrogateescape")


def _outline(url: str) -> str:
    return _ADDED_ENDING.sub("", unquote(url).partition("://")[2].removeprefix("www.")).rstrip("/")
