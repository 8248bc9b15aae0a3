"""Marking the reasons that a change of topic has outdated."""

from sqlalchemy import Connection, update

from smartspider.store.schema import urls
from smartspider.visits.outcomes import Status

OUTDATED = "judged before the topic or its scoring changed: "


def mark_outdated(connection: Connection) -> None:
    """The mark goes when a page is next given a reason."""
    judged = urls.c.status.in_([Status.KEPT, Status.OFF_TOPIC]) & ~urls.c.reason.startswith(OUTDATED)
    connection.execute(update(urls).where(judged).values(reason=OUTDATED + urls.c.reason))
