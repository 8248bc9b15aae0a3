"""What a change of topic or threshold does to pages that were judged before it."""

from sqlalchemy import Connection, update

from smartspider.outcomes import Status
from smartspider.store.schema import urls


def fetch_off_topic_again(connection: Connection) -> None:
    """Their text is not stored, so "not modified" would be no answer."""
    crawled = (urls.c.status == Status.OFF_TOPIC) & urls.c.run_id.is_not(None)
    connection.execute(update(urls).where(crawled).values(due=True, etag=None, last_modified=None))
