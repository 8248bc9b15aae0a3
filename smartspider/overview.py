"""A collection at a glance: what `status` and the web page show."""

from typing import Any

from sqlalchemy import Connection

from smartspider.rules import build_rules
from smartspider.store import options, reports


def status_report(connection: Connection) -> dict[str, Any]:
    remembered = options.load(connection)
    topic = build_rules(remembered).topic
    return {
        "topic": topic.name if topic else None,
        "scoring": remembered.get("scoring"),
        "duplicates": remembered.get("duplicates"),
        "articles": reports.count_kept(connection),
        "sites": reports.site_figures(connection),
        "traps": [{"pattern": shape, "set_aside": count} for shape, count in reports.traps(connection)],
    }
