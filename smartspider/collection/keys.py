"""The keys of kept articles, read and written many at a time.

Keys are hashes, so each lies on another page of a large table. In key order, a batch visits each page once.
"""

from collections.abc import Iterable, Sequence
from operator import itemgetter

from smartspider.store import Connection, articles

_BOILERPLATE = (0,)  # in place of the ids of a key's holders

# For each key that is not boilerplate, in the fingerprint's order: the ids of its holders.
Holders = dict[int, tuple[int, ...]]


class KeyTable:
    """Nothing else may use the table until `flush`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._known: Holders = {}
        self._added: list[tuple[int, int, bytes]] = []
        self._dropped: list[int] = []

    def read(self, keys: Iterable[int]) -> None:
        known = self._known
        if unknown := sorted(set(keys).difference(known)):
            known.update(dict.fromkeys(unknown, ()))
            known.update(articles.holder_ids(self._connection, unknown))

    def holders(self, keys: Sequence[int]) -> Holders:
        known = self._known
        try:
            return {key: ids for key in keys if (ids := known[key]) != _BOILERPLATE}
        except KeyError:
            self.read(keys)
            return self.holders(keys)

    def count_with_room(self, keys: Sequence[int], most_holders: int) -> int:
        """How many of these keys, which have been read, could take another holder."""
        return len(
            [ids for ids in map(self._known.__getitem__, keys) if len(ids) < most_holders and ids != _BOILERPLATE]
        )

    def add(self, url_id: int, keys: Sequence[int]) -> None:
        self.read(keys)
        known, alone = self._known, (url_id,)
        for key in keys:
            if url_id not in (ids := known[key]):
                known[key] = ids + alone
                self._added.append((key, url_id, b""))

    def remove(self, url_id: int, keys: Sequence[int]) -> None:
        articles.unindex(self._connection, url_id, keys)
        for key in self._known.keys() & keys:
            self._known[key] = tuple(holder for holder in self._known[key] if holder != url_id)

    def mark_boilerplate(self, keys: Sequence[int]) -> None:
        self._known.update(dict.fromkeys(keys, ()))
        self._dropped += keys
        self.add(*_BOILERPLATE, keys)

    def flush(self) -> None:
        rows = [row for row in self._added if row[1] in self._known[row[0]]]
        articles.drop_keys(self._connection, sorted(self._dropped))
        articles.index(self._connection, sorted(rows, key=itemgetter(0)))
        self._known, self._added, self._dropped = {}, [], []
