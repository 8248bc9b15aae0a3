"""How much text the kept articles hold, read from an index so that no text is loaded."""

from bisect import bisect_left
from collections import Counter
from itertools import accumulate
from math import ceil
from typing import Any

from sqlalchemy import Connection, func, select

from smartspider.store.schema import articles, urls
from smartspider.visits.outcomes import Status

_QUANTILES = {"shortest": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "longest": 1}
# Without the "+ 0", SQLite would look up each article by its id, and read through its text.
_IS_KEPT = (articles.c.url_id + 0).in_(select(urls.c.id).where(urls.c.status == Status.KEPT))
_GROUPS = (articles.c.language, articles.c.words)


def figures(connection: Connection) -> dict[str, Any]:
    lengths: Counter[int] = Counter()
    languages: dict[str | None, dict[str, Any]] = {}
    for language, words, count in connection.execute(select(*_GROUPS, func.count()).where(_IS_KEPT).group_by(*_GROUPS)):
        lengths[words] += count
        totals = languages.setdefault(language, {"language": language, "articles": 0, "words": 0})
        totals["articles"] += count
        totals["words"] += words * count
    return {
        "words": sum(one["words"] for one in languages.values()),
        "lengths": _quantiles(lengths) if lengths else None,
        "languages": sorted(languages.values(), key=lambda one: (-one["articles"], one["language"] or "")),
    }


def _quantiles(counts: Counter[int]) -> dict[str, int]:
    """By nearest rank, so each is the length of a real article."""
    lengths = sorted(counts)
    up_to = list(accumulate(counts[length] for length in lengths))
    return {name: lengths[bisect_left(up_to, ceil(share * up_to[-1]))] for name, share in _QUANTILES.items()}
