"""Deciding, inside the write transaction, which of several copies is the kept one."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, select, update

from smartspider.duplicates import Detector, Fingerprint
from smartspider.outcomes import Status
from smartspider.store import articles, frontier
from smartspider.store.schema import urls

MOST_CANDIDATES = 20
# A key that this many articles hold is boilerplate, and takes no more: a look-up never grows with the collection.
MOST_HOLDERS = 50
# A canonical tag outweighs a few more words, but not a much fuller text.
_CANONICAL_SHARE = 0.9


class _Copy(NamedTuple):
    row: Row[Any]
    fingerprint: Fingerprint


class Copies:
    def __init__(self, connection: Connection, detector: Detector | None) -> None:
        self._connection = connection
        self._detector = detector
        self.displaced: list[Row[Any]] = []  # kept pages that became copies of fuller ones

    def place(self, url_id: int, fingerprint: Fingerprint | None) -> Row[Any] | None:
        """Takes an article that is stored as kept. Returns the row that it is a copy of, if it turns out to be one."""
        if not self._detector or not fingerprint:
            return None
        holders = articles.holders(self._connection, fingerprint.keys)
        candidates = self._candidates(self._detector, url_id, fingerprint, holders)
        if candidates:
            new = _Copy(frontier.row(self._connection, url_id), fingerprint)
            matches = self._matches(self._detector, new, candidates)
            fullest = max(matches, key=lambda copy: (copy.fingerprint.size, -copy.row.id), default=None)
            if fullest and not _displaces(new, fullest):
                self._point(url_id, fullest.row)
                return fullest.row
            for match in matches:
                articles.unindex(self._connection, match.row.id, match.fingerprint.keys)
                self._point(match.row.id, new.row)
                self.displaced.append(match.row)
        self.index(url_id, fingerprint, holders)
        return None

    def index(
        self, url_id: int, fingerprint: Fingerprint, holders: Sequence[Row[int, int, bytes]] | None = None
    ) -> None:
        keys: Sequence[int] = fingerprint.keys
        if self._detector and not self._detector.exhaustive:
            held = Counter(
                row.key for row in (articles.holders(self._connection, keys) if holders is None else holders)
            )
            keys = [key for key in keys if held[key] < MOST_HOLDERS]
        articles.index(self._connection, url_id, keys, fingerprint.digest)

    def withdraw(self, url_id: int) -> list[int]:
        """Removes an article. Returns its copies, for `promote` once its new text, if any, is in place."""
        if fingerprint := self._fingerprint(url_id):
            articles.unindex(self._connection, url_id, fingerprint.keys)
        articles.remove(self._connection, url_id)
        copies = select(urls.c.id).where(urls.c.duplicate_of == url_id).order_by(urls.c.id)
        return list(self._connection.scalars(copies))

    def promote(self, orphans: Sequence[int]) -> None:
        """Judges copies afresh, so that the fullest of them takes the place of a page that went."""
        kept = {"status": Status.KEPT, "duplicate_of": None, "reason": "the page that it was a copy of went or changed"}
        for url_id in orphans:
            frontier.change(self._connection, url_id, **kept)
        for url_id in orphans:
            self.place(url_id, self._fingerprint(url_id))

    @staticmethod
    def _candidates(
        detector: Detector, url_id: int, new: Fingerprint, holders: Sequence[Row[int, int, bytes]]
    ) -> list[int]:
        shared = Counter(
            holder for _, holder, digest in holders if holder != url_id and detector.may_be_copy(new.digest, digest)
        )
        likeliest = shared.most_common(None if detector.exhaustive else MOST_CANDIDATES)
        return [holder for holder, count in likeliest if count >= detector.min_shared_keys]

    def _matches(self, detector: Detector, new: _Copy, candidates: list[int]) -> list[_Copy]:
        return [
            _Copy(row, fingerprint)
            for row in frontier.rows(self._connection, candidates).values()
            if row.status == Status.KEPT
            and (fingerprint := self._fingerprint(row.id))
            and detector.is_copy(new.fingerprint, fingerprint, same_site=row.site == new.row.site)
        ]

    def _fingerprint(self, url_id: int) -> Fingerprint | None:
        article = articles.load(self._connection, url_id)
        return self._detector.fingerprint(article) if article and self._detector else None

    def _point(self, url_id: int, kept: Row[Any]) -> None:
        family = (urls.c.id == url_id) | (urls.c.duplicate_of == url_id)
        copy = {"status": Status.DUPLICATE, "duplicate_of": kept.id, "reason": copy_reason(kept.url)}
        self._connection.execute(update(urls).where(family).values(copy))


def copy_reason(kept_url: str) -> str:
    return f"a copy of {kept_url}"


def _displaces(new: _Copy, old: _Copy) -> bool:
    names_old, names_new = new.row.canonical_key == old.row.key, old.row.canonical_key == new.row.key
    if names_new != names_old:
        named, other = (new, old) if names_new else (old, new)
        if named.fingerprint.size >= _CANONICAL_SHARE * other.fingerprint.size:
            return bool(names_new)
    if new.fingerprint.size != old.fingerprint.size:
        return new.fingerprint.size > old.fingerprint.size
    # Between equals on one crawled site the plainer address wins, whichever download happened to end first.
    crawled_together = new.row.site == old.row.site and None not in (new.row.run_id, old.row.run_id)
    return crawled_together and (len(new.row.key), new.row.key) < (len(old.row.key), old.row.key)
