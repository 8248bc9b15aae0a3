"""Setting aside patterns of URLs that yield nothing new, and taking them back if they turn out to."""

import re
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import unquote

from smartspider.base.phrases import phrase
from smartspider.collection.queueing import QUEUE_AGAIN, exclusion
from smartspider.collection.reasons import because
from smartspider.store import Connection, Row, frontier, links, shapes
from smartspider.store.shapes import Yield
from smartspider.visits.outcomes import Cause

BARREN_PAGES = 16
MOST_BARREN_PAGES = 200
# Where in the set-aside URLs each round of samples is taken, besides the newest.
SCOUT_PLACES = (0.5, 0.25, 0.75, 0.0, 0.9)
# An archive's years, months and days have no text, but lead to it.
CREDITED_ANCESTORS = 4
# A page that opens up another pattern may yet earn that credit.
_PROMISING_LINKS, _PROMISING_COST = 3, 0.25
# An archive may run a long way through articles that other pages led to, or through files, before it reaches its own.
_RETRACING_LINKS, _RETRACING_COST = 2, 0.02
_PROVEN_PAGES = 4
_SAMPLED = QUEUE_AGAIN | because(phrase("queue.sample"), cause=Cause.SAMPLE)
NEW_PHRASES_NEEDED = 6
_MOST_PATTERNS = 200
_MOST_PHRASES = 5000
_MOST_CHARACTERS = 1200
_WORD = re.compile(r"\w+")
# A calendar's pages differ in these alone.
_CALENDAR = re.compile(
    r"\b(?:(?:19|2\d)\d\d|(?:jan|[fp]eb|mar|apr|ma[yi]|mei|ju[nl]|aug|agu|sep|o[ck]t|no[vp]|de[cs])"
    r"(?:uar[yi]|ruar[yi]|ch|et|il|[eyi]|ust|stus|tember|ober|ember)?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|senin|selasa|rabu|kamis|jumat|sabtu|minggu)\b"
)


def is_trap(record: Yield) -> bool:
    return record.barren >= min(BARREN_PAGES + record.fruitful // 2, MOST_BARREN_PAGES)


def _is_proven(record: Yield) -> bool:
    return record.fruitful >= _PROVEN_PAGES and not record.barren


class TrapWatch:
    def __init__(self) -> None:
        self._novelty = Novelty()

    def review(
        self,
        connection: Connection,
        pages: Sequence[tuple[Row[Any], str]],
        children: Sequence[Row[Any]],
        recovered: Sequence[int],
    ) -> set[str]:
        """Takes pages read for the first time, with their text; the URLs first linked to by this batch; and
        pages that have an article at last, as after a bot check.

        Returns the sites that had URLs queued again.
        """
        ledger = _Ledger(connection, [row.shape for row, _ in pages] + [row.shape for row in children if row.due])
        shape_of = {row.id: row.shape for row, _ in pages}
        opened = Counter(
            child.parent_id
            for child in children
            if child.due and child.shape != shape_of.get(child.parent_id) and not is_trap(ledger[child.shape])
        )
        with_files = {child.parent_id for child in children if child.cause == Cause.FILE_TYPE}
        barren = []
        for row, text in pages:
            if self._novelty.is_new(row.shape, row.key, text):
                ledger.credit(row.id)
            else:
                barren.append(row)
        retraced = defaultdict(list)
        for link in links.found_elsewhere(connection, [row.id for row in barren]):
            if link.fruitful or (link.shape != shape_of[link.source_id] and _is_proven(ledger[link.shape])):
                retraced[link.source_id].append(link.id)
        for row in barren:
            if self._novelty.count_new_links(row.shape, retraced[row.id]) >= _RETRACING_LINKS or row.id in with_files:
                ledger.debit(row.shape, _RETRACING_COST)
            else:
                ledger.debit(row.shape, _PROMISING_COST if opened[row.id] >= _PROMISING_LINKS else 1)
        # The sitemap had named these articles already, but an archive that lists them is still no trap.
        for parent in {child.parent_id for child in children if child.fruitful}:
            ledger.credit(parent)
        for url_id in recovered:
            ledger.credit(url_id)
        return ledger.settle()


class _Ledger:
    """The yields that one batch touches."""

    def __init__(self, connection: Connection, names: Iterable[str]) -> None:
        self._connection = connection
        names = list(set(names))
        self._records = shapes.load(connection, names)
        self._records |= {name: Yield() for name in names if name not in self._records}
        self._changed: set[str] = set()
        self._fruitful: set[int] = set()
        self._reopened: set[str] = set()

    def __getitem__(self, shape: str) -> Yield:
        if shape not in self._records:
            self._records[shape] = shapes.load(self._connection, [shape]).get(shape, Yield())
        return self._records[shape]

    def debit(self, shape: str, cost: float) -> None:
        self[shape].barren += cost
        self._changed.add(shape)

    def credit(self, url_id: int | None) -> None:
        for _ in range(1 + CREDITED_ANCESTORS):
            if url_id is None or url_id in self._fruitful:
                return
            self._fruitful.add(url_id)
            row = frontier.mark_fruitful(self._connection, url_id)
            if not row or not row.shape:
                return
            record = self[row.shape]
            if is_trap(record):
                self._reopened |= shapes.change_trapped(self._connection, row.shape, QUEUE_AGAIN)
            self._records[row.shape] = Yield(fruitful=record.fruitful + 1)
            self._changed.add(row.shape)
            url_id = row.parent_id

    def settle(self) -> set[str]:
        for shape, record in self._records.items():
            if is_trap(record):
                self._set_aside(shape, record)
        shapes.save(self._connection, {shape: self._records[shape] for shape in self._changed})
        return self._reopened

    def _set_aside(self, shape: str, record: Yield) -> None:
        reason = phrase("queue.trap", pattern=shape)
        shapes.change_queued(self._connection, shape, exclusion(Cause.TRAP, reason))
        if record.scouted < len(SCOUT_PLACES) and not shapes.has_due(self._connection, shape):
            if aside := shapes.trapped(self._connection, shape):
                scouts = [aside[-1], aside[int(len(aside) * SCOUT_PLACES[record.scouted])]]
                self._reopened |= frontier.change_many(self._connection, scouts, _SAMPLED)
                record.scouted += 1
            self._changed.add(shape)


class Novelty:
    """Whether a page says anything that the recent pages of its URL pattern did not."""

    def __init__(self) -> None:
        self._seen: OrderedDict[str, set[int]] = OrderedDict()

    def is_new(self, shape: str, url: str, text: str) -> bool:
        seen = self._memory(shape)
        lines = [line for line in text.split("\n") if hash(line) not in seen]
        seen.update(map(hash, lines))
        fresh = " ".join(lines)
        half = _MOST_CHARACTERS // 2
        sample = fresh if len(fresh) <= _MOST_CHARACTERS else f"{fresh[:half]} {fresh[-half:]}"
        # Generated pages repeat the values in their address.
        echoed = set(_WORD.findall(unquote(url.split("/", 3)[-1]).lower()))
        echoed |= {word.lstrip("0") for word in echoed}
        words = ["" if word in echoed else word for word in _WORD.findall(_CALENDAR.sub("_", sample.lower()))]
        phrases = set(map(hash, zip(words, words[1:], words[2:], strict=False))) - seen
        seen |= phrases
        return len(phrases) >= NEW_PHRASES_NEEDED

    def count_new_links(self, shape: str, url_ids: Iterable[int]) -> int:
        seen = self._memory(shape)
        new = set(url_ids) - seen
        seen |= new
        return len(new)

    def _memory(self, shape: str) -> set[int]:
        seen = self._seen.pop(shape, set())
        self._seen[shape] = seen if len(seen) < _MOST_PHRASES else set()
        if len(self._seen) > _MOST_PATTERNS:
            self._seen.popitem(last=False)
        return self._seen[shape]
