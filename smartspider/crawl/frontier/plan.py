"""The seeds of a run, named or remembered, and the options that hold for each of their sites."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

from smartspider.base import console
from smartspider.base.errors import UsageError
from smartspider.base.phrases import phrase
from smartspider.collection.seeds import address_of, as_flags, by_site
from smartspider.crawl.frontier.seeds import Seed, gather_seeds
from smartspider.crawl.options import CrawlOptions, is_secret
from smartspider.store import Connection, Database, seeds
from smartspider.store.seeds import Remembered
from smartspider.urls import Address
from smartspider.visits.scope import Reach, Scope

_SCOPE = ("include", "exclude", "max_depth", "follow_external", "no_sitemaps", "allow_host")
_MANNER = ("delay", "concurrency", "timeout", "max_size", "contact")
_MOST_LINES = 5


class Plan:
    def __init__(
        self, options: CrawlOptions, own: Sequence[tuple[Seed, CrawlOptions]], trusted: Sequence[Address] | None = None
    ) -> None:
        """`own` has each seed's options. Secret headers go to the sites of `trusted`, by default to all."""
        self.seeds = [seed for seed, _ in own]
        self.own, self._trusted = own, trusted
        self.scope = Scope(
            [seed.address for seed in self.seeds],
            reaches=[Reach(tuple(one.include), tuple(one.exclude), one.follow_external) for _, one in own],
            trusted=trusted,
        )
        sites: dict[str | None, list[CrawlOptions]] = {}
        for seed, one in own:
            sites.setdefault(self.scope.site_of(seed.address.origin), []).append(one)
        self._sites = {site: _joined(some) for site, some in sites.items()}
        self._elsewhere = _joined([one for _, one in own if one.follow_external] or [options])
        each = [one for _, one in own] or [options]
        # What is set up once for a run must do for every site.
        self.options = replace(
            _joined(each),
            include=options.include,
            exclude=options.exclude,
            concurrency=max(one.concurrency for one in each),
            follow_external=self.scope.follow_external,
            allow_host=sorted({host for one in each for host in one.allow_host}),
            contact=next((one.contact for one in reversed(each) if one.contact), None),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.options, self.own, self._trusted)

    @classmethod
    def of(cls, options: CrawlOptions) -> Self:
        """Raises UserError for bad seeds and patterns, and where there is no seed at all."""
        if options.names_seeds:
            return cls(options, [(seed, options) for seed in gather_seeds(options.seed, options.seeds)])
        remembered = recall(options)
        trusted = trusted_seeds(options, remembered) if options.headers_for is None else options.headers_for
        remembered = [seed for seed in remembered if options.only is None or seed.key in options.only]
        say_what_is_missing(options, remembered)
        own = [(Seed(address_of(seed), seed.scheme_guessed), _laid_over(seed, options)) for seed in remembered]
        return cls(options, own, trusted)

    def options_for(self, site: str) -> CrawlOptions:
        return self._sites.get(site, self._elsewhere)

    def narrowed(self, kept: Sequence[Seed]) -> "Plan":
        wanted = set(kept)
        return Plan(self.options, [pair for pair in self.own if pair[0] in wanted], self._trusted)


def recall(options: CrawlOptions) -> list[Remembered]:
    if Database.is_named(options.data, options.database):
        with Database.open(options.data, url=options.database) as database, database.read() as connection:
            if remembered := seeds.load(connection):
                return remembered
    raise UsageError(phrase("error.no_seed"))


def remember(connection: Connection, named: Sequence[Seed], options: CrawlOptions) -> None:
    """With just the options of this run, as those are what it is crawled by."""
    stored, earlier = to_store(options), {seed.key: seed for seed in seeds.load(connection)}
    new, lines = [], []
    for address, scheme_guessed in named:
        before = earlier.get(address.key)
        added = before.added if before else time.time()
        new.append(Remembered(address.key, address.url, scheme_guessed, added, stored, _not_stored(options)))
        if before and (lost := {name: value for name, value in before.options.items() if name not in stored}):
            lines.append(phrase("notice.flags_lost", url=address.url, flags=as_flags(lost)))
    seeds.save(connection, new)
    for line in lines[:_MOST_LINES]:
        console.say(line)


def to_store(options: CrawlOptions) -> dict[str, Any]:
    stored = {name: getattr(options, name) for name in (*_SCOPE, *_MANNER) if name in options.given}
    return stored | ({"render": "browser"} if options.render == "browser" else {})


def trusted_seeds(options: CrawlOptions, remembered: Sequence[Remembered]) -> list[Address]:
    """Where secret headers go when no seed is named: to the only site, or to the only one that had them."""
    flags = {_header_flag(name) for name, _ in options.header if is_secret(name)}
    if not flags:
        return []
    had_them = [seed for seed in remembered if flags <= set(seed.not_stored)] or remembered
    if len(by_site(had_them)) > 1:
        raise UsageError(f"{min(flags)} may be a secret, and could be for several sites; name the seeds that it is for")
    return list(map(address_of, had_them))


def say_what_is_missing(options: CrawlOptions, remembered: Sequence[Remembered]) -> None:
    given = set(_not_stored(options))
    for site, some in by_site(remembered).items():
        if missing := sorted({flag for seed in some for flag in seed.not_stored} - given):
            console.say(phrase("notice.flags_not_stored", site=site, flags=", ".join(missing)))


def _not_stored(options: CrawlOptions) -> list[str]:
    flags = [_header_flag(name) for name, _ in options.header]
    flags += [f"--{name.replace('_', '-')}" for name in ("proxy", "insecure", "follow_traps") if name in options.given]
    return sorted({*flags, *["--render splash"] * (options.render == "splash")})


def _header_flag(name: str) -> str:
    return f"--header {name.title()}"


def _laid_over(seed: Remembered, options: CrawlOptions) -> CrawlOptions:
    return replace(options, **{name: value for name, value in seed.options.items() if name not in options.given})


def _joined(some: Sequence[CrawlOptions]) -> CrawlOptions:
    """For seeds that share a site: the gentlest pace, and all that any of them reaches."""
    return replace(
        some[0],
        delay=max(one.delay for one in some),
        concurrency=min(one.concurrency for one in some),
        timeout=max(one.timeout for one in some),
        max_size=max(one.max_size for one in some),
        max_depth=max((one.max_depth for one in some), key=lambda depth: math.inf if depth is None else depth),
        no_sitemaps=all(one.no_sitemaps for one in some),
        render=next((one.render for one in some if one.render != "off"), "off"),
    )
