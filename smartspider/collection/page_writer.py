"""What one visit does to its own row and article, and to the redirects that lead to it."""

import time
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from smartspider.base.article import Article
from smartspider.base.phrases import cleaned, phrase
from smartspider.collection.copies import Copies, copy_reason
from smartspider.collection.overruling import Overruling
from smartspider.collection.queueing import QUEUE_AGAIN
from smartspider.collection.reasons import Reason, because
from smartspider.collection.retries import next_try
from smartspider.duplicates import Detector
from smartspider.store import Connection, Row, articles, first_sight, frontier, options, tags
from smartspider.store.statements import storable
from smartspider.visits.outcomes import READ, STORED, TEMPORARY_REDIRECTS, WALLS, Cause, Kind, Status
from smartspider.visits.scope import Target
from smartspider.visits.visit import Outcome, Visit

CHECKS_TO_BELIEVE = 3
_COLLAPSE = 4
# Only the site's word that a page is gone, or is not to be indexed, takes an article away.
_SPARING = (Cause.TEMPORARY, Cause.REFUSED, Cause.LIMIT, Cause.LOOP, Cause.ROBOTS, Cause.PRIVATE, Cause.LEFT_OUT)
MOST_HOPS = 10
_ONCE_MORE = QUEUE_AGAIN | {"redirect_to": None, "failures": 1}


def timestamp(moment: datetime | None = None) -> str:
    return (moment or datetime.now(UTC)).isoformat(timespec="seconds")


def leaves_page_as_it_was(visit: Visit, row: Row[Any]) -> bool:
    was_read = row.status in READ or row.cause == Cause.PART
    return visit.unchanged or row.cause == Cause.FORGOTTEN or (was_read and visit.cause in (*_SPARING, *WALLS))


def visit_of(row: Row[Any], article: Article | None = None, note: str = "") -> Visit:
    """For judging a known URL again, with no fetch."""
    target = Target(row.url, row.key, row.origin, row.site)
    return Visit(target, kind=Kind(row.kind), article=article, note=note, split_note=row.split_note)


def doubt_loss(connection: Connection, visit: Visit, row: Row[Any]) -> None:
    """A reply that would take an article away, but that an outage or a bot check also gives, must come again."""
    if row.status not in STORED or not visit.fetch or visit.cause not in (None, Cause.DETOUR):
        return
    reason = _suspicion(connection, visit, row)
    doubts = row.doubts + 1 if reason and row.doubts + 1 < CHECKS_TO_BELIEVE else 0
    if doubts != row.doubts:
        frontier.change(connection, row.id, doubts=doubts)
    if reason and doubts:
        visit.redirect, visit.leads = None, []
        visit.decide(Status.FAILED, phrase("check.doubted", reason=reason, n=CHECKS_TO_BELIEVE), Cause.TEMPORARY)


def _suspicion(connection: Connection, visit: Visit, row: Row[Any]) -> str | None:
    if visit.redirect:
        temporary = visit.fetch and visit.fetch.http_status in TEMPORARY_REDIRECTS
        return phrase("redirect.temporary", url=visit.redirect.url) if temporary else None
    stored = articles.load(connection, row.id) if visit.article else None
    if stored and visit.article and _COLLAPSE * len(visit.article.text) < len(stored.text):
        return phrase("check.shrunk")
    return None


class PageWriter:
    """Lives for one transaction."""

    def __init__(
        self, connection: Connection, detector: Detector | None, run: int | None, mark: int | None = None
    ) -> None:
        """`mark` is left on the rows, for the summary of a crawl or import to count them by."""
        self._connection = connection
        self._copies = Copies(connection, detector)
        self.marks = Overruling(connection, self._copies)
        self._run = run
        self._mark = mark
        self._now = timestamp()

    @cached_property
    def change(self) -> int:
        """The collection's change count, raised on first use."""
        return options.count_change(self._connection)

    def batch(self, expected: Iterable[Visit]) -> AbstractContextManager[None]:
        """Makes writing these visits cheaper. Meanwhile no other writer may be used."""
        return self._copies.batch([visit.fingerprint for visit in expected if visit.fingerprint and not visit.status])

    def write(self, visit: Visit, row: Row[Any], redirect_id: int | None) -> Outcome:
        values: dict[str, Any] = {"due": False, "lease": None, "turn": 0, "seen_by": self._mark}
        if visit.fetch or not visit.lease:
            values["fetched_at"] = visit.fetched_at or self._now
        if visit.fetch:
            values |= {"run_id": self._run, "http_status": visit.fetch.http_status}
        is_spared = leaves_page_as_it_was(visit, row)
        values["retry_at"] = next_try(visit, row, time.time(), is_spared=is_spared)
        if is_spared:
            failure = cleaned(visit.reason, storable) if visit.cause and row.cause != Cause.FORGOTTEN else None
            if visit.cause:
                values.pop("fetched_at", None)  # the stored page is as old as it was, for --older-than
            return self._stay(row, values, failure)
        visit = self.marks.overrule(visit, row, redirect_id)
        article = visit.article and _storable(visit.article)
        values |= self._description(visit, row, article)
        stored = articles.load(self._connection, row.id) if row.status in STORED else None
        if stored and stored.extra and article and (visit.fetch or visit.is_saved_page):
            article = replace(article, extra=stored.extra)  # a page says nothing against the user's labels
        may_stay = not visit.status or (visit.status == Status.OFF_TOPIC and not visit.marked)
        if stored and article and may_stay and stored.text == article.text and not _is_other(stored, article, visit):
            if stored != article:
                articles.remove(self._connection, row.id)
                articles.add(self._connection, row.id, article, self.change)
            return self._stay(row, values)
        if visit.part_of and visit.part_of == row.redirect_to and row.cause == Cause.PART:
            return self._stay(row, values)
        values |= self._verdict(visit, row) | {"changed_by": self._mark}
        if redirect_id is not None:
            values |= record_redirect(self._connection, row, redirect_id, visit.cause)
        return self._replace(visit, row, values, None if visit.status else article)

    def amend(self, visit: Visit, row: Row[Any], afresh: bool = False) -> Outcome:
        """Judges a page again, with no fetch. Unless `afresh`, a stored article whose text is the same stays."""
        visit = self.marks.overrule(visit, row)
        may_stay = not (afresh or visit.part_of or (visit.marked and visit.status))
        article = visit.article and _storable(visit.article)
        if row.status in STORED and may_stay and articles.load(self._connection, row.id) == article:
            reason = Reason.stored(row)._replace(split_note=visit.split_note)
            frontier.change(self._connection, row.id, score=visit.score, **reason.columns())
            return Outcome(Status(row.status), str(reason), changed=reason.split_note != row.split_note)
        marks = {"changed_by": self._mark} if self._mark and row.seen_by == self._mark else {}
        return self._replace(visit, row, self._verdict(visit, row) | marks, None if visit.status else article)

    def _stay(self, row: Row[Any], values: dict[str, Any], failure: str | None = None) -> Outcome:
        reason = Reason.stored(row)._replace(failed_check=failure)
        frontier.change(self._connection, row.id, **values, **reason.columns())
        return Outcome(Status(row.status), str(reason), row.cause and Cause(row.cause), changed=False)

    def _replace(self, visit: Visit, row: Row[Any], values: dict[str, Any], article: Article | None) -> Outcome:
        orphans = self._copies.withdraw(row.id) if row.status in STORED else []
        if not row.first_seen and (article or visit.first_seen):
            # An article that has moved to this address is as old as it was there.
            moved = first_sight.of_redirects_to(self._connection, row.id) if row.hops else {}
            values |= moved or {"first_seen": visit.first_seen or self._now}
        frontier.change(self._connection, row.id, **values)
        outcome = Outcome(values["status"], values["reason"], values["cause"], True, row.depth, self._now)
        if article or row.status in STORED:
            change = self.change
        if article:
            articles.add(self._connection, row.id, article, change)
            tags.add(self._connection, row.id, visit.topics)
            if kept := self._copies.place(row.id, visit.fingerprint):
                outcome = outcome._replace(status=Status.DUPLICATE, reason=copy_reason(kept.url))
            elif self._run:
                outcome = outcome._replace(first_seen=first_sight.of(self._connection, row.id)["first_seen"])
        self._copies.promote(orphans)
        self.marks.remember(row.id, visit)
        return outcome

    @staticmethod
    def _description(visit: Visit, row: Row[Any], article: Article | None) -> dict[str, Any]:
        values: dict[str, Any] = {
            "url": visit.target.url,
            "site": row.site or visit.target.site,
            "title": article.title if article else None,
            "canonical_key": visit.canonical.key if visit.canonical else None,
        }
        if visit.fetch:
            answered = visit.part_of or visit.status not in (Status.FAILED, Status.REDIRECTED)
            values["etag"] = visit.fetch.etag if answered else None
            values["last_modified"] = visit.fetch.last_modified if answered else None
            values["kind"] = visit.kind if answered else row.kind
        return values

    @staticmethod
    def _verdict(visit: Visit, row: Row[Any]) -> dict[str, Any]:
        status = visit.status or Status.KEPT
        if status == Status.FAILED and visit.cause == Cause.MISSING and row.status in (*READ, Status.GONE):
            status = Status.GONE
        return {
            "status": status,
            "cause": visit.cause,
            **Reason.given(visit).columns(),
            "score": visit.score,
            "failures": row.failures + 1 if visit.cause in (Cause.TEMPORARY, *WALLS) else 0,
            "doubts": 0 if status == Status.KEPT else row.doubts,
            "duplicate_of": None,
            "redirect_to": visit.part_of,
        }


def _is_other(stored: Article, article: Article, visit: Visit) -> bool:
    """Adverts with one text are told apart by these fields, so when they change, copies are judged again."""
    if visit.status or stored.type == article.type == "article":
        return False
    return any(getattr(stored, name) != getattr(article, name) for name in ("type", "title", "organisation", "place"))


def _storable(article: Article) -> Article:
    texts: dict[str, Any] = {
        name: storable(value) for name in articles.FIELDS if isinstance(value := getattr(article, name), str)
    }
    return replace(article, **texts)


def record_redirect(connection: Connection, source: Row[Any], target_id: int, cause: Cause | None) -> dict[str, Any]:
    """Points `source`, and all that redirect to it, at the end of the chain. Returns the changes to its own row.

    Redirects pass through the frontier, so a page that many addresses lead to is still fetched once.
    """
    target = frontier.row(connection, target_id)
    if source.hops >= MOST_HOPS:
        failure = _failure(phrase("redirect.too_many", n=MOST_HOPS))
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
        frontier.change_sent_once(connection, to=source.id, but=target.id, values=_ONCE_MORE)
    end = target.redirect_to or target.id
    if end == source.id:
        if target.failures:
            return _failure(phrase("redirect.loop", url=target.url))
        # Once round is no loop yet: the detour may have set a cookie, or the site has turned its redirect about.
        frontier.change(connection, target.id, hops=source.hops + 1, **_ONCE_MORE)
        end = target.id
    elif target.run_id is None:
        inherited = {
            "parent_id": target.parent_id or source.parent_id,
            "priority": max(source.priority, target.priority),
        }
        frontier.change(connection, target.id, hops=source.hops + 1, **inherited)
    frontier.move_redirects(connection, source.id, end)
    return {"redirect_to": end, "failures": source.failures}


def _failure(reason: str) -> dict[str, Any]:
    return because(reason, status=Status.FAILED, cause=Cause.LOOP)
