"""The pages that the user could still be asked about, and a way to tell that the answers have changed."""

from typing import Any

from sqlalchemy import Connection, func, select

from smartspider.store.schema import articles, marks, reserve, urls
from smartspider.visits.outcomes import Status


def newest(connection: Connection, status: Status, topic: str, most: int) -> list[int]:
    """The kept or the off-topic pages whose text is held, and that have no mark for the topic."""
    texts = articles if status == Status.KEPT else reserve
    marked = select(marks.c.url_id).where(marks.c.url_id == urls.c.id, marks.c.topic == topic).exists()
    query = select(urls.c.id).join_from(texts, urls, urls.c.id == texts.c.url_id)
    return list(
        connection.scalars(query.where(urls.c.status == status, ~marked).order_by(urls.c.id.desc()).limit(most))
    )


def marks_state(connection: Connection) -> list[Any]:
    """Differs once a mark was made, turned round or cleared."""
    kinds = (marks.c.topic, marks.c.relevant)
    query = select(*kinds, func.count(), func.sum(marks.c.url_id), func.max(marks.c.marked_at))
    return list(connection.execute(query.group_by(*kinds).order_by(*kinds)))
