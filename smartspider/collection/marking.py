"""Making and clearing marks, and what that does at once to a page and its copies."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.base.phrases import phrase
from smartspider.collection.copies import Copies
from smartspider.collection.explaining import find_row, topic_key
from smartspider.collection.followed import conclude, saved_topics, topic_names
from smartspider.collection.overruling import READ_AGAIN
from smartspider.collection.page_writer import PageWriter, timestamp, visit_of
from smartspider.collection.queueing import QUEUE_AGAIN
from smartspider.collection.rules import build_rules
from smartspider.store import Connection, Row, articles, frontier, marks, options, reserve, tags
from smartspider.store.marks import Mark
from smartspider.topics.belief import words_of
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import DISCOVERY, STORED, Cause, Status
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.collection.judging import Judging

_JUDGED = (*STORED, Status.OFF_TOPIC)


def topic_choices(connection: Connection) -> list[str]:
    return list(topic_names(options.load(connection)).values())


def key_for(connection: Connection, name: str | None) -> str:
    """What the marks for a topic are stored under. With no name, that is the only topic or else the main one."""
    values = options.load(connection)
    if not name and len(saved_topics(values)) > 1:
        return MAIN
    return topic_key(values, str(name) if name else None) or MAIN


def pages_named(connection: Connection, text: str) -> list[Row[Any]]:
    """The address's own row, and last the page that it stands for: where it redirects, or its article's first page."""
    row = find_row(connection, text)
    if not row:
        raise UserError(
            f"{text} is not in the collection, so no mark was changed; check the address, or crawl or import it first"
        )
    rows = [row, frontier.row(connection, row.redirect_to)] if row.redirect_to else [row]
    if rows[-1].cause == Cause.FORGOTTEN:
        raise UserError(f"{text} was forgotten, so no mark was changed; run `smartspider forget --undo` on it first")
    if rows[-1].kind in DISCOVERY:
        raise UserError(f"{text} is a {rows[-1].kind}, so no mark was changed; give the address of an article")
    return rows


def listed(connection: Connection, topic: str | None = None) -> list[dict[str, Any]]:
    """A mark that is for the whole collection has None as its `topic`."""
    names = topic_names(options.load(connection))
    rows = marks.listed(connection, key_for(connection, topic) if topic else None)
    return [row._asdict() | {"topic": names.get(row.topic)} for row in rows]


def on_pages(connection: Connection, urls: Sequence[str]) -> dict[str, dict[str, bool]]:
    """What was said of each page, by the topic's name. That is "" for the whole collection."""
    if not marks.exist(connection):
        return {}
    names = topic_names(options.load(connection))
    return {
        url: {names.get(mark.topic, ""): mark.relevant for mark in marks.of_page(connection, row.id)}
        for url in urls
        if (row := find_row(connection, url))
    }


class Marking:
    """For one topic, in one transaction."""

    def __init__(self, connection: Connection, topic: str) -> None:
        self._connection = connection
        self._topic = topic
        values = options.load(connection)
        self._rules = build_rules(values)
        self._name = topic_names(values).get(topic)
        deciding = [saved_topics(values).get(topic), values.get("scoring"), values.get("threshold")]
        self._rules_name = hashlib.sha256(json.dumps(deciding).encode()).hexdigest()[:16]

    def mark(self, url_id: int, relevant: bool) -> None:
        """Its copies are the same article, so they are irrelevant with it."""
        earlier = self._mark_of(url_id)
        if earlier and relevant and not earlier.relevant:
            self.clear([url_id])
        row = frontier.row(self._connection, url_id)
        kept = row.duplicate_of or row.id
        # The kept one comes last, or each of the others would take its place in turn.
        group = [url_id] if relevant else [*frontier.copies_of(self._connection, kept), kept]
        for member in group:
            old = self._mark_of(member)
            if member == url_id or not old:
                fitted_by = old.fitted_by if old else self._rules_name if self._fits(member) else None
                copy_of = None if member == url_id else url_id
                marks.save(self._connection, Mark(member, self._topic, relevant, timestamp(), copy_of, fitted_by))
                self._impose(frontier.row(self._connection, member), relevant)

    def share_rejections(self) -> None:
        """With the copies that a merge has brought beside them, unless one of those has a mark of its own."""
        for url_id in marks.rejected(self._connection):
            mark = self._mark_of(url_id)
            if not mark or mark.relevant or mark.copy_of:
                continue
            for kept in Copies(self._connection, self._rules.detector).kept_copies(
                frontier.row(self._connection, url_id)
            ):
                group = [*frontier.copies_of(self._connection, kept), kept]
                for member in [] if any(map(self._mark_of, group)) else group:
                    marks.save(self._connection, mark._replace(url_id=member, copy_of=url_id, fitted_by=None))
                    self._impose(frontier.row(self._connection, member), relevant=False)

    def clear(self, ids: Sequence[int]) -> None:
        """All go before any is judged, or one would still teach. A text that is not kept after all stays held."""
        owners = {mark.copy_of or url_id for url_id in ids if (mark := self._mark_of(url_id))}
        cleared = [mark for owner in owners for mark in self._with_sharers(owner)]
        for mark in cleared:
            marks.remove(self._connection, mark.url_id, self._topic)
            if frontier.row(self._connection, mark.url_id).status not in STORED:
                Copies(self._connection, self._rules.detector).withdraw(mark.url_id)
        # Which of several equal copies is kept depends on their order, so the one that was seen first leads.
        rows = frontier.rows(self._connection, [mark.url_id for mark in cleared])
        for mark in sorted(cleared, key=lambda mark: (rows[mark.url_id].first_seen or "~", mark.url_id)):
            row = frontier.row(self._connection, mark.url_id)
            if article := self._text(row):
                self._write(self._judged(row, article, mark.fitted_by == self._rules_name), row)
            is_marked = marks.of_page(self._connection, row.id, shelved_too=True)
            if not is_marked and articles.load(self._connection, row.id):
                marks.drop_text(self._connection, row.id)

    def _with_sharers(self, url_id: int) -> list[Mark]:
        found = map(self._mark_of, [url_id, *marks.sharers(self._connection, url_id)])
        return [mark for mark in found if mark and url_id in (mark.url_id, mark.copy_of)]

    def _mark_of(self, url_id: int) -> Mark | None:
        return next((mark for mark in marks.of_page(self._connection, url_id) if mark.topic == self._topic), None)

    def _fits(self, url_id: int) -> bool:
        """An article of an earlier topic has no tag at all."""
        names = tags.of(self._connection, url_id)
        is_stored = frontier.row(self._connection, url_id).status in STORED
        return is_stored and (self._name in names or not names or not self._name)

    def _text(self, row: Row[Any]) -> Article | None:
        """None for a page that is gone, or barred by its site: a mark does not bring that back."""
        if row.status not in _JUDGED:
            return None
        sources = (articles.load, reserve.article, marks.text)
        return next((article for load in sources if (article := load(self._connection, row.id))), None)

    def _impose(self, row: Row[Any], relevant: bool) -> None:
        if article := self._text(row):
            visit = visit_of(row, article)
            visit.score, visit.status = row.score, None if row.status in STORED else Status.OFF_TOPIC
            visit.topics = tags.of(self._connection, row.id)
            self._write(visit, row)
        elif relevant and row.site and row.depth is not None:
            unfetched = row.status == Status.EXCLUDED and row.cause == Cause.TRAP
            frontier.change(self._connection, row.id, **READ_AGAIN | (QUEUE_AGAIN if unfetched else {}))

    def _judged(self, row: Row[Any], article: Article, fitted: bool) -> Visit:
        """While the topic and the text are as they were, undoing a mark gives back what it took."""
        visit = visit_of(row, article)
        self._rules.judge_relevance(visit)
        if not fitted or len(visit.opinions) > 1:
            self._judging.revise(visit, words_of(article), self._rules.may_reject)
        held = tags.of(self._connection, row.id)
        for key, opinion in visit.opinions.items():
            had_it = fitted if key == self._topic else opinion.name in held
            if had_it and not opinion.on_topic:
                reason = phrase("mark.undone", reason=opinion.reason)
                visit.opinions[key] = opinion._replace(on_topic=True, reason=reason)
        if visit.opinions:
            conclude(visit)
        self._rules.fingerprint(visit)
        if visit.status and self._rules.basis:
            self._judging.reserving.hold(self._connection, [(row.id, visit)])
        return visit

    @cached_property
    def _judging(self) -> "Judging":
        from smartspider.collection.judging import Judging  # it brings numpy, which `status` need not wait for

        judging = Judging(self._rules)
        judging.fit(self._connection)
        return judging

    def _write(self, visit: Visit, row: Row[Any]) -> None:
        outcome = PageWriter(self._connection, self._rules.detector, None).amend(visit, row, afresh=True)
        if outcome.status in STORED:
            reserve.remove(self._connection, [row.id])
