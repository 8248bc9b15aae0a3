"""The index that finds which kept articles may be copies of a new one, by reading a bounded number of rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from smartspider.duplicates import Detector, Fingerprint
from smartspider.store import Connection, articles

MOST_CANDIDATES = 20
INDEXED_KEYS = 21
# A key that more articles hold is boilerplate. One mark replaces its rows, and articles go by their next keys instead.
MOST_HOLDERS = 16
_BOILERPLATE = 0  # in place of a URL's id

# For each key that is not boilerplate, in the fingerprint's order: the digests of its holders, by their ids.
Holders = dict[int, dict[int, bytes]]


class CandidateIndex:
    def __init__(self, connection: Connection, detector: Detector, load: Callable[[int], Fingerprint | None]) -> None:
        self._connection = connection
        self._detector = detector
        self._load = load

    def look_up(self, fingerprint: Fingerprint) -> Holders:
        holders = self._holders(fingerprint.keys)
        if len(holders) < min(INDEXED_KEYS, len(fingerprint.keys)):
            spare, step = fingerprint.spare_keys(), len(fingerprint.keys)
            while spare and len(holders) < INDEXED_KEYS:
                holders |= self._holders(spare[:step])
                spare, step = spare[step:], 2 * step
        return holders

    def candidates(self, url_id: int, fingerprint: Fingerprint, holders: Holders) -> list[int]:
        detector = self._detector
        shared: defaultdict[int, list[int]] = defaultdict(list)
        for key, digests in holders.items():
            for holder, digest in digests.items():
                if holder != url_id and detector.may_be_copy(fingerprint.digest, digest):
                    shared[holder].append(key)
        least, first = detector.min_shared_keys, fingerprint.keys[0]
        likely = Counter(
            {
                holder: len(keys) + (least - 1) * (first in keys)
                for holder, keys in shared.items()
                if first in keys or (len(keys) >= least and fingerprint.count_apart(keys) >= least)
            }
        )
        return [holder for holder, _ in likely.most_common(None if detector.exhaustive else MOST_CANDIDATES)]

    def add(self, url_id: int, fingerprint: Fingerprint, holders: Holders) -> None:
        if self._detector.exhaustive:
            articles.index(self._connection, url_id, fingerprint.keys, fingerprint.digest)
            return
        waiting = self._add(url_id, fingerprint, holders)
        while waiting:
            other = waiting.pop(0)
            if again := self._load(other):
                waiting += [each for each in self._add(other, again, self.look_up(again)) if each not in waiting]

    def remove(self, url_id: int, fingerprint: Fingerprint) -> None:
        articles.unindex(self._connection, url_id, [*fingerprint.keys, *fingerprint.spare_keys()])

    def _add(self, url_id: int, fingerprint: Fingerprint, holders: Holders) -> list[int]:
        """Returns the articles that lost several keys as boilerplate, and so need others."""
        keys = list(holders)[:INDEXED_KEYS]
        crowded = [key for key in keys if len(holders[key]) >= MOST_HOLDERS and url_id not in holders[key]]
        articles.index(self._connection, url_id, [key for key in keys if key not in crowded], fingerprint.digest)
        if not crowded:
            return []
        lost = Counter(holder for key in crowded for holder in holders[key])
        articles.drop_keys(self._connection, crowded)
        articles.index(self._connection, _BOILERPLATE, crowded, b"")
        return [url_id, *(holder for holder, count in lost.items() if count > 1)]

    def _holders(self, keys: Sequence[int]) -> Holders:
        holders: Holders = {key: {} for key in keys}
        for key, holder, digest in articles.holders(self._connection, keys):
            holders[key][holder] = digest
        return {key: digests for key, digests in holders.items() if _BOILERPLATE not in digests}
