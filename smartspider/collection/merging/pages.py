"""The first pass of a merge: each URL's outcome, text and tags."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from smartspider.base.article import Article
from smartspider.collection.copies import Copies
from smartspider.collection.merging.choosing import Said, Version, marked_tags, theirs_wins
from smartspider.collection.merging.topics import Topics
from smartspider.duplicates import Detector, Fingerprint
from smartspider.store import Connection, Row, articles, frontier, marks, merging, options, sites, tags
from smartspider.store.merging import Values
from smartspider.topics.naming import MAIN
from smartspider.urls import parse_address
from smartspider.urls.sites import is_within
from smartspider.visits.outcomes import DISCOVERY, STORED, Cause, Status

# These mean something only in the collection that wrote them.
_LOCAL = ("id", "lease", "seen_by", "lane", "asked_in", "idle_turns", "known_up_to", "parent_id")
_ANOTHERS_RUN = -1  # it was crawled, and before any run of ours
_UNSCORED = {"belief": 0, "strength": None, "strengths": None}


class _Side:
    """What one collection holds of a batch of URLs."""

    def __init__(self, connection: Connection, ids: Sequence[int]) -> None:
        self._tags = merging.of_urls(connection, "tags", ids)
        self.marks = merging.of_urls(connection, "marks", ids)
        self.marked_texts = merging.of_urls(connection, "marked_texts", ids)
        self.reserve = merging.of_urls(connection, "reserve", ids)

    def version(self, row: Row[Any], renamed: dict[str, str]) -> Version:
        names: list[str] = [tag["topic"] for tag in self._tags.get(row.id, ())]
        return Version(row.status, row.cause, row.fetched_at, frozenset(renamed.get(name, name) for name in names))


class Pages:
    def __init__(
        self, source: Connection, target: Connection, detector: Detector | None, topics: Topics, mark: int
    ) -> None:
        self._source, self._target, self._topics, self._mark = source, target, topics, mark
        self._forgotten = sites.forgotten(target)
        self.copies = Copies(target, detector)
        self.left = 0  # pages of which our own version stands

    @cached_property
    def _change(self) -> int:
        """The collection's change count, raised on first use."""
        return options.count_change(self._target)

    def take(self, rows: Sequence[Row[Any]]) -> None:
        rows = [row for row in rows if not self._is_on_a_forgotten_site(row)]
        known = frontier.by_key(self._target, [row.key for row in rows])
        merging.add(self._target, "urls", [self._columns(row) for row in rows if row.key not in known])
        sites.register(self._target, sorted({row.site for row in rows if row.site}))
        ids = frontier.known(self._target, [row.key for row in rows])
        ours = _Side(self._target, [row.id for row in known.values()])
        theirs = _Side(self._source, [row.id for row in rows])
        texts = merging.of_urls(self._source, "articles", [row.id for row in rows])
        taken = []
        for row in rows:
            own, version = known.get(row.key), theirs.version(row, self._topics.tags)
            names = version.tags
            if own:
                own_version, said = ours.version(own, {}), self._said(ours.marks.get(own.id), theirs.marks.get(row.id))
                names = marked_tags(names | own_version.tags, said)
                if not theirs_wins(own_version, version, said):
                    self._keep_ours(own, row, own_version.tags, names)
                    continue
            text = texts[row.id][0] if row.id in texts else None
            taken.append((row, own, names, text, self._fingerprint(text) if row.status == Status.KEPT else None))
        with self.copies.batch([fingerprint for *_, fingerprint in taken if fingerprint]):
            for row, own, names, text, fingerprint in taken:
                url_id, change = ids[row.key].id, self._change
                orphans = self._make_way(own, row, ours) if own else []
                self._take_held_texts(url_id, row, theirs)
                if text:
                    merging.add(self._target, "articles", [text | {"url_id": url_id, "change": change}])
                    tags.add(self._target, url_id, names)
                    self.copies.place(url_id, fingerprint)
                self.copies.promote(orphans)

    def _is_on_a_forgotten_site(self, row: Row[Any]) -> bool:
        address = parse_address(row.url) if self._forgotten else None
        return bool(address and any(is_within(address, site) for site in self._forgotten))

    def _columns(self, row: Row[Any]) -> Values:
        """The second pass fills in what it leads to."""
        values = {name: value for name, value in row._asdict().items() if name not in _LOCAL}
        run = None if row.run_id is None else _ANOTHERS_RUN
        return values | {"run_id": run, "changed_by": self._mark, "duplicate_of": None, "redirect_to": None}

    def _said(self, ours: list[Values] | None, theirs: list[Values] | None) -> Said:
        """For each topic the later mark stands, and of two at once, ours."""
        both = [*map(self._topics.mark, theirs or ()), *(marks.Mark(**mark) for mark in ours or ())]
        names = self._topics.names
        in_force = (mark for mark in both if mark.topic == MAIN or mark.topic in names)
        return {names.get(mark.topic): mark.relevant for mark in sorted(in_force, key=lambda mark: mark.marked_at)}

    def _fingerprint(self, text: Values | None) -> Fingerprint | None:
        return self.copies.fingerprint_of(Article(*(text[name] for name in articles.FIELDS)) if text else None)

    def _keep_ours(self, own: Row[Any], row: Row[Any], had: frozenset[str], names: frozenset[str]) -> None:
        self.left += bool(row.site) and row.status != Status.QUEUED and row.kind not in DISCOVERY
        if own.cause == Cause.FORGOTTEN or own.status not in STORED:
            return
        if earlier := _earlier_sight(row, than=own):
            frontier.change(self._target, own.id, **earlier)
        if earlier or names != had:
            tags.remove(self._target, own.id)
            tags.add(self._target, own.id, names)
            articles.set_change(self._target, [own.id], self._change)

    def _make_way(self, own: Row[Any], row: Row[Any], ours: _Side) -> list[int]:
        """Returns the copies of the article that goes."""
        orphans = self.copies.withdraw(own.id) if own.status in STORED or own.id in ours.marked_texts else []
        if own.id in ours.reserve:
            merging.remove(self._target, "reserve", own.id)
        merging.remove(self._target, "parts", own.id)
        where = {"site": row.site or own.site, "depth": own.depth if row.depth is None else row.depth}
        frontier.change(self._target, own.id, **self._columns(row) | where | _earlier_sight(own, than=row))
        return orphans

    def _take_held_texts(self, url_id: int, row: Row[Any], theirs: _Side) -> None:
        for held in theirs.reserve.get(row.id, ()):
            merging.add(self._target, "reserve", [held | _UNSCORED | {"url_id": url_id}])
        for held in theirs.marked_texts.get(row.id, ()):
            marks.drop_text(self._target, url_id)
            merging.add(self._target, "marked_texts", [held | {"url_id": url_id}])


def _earlier_sight(row: Row[Any], than: Row[Any]) -> Values:
    is_earlier = row.first_seen and (not than.first_seen or row.first_seen < than.first_seen)
    return {"first_seen": row.first_seen, "first_url": row.first_url} if is_earlier else {}
