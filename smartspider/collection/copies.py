"""Deciding, inside the write transaction, which of several copies is the kept one."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.collection.candidates import CandidateIndex
from smartspider.collection.reasons import because
from smartspider.duplicates import Detector, Fingerprint
from smartspider.store import Connection, Row, alerts, articles, first_sight, frontier, marks, tags
from smartspider.visits.outcomes import STORED, Status

# How many of a page's copies are read to tell whether it is a digest.
_MOST_PARTS = 10
# A canonical tag outweighs a few more words, but not a much fuller text.
_CANONICAL_SHARE = 0.9


class _Copy(NamedTuple):
    row: Row[Any]
    fingerprint: Fingerprint


class Copies:
    def __init__(self, connection: Connection, detector: Detector | None) -> None:
        self._connection = connection
        self._detector = detector
        self._index = detector and CandidateIndex(connection, detector, self._fingerprint)

    def batch(self, expected: Sequence[Fingerprint]) -> AbstractContextManager[None]:
        """Makes placing these articles cheaper. Meanwhile no other `Copies` may be used."""
        return self._index.batch(expected) if self._index else nullcontext()

    def place(self, url_id: int, fingerprint: Fingerprint | None) -> Row[Any] | None:
        """Takes an article that is stored as kept. Returns the row that it is a copy of, if it turns out to be one."""
        if not self._index or not fingerprint:
            return None
        fingerprint = replace(fingerprint)  # what comparing caches on it must not live as long as the batch
        holders = self._index.look_up(fingerprint)
        neighbours = self._kept_near(fingerprint, self._index.candidates(url_id, fingerprint, holders))
        if not neighbours:
            self._index.add(url_id, fingerprint, holders)
            return None
        new = _Copy(frontier.row(self._connection, url_id), fingerprint)
        matches = [old for old in neighbours if self._are_copies(new, old)]
        fullest = max(matches, key=lambda copy: (copy.fingerprint.size, -copy.row.id), default=None)
        if fullest and not self._displaces(new, fullest):
            self._point(url_id, fullest.row)
            return fullest.row
        freed = [part for old in neighbours for part in self._swallowed(old, new)]
        for match in matches:
            freed += self._strangers(match, new)
            self._index.remove(match.row.id, match.fingerprint)
            self._point(match.row.id, new.row)
            first_sight.hand_down(self._connection, match.row.id, [url_id])
        self._index.add(url_id, fingerprint, self._index.look_up(fingerprint) if matches else holders)
        self.promote(sorted(set(freed)))
        return None

    def index(self, url_id: int, fingerprint: Fingerprint) -> None:
        if self._index:
            self._index.add(url_id, fingerprint, self._index.look_up(fingerprint))

    def index_text(self, url_id: int) -> None:
        if fingerprint := self._fingerprint(url_id):
            self.index(url_id, fingerprint)

    def fingerprint_of(self, article: Article | None) -> Fingerprint | None:
        return self._detector.fingerprint(article) if article and self._detector else None

    def rejected_original(self, row: Row[Any], fingerprint: Fingerprint | None) -> int | None:
        """The page that this is a copy of, among those that only a mark keeps in the index."""
        if not self._index or not fingerprint:
            return None
        ids = self._index.candidates(row.id, fingerprint, self._index.look_up(fingerprint))
        rejected = [each.id for each in frontier.rows(self._connection, ids).values() if each.status not in STORED]
        new = _Copy(row, replace(fingerprint))
        return next((old.row.id for old in self._read(rejected) if self._are_copies(new, old)), None)

    def kept_copies(self, row: Row[Any]) -> list[int]:
        """Of a page that only a mark keeps in the index."""
        if not self._index or not (fingerprint := self._fingerprint(row.id)):
            return []
        near = self._kept_near(
            fingerprint, self._index.candidates(row.id, fingerprint, self._index.look_up(fingerprint))
        )
        return [copy.row.id for copy in near if self._are_copies(copy, _Copy(row, fingerprint))]

    def withdraw(self, url_id: int) -> list[int]:
        """Removes an article. Returns its copies, for `promote` once its new text, if any, is in place."""
        if self._index and (fingerprint := self._fingerprint(url_id)):
            self._index.remove(url_id, fingerprint)
        articles.remove(self._connection, url_id)
        tags.remove(self._connection, url_id)
        orphans = frontier.copies_of(self._connection, url_id)
        first_sight.hand_down(self._connection, url_id, orphans)
        alerts.hand_on(self._connection, url_id, orphans)
        return orphans

    def promote(self, orphans: Sequence[int]) -> None:
        """Judges copies afresh, so that the fullest of them takes the place of a page that went."""
        kept = because(phrase("copy.promoted"), status=Status.KEPT, duplicate_of=None)
        for url_id in orphans:
            frontier.change(self._connection, url_id, **kept)
        articles.note_change(self._connection, orphans)  # or alerts, which passed over them as copies, would miss them
        for url_id in orphans:
            self.place(url_id, self._fingerprint(url_id))

    def _displaces(self, new: _Copy, old: _Copy) -> bool:
        if (claim := self._claim(new)) != (rival := self._claim(old)):
            return claim > rival
        # An advert that is posted again must not hide behind its expired self.
        stored = (articles.load(self._connection, copy.row.id) for copy in (new, old))
        new_end, old_end = ((article.expires or "")[:10] if article else "" for article in stored)
        return new_end > old_end if new_end and old_end and new_end != old_end else _is_better(new, old)

    def _claim(self, copy: _Copy) -> int:
        """A marked page keeps its place, and one that was marked relevant before any other."""
        return max((1 + mark.relevant for mark in marks.of_page(self._connection, copy.row.id)), default=0)

    def _are_copies(self, a: _Copy, b: _Copy) -> bool:
        assert self._detector and self._index
        if not self._detector.is_copy(a.fingerprint, b.fingerprint, same_site=a.row.site == b.row.site):
            return False
        short, long = sorted((a, b), key=lambda copy: copy.fingerprint.size)
        if not self._detector.holds(long.fingerprint, short.fingerprint):
            return True
        # A digest's first item looks like a cut copy of it. Only a second item tells them apart.
        nearby = self._index.candidates(long.row.id, long.fingerprint, self._index.look_up(long.fingerprint))
        others = {*nearby, *frontier.copies_of(self._connection, long.row.id, _MOST_PARTS)} - {short.row.id}
        return not self._other_items(long, short, sorted(others))

    def _swallowed(self, whole: _Copy, item: _Copy) -> list[int]:
        """The supposed copies of a page that `item` shows to be a digest."""
        if not (self._detector and self._detector.holds(whole.fingerprint, item.fingerprint)):
            return []
        return self._other_items(whole, item, frontier.copies_of(self._connection, whole.row.id, _MOST_PARTS))

    def _other_items(self, whole: _Copy, item: _Copy, ids: Sequence[int]) -> list[int]:
        assert self._detector
        return [
            url_id
            for url_id in ids
            if (other := self._fingerprint(url_id))
            and self._detector.holds(whole.fingerprint, other)
            and self._detector.are_unrelated(item.fingerprint, other)
        ]

    def _strangers(self, old: _Copy, new: _Copy) -> list[int]:
        """The copies of `old` that are none of `new`: likeness is not handed down a chain."""
        if old.fingerprint.keys == new.fingerprint.keys:
            return []
        copies = self._read(frontier.copies_of(self._connection, old.row.id))
        return [copy.row.id for copy in copies if not self._are_copies(copy, new)]

    def _kept_near(self, new: Fingerprint, ids: Sequence[int]) -> list[_Copy]:
        assert self._detector
        near = {each: old for each in ids if (old := self._fingerprint(each)) and self._detector.are_near(new, old)}
        rows = frontier.rows(self._connection, list(near)).values()
        return [_Copy(row, near[row.id]) for row in rows if row.status == Status.KEPT]

    def _read(self, ids: Sequence[int]) -> Iterator[_Copy]:
        for row in frontier.rows(self._connection, ids).values():
            if fingerprint := self._fingerprint(row.id):
                yield _Copy(row, fingerprint)

    def _fingerprint(self, url_id: int) -> Fingerprint | None:
        return self.fingerprint_of(articles.load(self._connection, url_id) or marks.text(self._connection, url_id))

    def _point(self, url_id: int, kept: Row[Any]) -> None:
        copy = because(copy_reason(kept.url), status=Status.DUPLICATE, duplicate_of=kept.id)
        frontier.change_with_copies(self._connection, url_id, copy)


def copy_reason(kept_url: str) -> str:
    return phrase("copy.of", url=kept_url)


def _is_better(new: _Copy, old: _Copy) -> bool:
    names_old, names_new = new.row.canonical_key == old.row.key, old.row.canonical_key == new.row.key
    if names_new != names_old:
        named, other = (new, old) if names_new else (old, new)
        if named.fingerprint.size >= _CANONICAL_SHARE * other.fingerprint.size:
            return bool(names_new)
    if new.fingerprint.size != old.fingerprint.size:
        return new.fingerprint.size > old.fingerprint.size
    # Between equals on one site, crawled or in one import, the plainer address wins, whichever happened to come first.
    one_run = new.row.changed_by is not None and new.row.changed_by == old.row.changed_by
    together = new.row.site == old.row.site and (one_run or None not in (new.row.run_id, old.row.run_id))
    return together and (len(new.row.key), new.row.key) < (len(old.row.key), old.row.key)
