"""Whether a crawl may fetch an address, and under which site."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from smartspider.base.errors import UsageError
from smartspider.base.phrases import phrase
from smartspider.urls.address import Address, parse_address
from smartspider.urls.sites import enclosing_sites, site_name
from smartspider.visits.outcomes import Cause

MAX_URL_LENGTH = 2048

_OUTSIDE = phrase("scope.outside")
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


class Reach(NamedTuple):
    """How far a seed leads."""

    include: Sequence[str] = ()
    exclude: Sequence[str] = ()
    follow_external: bool = False


class _Patterns:
    def __init__(self, reach: Reach) -> None:
        self._include = [compile_pattern(pattern) for pattern in reach.include]
        self._exclude = {pattern: compile_pattern(pattern) for pattern in reach.exclude}

    def objection(self, spellings: Sequence[str], needs_include: bool) -> str:
        for text, pattern in self._exclude.items():
            if any(map(pattern.search, spellings)):
                return phrase("scope.excluded", pattern=text)
        if needs_include and self._include and not any(p.search(s) for p in self._include for s in spellings):
            return phrase("scope.not_included")
        return ""


class Scope:
    def __init__(
        self,
        seeds: Iterable[Address],
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        follow_external: bool = False,
        *,
        reaches: Sequence[Reach] | None = None,
        trusted: Sequence[Address] | None = None,
    ) -> None:
        """With `reaches`, each seed has its own. With `trusted`, only those seeds' sites may be sent secrets."""
        seeds = list(seeds)
        reaches = reaches or [Reach(tuple(include), tuple(exclude), follow_external)] * len(seeds)
        trusted = seeds if trusted is None else trusted
        self.follow_external = any(reach.follow_external for reach in reaches)
        self.has_patterns = any(reach.include or reach.exclude for reach in reaches)
        self.named_hosts = frozenset(seed.host for seed in seeds)
        self._names = {site_name(seed) for seed in seeds}
        self._trusted = {site_name(seed) for seed in trusted}
        self._plain_http = {site_name(seed) for seed in trusted if seed.origin.startswith("http:")}
        self._seed_keys = {seed.key for seed in seeds}
        compiled = {reach: _Patterns(reach) for reach in dict.fromkeys(reaches)}
        self._outside = [patterns for reach, patterns in compiled.items() if reach.follow_external]
        self._patterns: dict[str, dict[Reach, _Patterns]] = {}
        for seed, reach in zip(seeds, reaches, strict=True):
            self._patterns.setdefault(site_name(seed), {})[reach] = compiled[reach]
        # Most of a page's links were on the page before it.
        self.target = lru_cache(maxsize=20_000)(self._target)
        self.site_of = lru_cache(maxsize=4096)(self._site_of)
        self.sites = list(dict.fromkeys(self.site_of(seed.origin) or "" for seed in seeds))
        leading_out = (seed for seed, reach in zip(seeds, reaches, strict=True) if reach.follow_external)
        self._closed = set(self.sites) - {self.site_of(seed.origin) for seed in leading_out}
        # What every site's links may lead to.
        self.common = self
        if self.follow_external and self._closed:
            self.common = Scope(seeds, reaches=[reach._replace(follow_external=False) for reach in reaches])

    def seen_from(self, site: str | None) -> "Scope":
        """For the links on one site's pages: only a site that was given --follow-external leads outside."""
        return self.common if site in self._closed else self

    def may_hold_secrets(self, origin: str) -> bool:
        """Whether it is on a seed's site, and no less secure than that seed."""
        address = parse_address(origin)
        sites = self._trusted if origin.startswith("https:") else self._plain_http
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
            return Target(cut, cut, address.origin, site, Cause.LIMIT, phrase("scope.too_long", n=MAX_URL_LENGTH))
        if site is None:
            return Target(address.url, address.key, address.origin, None, Cause.SCOPE, _OUTSIDE)
        return Target(address.url, address.key, address.origin, site, *self._objection(address, needs_include))

    def _objection(self, address: Address, needs_include: bool) -> tuple[Cause | None, str]:
        if address.key in self._seed_keys:
            return None, ""
        if "?" not in address.key and (ending := _NOT_TEXT.search(address.key)) and not _is_wiki_page(address.key):
            return Cause.FILE_TYPE, phrase("scope.file", ending=ending[0].lower())
        if self.has_patterns:
            spellings = address.url, unquote(address.url), address.url[len(address.origin) :]
            own = [one for site in enclosing_sites(address) for one in self._patterns.get(site, {}).values()]
            objections = [patterns.objection(spellings, needs_include) for patterns in own or self._outside]
            if all(objections):
                return Cause.PATTERN, objections[0]
        return None, ""


def _is_wiki_page(key: str) -> bool:
    """`/wiki/File:Map.png` is a page about a file."""
    return ":" in key.rpartition("/")[2]
