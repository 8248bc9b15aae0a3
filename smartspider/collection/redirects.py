"""Redirects pass through the frontier, so a page that many addresses lead to is still fetched once."""

from typing import Any

from smartspider.collection.queueing import QUEUE_AGAIN
from smartspider.collection.reasons import because
from smartspider.store import Connection, Row, frontier, verdicts
from smartspider.visits.outcomes import Cause, Status

MOST_HOPS = 10

_ONCE_MORE = QUEUE_AGAIN | {"redirect_to": None, "failures": 1}


def record_redirect(connection: Connection, source: Row[Any], target_id: int, cause: Cause | None) -> dict[str, Any]:
    """Points `source`, and all that redirect to it, at the end of the chain. Returns the changes to its own row."""
    target = frontier.row(connection, target_id)
    if source.hops >= MOST_HOPS:
        failure = _failure(f"more than {MOST_HOPS} redirects in a row")
        if target.status == Status.QUEUED and target.lease is None:
            frontier.change(connection, target.id, due=False, **failure)  # or the chain would go on from there
        return failure
    # Many pages may send a visitor through one gate, which then leads back to only the last of them.
    if target.cause == Cause.DETOUR and not source.failures and target.redirect_to != source.id:
        if target.run_id != source.lease:
            frontier.change(connection, target.id, due=True)  # its cookie went with the run that got it
            return {"redirect_to": target.id}
        return _ONCE_MORE
    if cause == Cause.DETOUR:
        verdicts.change_sent_once(connection, to=source.id, but=target.id, values=_ONCE_MORE)
    end = target.redirect_to or target.id
    if end == source.id:
        if target.failures:
            return _failure(f"a redirect loop through {target.url}")
        # Once round is no loop yet: the detour may have set a cookie, or the site has turned its redirect about.
        frontier.change(connection, target.id, hops=source.hops + 1, **_ONCE_MORE)
        end = target.id
    elif target.run_id is None:
        inherited = {
            "parent_id": target.parent_id or source.parent_id,
            "priority": max(source.priority, target.priority),
        }
        frontier.change(connection, target.id, hops=source.hops + 1, **inherited)
    verdicts.move_redirects(connection, source.id, end)
    return {"redirect_to": end, "failures": source.failures}


def _failure(reason: str) -> dict[str, Any]:
    return because(reason, status=Status.FAILED, cause=Cause.LOOP)
