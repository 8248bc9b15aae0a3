"""Replies that would take a stored article away, but that an outage or a bot check also gives."""

from typing import Any

from smartspider.collection.redirects import TEMPORARY_REDIRECTS
from smartspider.store import Connection, Row, articles, frontier
from smartspider.visits.outcomes import STORED, Cause, Status
from smartspider.visits.visit import Visit

CHECKS_TO_BELIEVE = 3
_COLLAPSE = 4


def doubt_loss(connection: Connection, visit: Visit, row: Row[Any]) -> None:
    """Turns such a reply into a failed check, until enough checks in a row have given it."""
    if row.status not in STORED or not visit.fetch or visit.cause not in (None, Cause.DETOUR):
        return
    reason = _suspicion(connection, visit, row)
    doubts = row.doubts + 1 if reason and row.doubts + 1 < CHECKS_TO_BELIEVE else 0
    if doubts != row.doubts:
        frontier.change(connection, row.id, doubts=doubts)
    if reason and doubts:
        visit.redirect, visit.leads = None, []
        visit.decide(
            Status.FAILED, f"{reason}, which is believed on check {CHECKS_TO_BELIEVE} in a row", Cause.TEMPORARY
        )


def _suspicion(connection: Connection, visit: Visit, row: Row[Any]) -> str | None:
    if visit.redirect:
        temporary = visit.fetch and visit.fetch.http_status in TEMPORARY_REDIRECTS
        return f"a temporary redirect to {visit.redirect.url}" if temporary else None
    stored = articles.load(connection, row.id) if visit.article else None
    if stored and visit.article and _COLLAPSE * len(visit.article.text) < len(stored.text):
        return "most of its text is gone"
    return None
