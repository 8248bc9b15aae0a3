"""The index that finds which kept articles may be copies of a new one, by reading a bounded number of rows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain

from smartspider.collection.keys import Holders, KeyTable
from smartspider.duplicates import Detector, Fingerprint
from smartspider.store import Connection, articles

MOST_CANDIDATES = 20
INDEXED_KEYS = 21
# A key that more articles hold is boilerplate. One mark replaces its rows, and articles go by their next keys instead.
MOST_HOLDERS = 16


class CandidateIndex:
    def __init__(self, connection: Connection, detector: Detector, load: Callable[[int], Fingerprint | None]) -> None:
        self._connection = connection
        self._detector = detector
        self._load = load
        self._table = KeyTable(connection)
        self._in_batch = False

    @contextmanager
    def batch(self, expected: Sequence[Fingerprint]) -> Iterator[None]:
        """Reads the keys of these articles ahead, and puts off writing until the end. No answer changes."""
        if not self._detector.exhaustive:  # or the holders could be the whole table
            self._read_ahead(expected)
        self._in_batch = True
        yield
        self._in_batch = False
        self._table.flush()

    def look_up(self, fingerprint: Fingerprint) -> Holders:
        if self._detector.exhaustive:
            return self._close_holders(fingerprint)
        self._flush_unless_in_batch()
        holders = self._table.holders(fingerprint.keys)
        if len(holders) < min(INDEXED_KEYS, len(fingerprint.keys)):
            spare, step = fingerprint.spare_keys(), len(fingerprint.keys)
            while spare and len(holders) < INDEXED_KEYS:
                holders |= self._table.holders(spare[:step])
                spare, step = spare[step:], 2 * step
        return holders

    def candidates(self, url_id: int, fingerprint: Fingerprint, holders: Holders) -> list[int]:
        least, same = self._detector.min_shared_keys, holders.get(fingerprint.keys[0], ())
        held = {key: ids for key, ids in holders.items() if ids}
        shared = Counter(chain.from_iterable(held.values()))
        shared.pop(url_id, None)
        likely = {holder: shared[holder] + least - 1 for holder in same if holder != url_id}
        for holder in [holder for holder, count in shared.items() if count >= least and holder not in likely]:
            if fingerprint.count_apart([key for key, ids in held.items() if holder in ids]) >= least:
                likely[holder] = shared[holder]
        ranked = sorted(likely, key=lambda holder: (-likely[holder], holder))
        return ranked if self._detector.exhaustive else ranked[:MOST_CANDIDATES]

    def add(self, url_id: int, fingerprint: Fingerprint, holders: Holders) -> None:
        if self._detector.exhaustive:
            articles.index(self._connection, [(key, url_id, fingerprint.digest) for key in fingerprint.keys])
            return
        waiting = self._add(url_id, holders)
        while waiting:
            other = waiting.pop(0)
            if again := fingerprint if other == url_id else self._load(other):
                waiting += [each for each in self._add(other, self.look_up(again)) if each not in waiting]
        self._flush_unless_in_batch()

    def remove(self, url_id: int, fingerprint: Fingerprint) -> None:
        self._table.remove(url_id, [*fingerprint.keys, *fingerprint.spare_keys()])

    def _add(self, url_id: int, holders: Holders) -> list[int]:
        """Returns the articles that lost several keys as boilerplate, and so need others."""
        keys = list(holders)[:INDEXED_KEYS]
        crowded = [key for key in keys if len(holders[key]) >= MOST_HOLDERS and url_id not in holders[key]]
        self._table.add(url_id, keys)
        if not crowded:
            return []
        self._table.mark_boilerplate(crowded)
        lost = Counter(holder for key in crowded for holder in sorted(holders[key]))
        return [url_id, *(holder for holder, count in lost.items() if count > 1)]

    def _read_ahead(self, expected: Sequence[Fingerprint]) -> None:
        """The keys that `look_up` is likely to ask for. It reads any others itself."""
        table = self._table
        table.read(chain.from_iterable(each.keys for each in expected))
        short = [each for each in expected if table.count_with_room(each.keys, MOST_HOLDERS) < INDEXED_KEYS]
        table.read(chain.from_iterable(each.spare_keys()[: len(each.keys)] for each in short))

    def _flush_unless_in_batch(self) -> None:
        if not self._in_batch:
            self._table.flush()

    def _close_holders(self, fingerprint: Fingerprint) -> Holders:
        close: dict[int, list[int]] = {key: [] for key in fingerprint.keys}
        for key, holder, digest in articles.holders(self._connection, fingerprint.keys):
            if self._detector.may_be_copy(fingerprint.digest, digest):
                close[key].append(holder)
        return {key: tuple(ids) for key, ids in close.items()}
