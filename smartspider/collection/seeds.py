"""Listing and dropping the seeds that a collection remembers."""

import shlex
import time
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from smartspider.base.errors import UserError
from smartspider.collection.explaining import typed_addresses
from smartspider.collection.forgetting import covering
from smartspider.collection.reasons import Reason, reason_of
from smartspider.store import Connection, frontier, seeds
from smartspider.store.seeds import Remembered
from smartspider.urls import Address, parse_address
from smartspider.urls.sites import is_within, site_name
from smartspider.visits.outcomes import READ, Cause, Status
from smartspider.visits.scope import Scope

DAYS_TO_ANSWER = 7


def address_of(seed: Remembered) -> Address:
    address = parse_address(seed.url)
    assert address, "only well-formed addresses are remembered"
    return address


def by_site(remembered: Sequence[Remembered]) -> dict[str, list[Remembered]]:
    """Under the names that a crawl of them all gives their sites."""
    scope = Scope(map(address_of, remembered))
    sites: dict[str, list[Remembered]] = {}
    for seed in remembered:
        sites.setdefault(scope.site_of(address_of(seed).origin) or "", []).append(seed)
    return sites


def as_flags(options: Mapping[str, Any]) -> str:
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for one in value if isinstance(value, list) else [value]:
            words += [flag] if one is True else [flag, f"{one:g}" if isinstance(one, float) else str(one)]
    return shlex.join(words)


def listing(connection: Connection) -> list[dict[str, Any]]:
    return [
        {
            "site": site,
            "seed": seed.url,
            "added": datetime.fromtimestamp(seed.added, UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
            "options": seed.options,
            "flags": as_flags(seed.options),
            "not_stored": seed.not_stored,
            "problem": _problem(connection, seed),
            "never_answered": _never_answered(connection, seed),
        }
        for site, some in sorted(by_site(seeds.load(connection)).items())
        for seed in some
    ]


def drop(connection: Connection, names: Sequence[str]) -> list[str]:
    """A name with neither a scheme nor a path is a site, and stands for all its seeds. Returns those dropped."""
    remembered = seeds.load(connection)
    dropped: dict[str, str] = {}
    for name in names:
        addresses = typed_addresses(name)
        if "/" in name.strip().rstrip("/"):
            found = [seed for seed in remembered if seed.key in {address.key for address in addresses}]
        else:
            found = [seed for seed in remembered if is_within(address_of(seed), site_name(addresses[0]))]
        if not found:
            raise UserError(f"{name} is not a remembered site or seed; `smartspider sites` lists them")
        dropped |= {seed.key: seed.url for seed in found}
    seeds.remove(connection, list(dropped))
    return list(dropped.values())


def drop_forgotten(connection: Connection) -> None:
    seeds.remove(connection, [seed.key for seed in seeds.load(connection) if covering(connection, address_of(seed))])


def drop_unanswered(connection: Connection, tried: Collection[str]) -> list[str]:
    """Of the seeds with these keys, those that have had their days to answer, such as a mistyped one."""
    old = (seed for seed in seeds.load(connection) if time.time() - seed.added > DAYS_TO_ANSWER * 86400)
    dead = [seed for seed in old if seed.key in tried and _never_answered(connection, seed)]
    seeds.remove(connection, [seed.key for seed in dead])
    return [seed.url for seed in dead]


def _landing(connection: Connection, seed: Remembered) -> Any:
    row = frontier.find(connection, seed.key)
    return frontier.row(connection, row.redirect_to) if row and row.redirect_to else row


def _problem(connection: Connection, seed: Remembered) -> str | None:
    if not (row := _landing(connection, seed)):
        return None
    is_fine = row.status in (*READ, Status.QUEUED, Status.REDIRECTED) or row.cause == Cause.NOINDEX
    return Reason.shown(row).failed_check or (None if is_fine else reason_of(row))


def _never_answered(connection: Connection, seed: Remembered) -> bool:
    row = _landing(connection, seed)
    return bool(row and row.status == Status.FAILED and not seeds.has_answered(connection, row.origin))
