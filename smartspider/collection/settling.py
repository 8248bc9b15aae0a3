"""The last verdict on the articles that a run stored while it was still learning."""

from collections.abc import Callable, Iterator, Sequence

from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.reasons import Reason
from smartspider.collection.rules import Rules
from smartspider.store import Connection, alerts, articles, frontier, tags, unsettled
from smartspider.store.unsettled import Open
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit


def judge_again(
    connection: Connection, rules: Rules, pages: Sequence[Open], judge: Callable[[Visit], None]
) -> Iterator[tuple[int, Visit]]:
    """Writes each page's final verdict and tags, and yields those that are turned down."""
    writer = PageWriter(connection, rules.detector, None)
    for page in pages:
        # A change of topics takes no stored article away.
        article = articles.load(connection, page.url_id) if page.basis == rules.basis else None
        if not article or (row := frontier.row(connection, page.url_id)).status not in STORED:
            continue
        visit = visit_of(row, article, page.note)
        judge(visit)
        visit = writer.marks.overrule(visit, row)
        if visit.status:
            writer.amend(visit, row, afresh=True)
            if row.first_seen and row.first_seen >= page.since:  # it never really was an article
                frontier.change(connection, row.id, first_seen=None, first_url=None)
            yield row.id, visit
            continue
        before = set(tags.of(connection, row.id))
        for name in before - set(visit.topics):
            tags.change(connection, name, lost=[row.id])
        for name in set(visit.topics) - before:
            tags.change(connection, name, gained=[row.id])
        if row.status == Status.KEPT:
            reason = Reason.given(visit)._replace(failed_check=row.failed_check)
            frontier.change(connection, row.id, score=visit.score, **reason.columns())


def release(connection: Connection, pages: Sequence[Open]) -> None:
    """Their verdicts stand from now on, and alerts, which passed over them, look at them."""
    ids = [page.url_id for page in pages]
    unsettled.remove(connection, ids)
    if ids and alerts.saved(connection):
        articles.note_change(connection, ids)
