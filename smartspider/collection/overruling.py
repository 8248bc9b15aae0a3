"""Lays the user's marks over a page's verdict, just before that is written. Nothing comes after them."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from smartspider.base.article import Article
from smartspider.base.phrases import joined, phrase
from smartspider.collection.copies import Copies
from smartspider.collection.followed import topic_names
from smartspider.store import Connection, Row, frontier, marks, options, tags
from smartspider.store.marks import Mark
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import READ, STORED, Status
from smartspider.visits.visit import Visit

READ_AGAIN = {"due": True, "etag": None, "last_modified": None}
_PHRASE_WORDS = 4


class Overruling:
    """Lives for one transaction, so a mark that is made during a crawl counts from its next batch on."""

    def __init__(self, connection: Connection, copies: Copies) -> None:
        self._connection = connection
        self._copies = copies

    @cached_property
    def _any(self) -> bool:
        return marks.exist(self._connection)

    @cached_property
    def _names(self) -> dict[str, str]:
        return topic_names(options.load(self._connection))

    def overrule(self, visit: Visit, row: Row[Any], redirect_id: int | None = None) -> Visit:
        if not self._any:
            return visit
        if onward := redirect_id or visit.part_of:
            self._follow(row, onward)
        if not visit.article or visit.status not in (None, Status.OFF_TOPIC):
            return visit
        self._take_over(row, visit.article)
        self._note_edit(row, visit.article)
        found = [mark for mark in marks.of_page(self._connection, row.id) if mark.topic in (MAIN, *self._names)]
        if not found and not visit.status:
            found = self._share(row, visit)
        if not found:
            return visit
        if not marks.with_text(self._connection, [row.id]):
            marks.keep_text(self._connection, row.id, visit.article)
        return self._ruled(visit, row, found)

    def remember(self, url_id: int, visit: Visit) -> None:
        """Once a page is written. A rejected one stays among the fingerprints, so that its copies are known."""
        if visit.marked and visit.status and any(not mark.copy_of for mark in marks.of_page(self._connection, url_id)):
            self._copies.index_text(url_id)

    def _ruled(self, visit: Visit, row: Row[Any], found: list[Mark]) -> Visit:
        said = {self._names.get(mark.topic): mark.relevant for mark in found}
        # A mark that is for no topic is for them all.
        others = [] if said.get(None) is False else [name for name in visit.topics if name not in said]
        topics = [*others, *(name for name, relevant in said.items() if name and relevant)]
        is_kept = bool(topics) or any(said.values())
        if visit.status and not is_kept and None not in said and set(tags.of(self._connection, row.id)) - said.keys():
            return visit  # it was stored for another topic, and may yet be spared for that
        reason = joined("; ", [*(phrase("topic.fits", topic=name) for name in others), *map(self._reason, found)])
        status = None if is_kept else Status.OFF_TOPIC
        ruled = replace(visit, status=status, topics=topics, reason=reason, marked=True, learned=False)
        if is_kept and not ruled.fingerprint:
            ruled.fingerprint = self._copies.fingerprint_of(visit.article)
        return ruled

    def _reason(self, mark: Mark) -> str:
        name = self._names.get(mark.topic) if len(self._names) > 1 else None
        if name:
            said = phrase("mark.relevant_to" if mark.relevant else "mark.irrelevant_to", topic=name)
        else:
            said = phrase("mark.relevant" if mark.relevant else "mark.irrelevant")
        if mark.copy_of:
            return phrase("mark.copy", url=frontier.row(self._connection, mark.copy_of).url, reason=said)
        return said

    def _follow(self, row: Row[Any], onward: int) -> None:
        """A page that was read before a marked one led to it is read again, for `_take_over`."""
        if row.redirect_to != onward and marks.of_page(self._connection, row.id):
            target = frontier.row(self._connection, onward)
            end = frontier.row(self._connection, target.redirect_to) if target.redirect_to else target
            if end.status in READ and end.run_id:
                frontier.change(self._connection, end.id, **READ_AGAIN)

    def _take_over(self, row: Row[Any], article: Article) -> None:
        """Marks move with a page, but not to another article that its old address now leads to."""
        for source in marks.sent_to(self._connection, row.id):
            old = marks.text(self._connection, source)
            if not old or _is_same_page(old, article):
                self._copies.withdraw(source)
                marks.move(self._connection, source, row.id)
                marks.drop_text(self._connection, source)

    def _note_edit(self, row: Row[Any], article: Article) -> None:
        """An edited copy may be one no longer, and what was known of the old text does not hold for the new."""
        old = marks.text(self._connection, row.id)
        if not old or old == article:
            return
        if row.status not in STORED:
            self._copies.withdraw(row.id)
        marks.keep_text(self._connection, row.id, article)
        for mark in marks.of_page(self._connection, row.id):
            if mark.copy_of and not _is_same_page(old, article):
                marks.remove(self._connection, row.id, mark.topic)
            else:
                marks.save(self._connection, mark._replace(fitted_by=None))

    def _share(self, row: Row[Any], visit: Visit) -> list[Mark]:
        """A copy of a rejected page is rejected with it."""
        original = self._copies.rejected_original(row, visit.fingerprint)
        theirs = marks.of_page(self._connection, original) if original else []
        shared = [Mark(row.id, mark.topic, False, mark.marked_at, original) for mark in theirs if not mark.relevant]
        for mark in shared:
            marks.save(self._connection, mark)
        return shared


def _is_same_page(old: Article, new: Article) -> bool:
    """Half of its phrases are the same, or some of them and its title."""
    from smartspider.pages.paging import same_title  # it brings numpy, which `status` need not wait for

    before, after = _phrases(old), _phrases(new)
    overlap = len(before & after) / max(len(before), len(after), 1)
    return overlap >= (0.25 if old.title and same_title(old.title, new.title) else 0.5)


def _phrases(article: Article) -> set[tuple[str, ...]]:
    words = article.text.casefold().split()
    return {tuple(words[start : start + _PHRASE_WORDS]) for start in range(len(words))}
