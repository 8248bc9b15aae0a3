"""Whether a crawl may fetch an address, and under which site."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from smartspider.base.errors import UsageError
from smartspider.urls.address import Address, parse_address
from smartspider.urls.sites import enclosing_sites, site_name
from smartspider.visits.outcomes import Cause

MAX_URL_LENGTH = 2048

_NOT_TEXT = re.compile(
    r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|psd|mp[34]|m4[av]|mov|avi|mkv|webm|flv|wmv|wav|ogg|flac|zip|rar|7z"
    r"|tar|tar\.gz|tgz|bz2|xz|iso|dmg|exe|msi|apk|deb|rpm|jar|css|woff2?|ttf|eot|epub|docx?|xlsx?|pptx?|od[tsp])$",
    re.IGNORECASE,
)
_REGEX_SYNTAX = re.compile(r"[\\^$|()\[\]{}+]|\.\*")


class Target(NamedTuple):
    """An address as one crawl sees it. `cause` and `reason` say why it is not to be fetched."""

    url: str
    key: str
    origin: str
    site: str | None
    cause: Cause | None = None
    reason: str = ""


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Plain text with * for anything, or a regular expression if it uses that syntax."""
    plain = ".*".join(map(re.escape, pattern.strip("*").split("*")))
    if not _REGEX_SYNTAX.search(pattern):
        return re.compile(plain)
    try:
        re.compile(pattern)
        # Addresses hold such marks too: /wiki/Java_(island), ?filter[size]=
        return re.compile(f"{pattern}|{plain}")
    except re.error as error:
        remedy = "put a backslash before a mark that stands for itself"
        raise UsageError(f"the pattern {pattern!r} is not a valid regular expression: {error}; {remedy}") from None


class Scope:
    def __init__(
        self,
        seeds: Iterable[Address],
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        follow_external: bool = False,
    ) -> None:
        seeds = list(seeds)
        self.follow_external = follow_external
        self.named_hosts = frozenset(seed.host for seed in seeds)
        self._names = {site_name(seed) for seed in seeds}
        self._plain_http = {site_name(seed) for seed in seeds if seed.origin.startswith("http:")}
        self._seed_keys = {seed.key for seed in seeds}
        self._include = [compile_pattern(pattern) for pattern in include]
        self._exclude = {pattern: compile_pattern(pattern) for pattern in exclude}
        # Most of a page's links were on the page before it.
        self.target = lru_cache(maxsize=20_000)(self._target)
        self.site_of = lru_cache(maxsize=4096)(self._site_of)
        self.sites = list(dict.fromkeys(self.site_of(seed.origin) or "" for seed in seeds))

    @property
    def has_patterns(self) -> bool:
        return bool(self._include or self._exclude)

    def may_hold_secrets(self, origin: str) -> bool:
        """Whether it is on a seed's site, and no less secure than that seed."""
        address = parse_address(origin)
        sites = self._names if origin.startswith("https:") else self._plain_http
        return address is not None and any(site in sites for site in enclosing_sites(address))

    def _site_of(self, origin: str) -> str | None:
        address = parse_address(origin)
        if not address:
            return None
        named = next((site for site in enclosing_sites(address) if site in self._names), None)
        return named or (site_name(address) if self.follow_external else None)

    def _target(self, url: str, needs_include: bool = True) -> Target | None:
        """Sitemaps, feeds and a seed's redirects lead to the included pages, so they need not match --include."""
        address = parse_address(url)
        if not address:
            return None
        site = self.site_of(address.origin)
        if max(len(address.url), len(address.key)) > MAX_URL_LENGTH:
            cut = address.key[: MAX_URL_LENGTH - 1] + "…"
            return Target(cut, cut, address.origin, site, Cause.LIMIT, f"longer than {MAX_URL_LENGTH} characters")
        if site is None:
            return Target(address.url, address.key, address.origin, None, Cause.SCOPE, "outside the seeds' sites")
        return Target(address.url, address.key, address.origin, site, *self._objection(address, needs_include))

    def _objection(self, address: Address, needs_include: bool) -> tuple[Cause | None, str]:
        if address.key in self._seed_keys:
            return None, ""
        if "?" not in address.key and (ending := _NOT_TEXT.search(address.key)) and not _is_wiki_page(address.key):
            return Cause.FILE_TYPE, f"a {ending[0].lower()} file, not a web page"
        if self.has_patterns:
            spellings = address.url, unquote(address.url), address.url[len(address.origin) :]
            for text, pattern in self._exclude.items():
                if any(map(pattern.search, spellings)):
                    return Cause.PATTERN, f"matches --exclude {text}"
            if needs_include and self._include and not any(p.search(s) for p in self._include for s in spellings):
                return Cause.PATTERN, "matches no --include pattern"
        return None, ""


def _is_wiki_page(key: str) -> bool:
    """`/wiki/File:Map.png` is a page about a file."""
    return ":" in key.rpartition("/")[2]
