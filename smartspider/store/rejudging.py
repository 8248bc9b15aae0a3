"""What a change of topic or threshold does to pages that were judged before it."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select, update

from smartspider.store.schema import urls
from smartspider.store.statements import in_chunks
from smartspider.visits.outcomes import Status


def fetch_off_topic_again(connection: Connection) -> None:
    """Their text is not stored, so "not modified" would be no answer."""
    crawled = (urls.c.status == Status.OFF_TOPIC) & urls.c.run_id.is_not(None)
    connection.execute(update(urls).where(crawled).values(due=True, etag=None, last_modified=None))


def standing(connection: Connection, keys: Sequence[str]) -> dict[str, Row[Any]]:
    """The id, status and reason of those URLs that are known, by key."""
    query = select(urls.c.key, urls.c.id, urls.c.status, urls.c.reason)
    return {row.key: row for chunk in in_chunks(keys) for row in connection.execute(query.where(urls.c.key.in_(chunk)))}
