"""Judging the stored articles by the collection's present topic."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from smartspider.base.article import Article
from smartspider.collection.judging import Judging
from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.reasons import Reason
from smartspider.collection.rules import Rules
from smartspider.store import Connection, articles, frontier, reserve
from smartspider.topics.belief import words_of
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

_BATCH = 500


@dataclass
class Applied:
    fitting: int = 0
    misfits: list[str] = field(default_factory=list)  # the URLs of stored articles that are off topic
    promoted: int = 0


def apply_topic(connection: Connection, rules: Rules, remove: bool) -> Applied:
    """Articles that do not fit are only named, unless `remove` is given."""
    judging, applied = Judging(rules), Applied()
    if rules.basis:
        held = ((page.url_id, page.article) for page in reserve.held(connection))
        texts = chain(articles.with_status(connection, *STORED), held)
        visits = (_scored(connection, rules, url_id, article) for url_id, article in texts)
        for batch in _batches(visits):
            judging.study(connection, batch)
        judging.fit(connection)
    writer = PageWriter(connection, rules.detector, None)
    for url_id, article in articles.with_status(connection, *STORED):
        visit, row = _scored(connection, rules, url_id, article), frontier.row(connection, url_id)
        judging.revise(visit, words_of(article), rules.may_reject)
        if not visit.status:
            applied.fitting += 1
            reason = Reason.given(visit) if row.status == Status.KEPT else Reason.stored(row)
            frontier.change(connection, url_id, score=visit.score, **reason.columns())
            continue
        applied.misfits.append(row.url)
        if remove:
            writer.amend(replace(visit, article=None), row)
            # Its text is gone, so "not modified" would be no answer to a later refresh.
            frontier.change(connection, url_id, etag=None, last_modified=None)
            if rules.basis:
                judging.hold(connection, [(url_id, visit)])
    if rules.basis:
        applied.promoted = len(judging.look_again(connection))
    return applied


def _scored(connection: Connection, rules: Rules, url_id: int, article: Article) -> Visit:
    visit = visit_of(frontier.row(connection, url_id), article)
    rules.judge_relevance(visit)
    return visit


def _batches(visits: Iterator[Visit]) -> Iterator[list[Visit]]:
    while batch := list(islice(visits, _BATCH)):
        yield batch
