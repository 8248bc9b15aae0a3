"""What is recorded of a crawl's options. One that is not named here is left out, as it may hold a secret."""

from typing import Any

from smartspider.collection import provenance
from smartspider.crawl.frontier.plan import Plan
from smartspider.crawl.options import CrawlOptions
from smartspider.store import Connection

_WITH_VALUES = (
    *("order", "max_pages", "max_depth", "max_time", "include", "exclude", "allow_host"),
    *("follow_external", "follow_traps", "no_sitemaps", "new", "thrifty", "refresh", "older_than"),
    *("delay", "concurrency", "workers", "timeout", "max_size", "insecure", "render"),
)


def record_start(connection: Connection, run: int, asked: CrawlOptions, plan: Plan) -> str:
    """Each seed is listed with the remembered options in which it differs from the run."""
    common = _recorded(asked)
    seeds = {
        provenance.without_secrets(seed.address.url): {
            name: value for name, value in _recorded(own).items() if value != common[name]
        }
        for seed, own in plan.own
    }
    is_round = asked.thrifty or asked.only is not None
    return provenance.begin(connection, provenance.WATCH if is_round else "crawl", {"seeds": seeds} | common, run)


def _recorded(options: CrawlOptions) -> dict[str, Any]:
    return {name: getattr(options, name) for name in _WITH_VALUES} | {
        "header": [name for name, _ in options.header],
        "proxy": bool(options.proxy),
        "warc": options.warc and options.warc.name,
    }
