"""Redirects pass through the frontier, so a page that many addresses lead to is still fetched once."""

from typing import Any

from sqlalchemy import Connection, Row, update

from smartspider.outcomes import Cause, Status
from smartspider.store import frontier
from smartspider.store.schema import urls

MOST_HOPS = 10


def record_redirect(connection: Connection, source: Row[Any], target_id: int) -> dict[str, Any]:
    """Points `source`, and all that redirect to it, at the end of the chain. Returns the changes to its own row."""
    target = frontier.row(connection, target_id)
    if source.hops >= MOST_HOPS:
        failure = _failure(f"more than {MOST_HOPS} redirects in a row")
        if target.status == Status.QUEUED and target.lease is None:
            frontier.change(connection, target.id, due=False, **failure)  # or the chain would go on from there
        return failure
    end = target.redirect_to or target.id
    if end == source.id:
        if target.failures:
            return _failure(f"a redirect loop through {target.url}")
        # Once round is no loop yet: the detour may have set a cookie, or the site has turned its redirect about.
        frontier.change(
            connection, target.id, redirect_to=None, failures=1, hops=source.hops + 1, **frontier.QUEUE_AGAIN
        )
        end = target.id
    elif target.run_id is None:
        inherited = {
            "parent_id": target.parent_id or source.parent_id,
            "priority": max(source.priority, target.priority),
        }
        frontier.change(connection, target.id, hops=source.hops + 1, **inherited)
    connection.execute(update(urls).where(urls.c.redirect_to == source.id).values(redirect_to=end))
    return {"redirect_to": end, "failures": source.failures}


def _failure(reason: str) -> dict[str, Any]:
    return {"status": Status.FAILED, "cause": Cause.LOOP, "reason": reason}
