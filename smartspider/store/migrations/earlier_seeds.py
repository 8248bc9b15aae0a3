"""For migration 0003: the seeds of a collection that stored none, each with no more scope than its crawls show."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, text

_EXCLUDE = "matches --exclude "
# What a seed redirects to, its later pages and the sitemaps in its index have depth 0 too.
_SEEDS = """
    SELECT key, url, site FROM urls WHERE depth = 0 AND site IS NOT NULL AND coalesce(cause, '') != 'forgotten'
    AND id NOT IN (SELECT redirect_to FROM urls WHERE depth = 0 AND redirect_to > id)
    AND id NOT IN (
        SELECT target_id FROM links JOIN urls AS source ON source.id = source_id
        WHERE source.depth = 0 AND relation = 2 AND source_id < target_id
    )
"""
_REACHED = """
    SELECT site, max(CASE WHEN run_id IS NOT NULL THEN depth END), max(CASE WHEN due THEN depth END)
    FROM urls GROUP BY site
"""
_BARRED = "SELECT site, url, reason FROM urls WHERE cause = 'pattern'"
_FETCHED = "SELECT site, url FROM urls WHERE depth > 0 AND run_id IS NOT NULL AND kind NOT IN ('sitemap', 'feed')"


def earlier_seeds(connection: Connection) -> list[dict[str, Any]]:
    options: dict[str, dict[str, Any]] = defaultdict(dict)
    for site, fetched, waiting in connection.execute(text(_REACHED)):
        if (waiting or 0) > (fetched or 0):  # as --max-depth leaves it
            options[site]["max_depth"] = max(fetched or 0, 1)
    excluded: dict[str, set[str]] = defaultdict(set)
    barred: dict[str, set[str]] = defaultdict(set)
    for site, url, reason in connection.execute(text(_BARRED)):
        if reason.startswith(_EXCLUDE):
            excluded[site].add(reason.removeprefix(_EXCLUDE))
        else:
            barred[site].update(_beginnings(url))
    included: dict[str, set[str]] = {site: set() for site in barred}
    for site, url in connection.execute(text(_FETCHED)) if barred else ():
        if site in barred:
            included[site].add(_pattern(url, barred[site]))
    for site, patterns in excluded.items():
        options[site]["exclude"] = sorted(patterns)
    for site, patterns in included.items():
        options[site] |= {"include": sorted(patterns)} if patterns else {"max_depth": 0}
    alike = {"scheme_guessed": False, "added": time.time(), "not_stored": "[]"}
    return [
        alike | {"key": key, "url": url, "options": json.dumps(options[site])}
        for key, url, site in connection.execute(text(_SEEDS))
    ]


def _beginnings(url: str) -> Iterable[str]:
    """Up to each mark or number in its path, the shortest first."""
    path = url.index("/", url.index("//") + 2) + 1
    return (url[: path + found.end()] for found in re.finditer(r"[/_=-]|(?<!\d)(?=\d)", url[path:]) if found.end())


def _pattern(url: str, barred: set[str]) -> str:
    """The widest one that admits this page and none that --include kept out."""
    beginning = next((one for one in _beginnings(url) if one not in barred), None)
    return f"^{re.escape(beginning)}" if beginning else f"^{re.escape(url)}$"
