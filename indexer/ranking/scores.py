"""The running score of every article."""

import numpy as np

from indexer.model.arrays import Array

_FEWEST_GROUPS, _GROUPS_FOR_A_PLACE = 1024, 8
_NO_DOCUMENTS = np.zeros(0, np.intp)


class Scores:
    """Zero means no match. With `explain`, what each named step added is kept too.

    The order of the best is kept from step to step, so `values` is changed only through these methods.
    """

    def __init__(self, size: int, explain: bool = False, dtype: type = np.float32) -> None:
        self.values: Array = np.zeros(size, dtype)
        self._parts: dict[str, Array] | None = {} if explain else None
        self._best, self._depth = _NO_DOCUMENTS, 0
        self._unit = 1.0

    def add(self, part: str, documents: Array, amounts: Array) -> None:
        amounts = amounts.astype(self.values.dtype, copy=False)
        np.add.at(self.values, documents, amounts)
        if self._parts is not None:
            np.add.at(self._parts.setdefault(part, np.zeros_like(self.values)), documents, amounts)
        self._depth = 0

    def add_to_all(self, part: str, amounts: Array) -> None:
        """`amounts` has one for every article."""
        self.values += amounts
        if self._parts is not None:
            self._parts[part] = self._parts.get(part, 0) + amounts
        self._depth = 0

    def promote(self, part: str, documents: Array, amounts: Array) -> None:
        """Adds amounts of 0 or more to some that `top` has just given, which can only change places among the best.

        They are scaled as the scores have been.
        """
        depth = self._depth
        self.add(part, documents, amounts * self._unit)
        self._best, self._depth = self._best.take(np.lexsort((self._best, -self.values.take(self._best)))), depth

    def scale(self, factor: float) -> None:
        for values in (self.values, *(self._parts or {}).values()):
            values *= factor
        self._depth, self._unit = 0, self._unit * factor

    def keep(self, mask: Array) -> None:
        """The other articles no longer match."""
        for values in (self.values, *(self._parts or {}).values()):
            values *= mask
        self._depth = 0

    def drop_unless_best(self, documents: Array, limit: int) -> None:
        """Those of them that are not among the best no longer match."""
        best = self.top(limit)
        for values in (self.values, *(self._parts or {}).values()):
            kept = values.take(best)
            values[documents] = 0
            values[best] = kept
        self._best, self._depth = best, limit

    def parts_of(self, document: int) -> dict[str, float] | None:
        if self._parts is None:
            return None
        return {name: float(values[document]) for name, values in self._parts.items() if values[document]}

    def top(self, limit: int) -> Array:
        if limit > self._depth:
            self._best, self._depth = top_documents(self.values, limit), limit
        return self._best[:limit]


def top_documents(scores: Array, limit: int) -> Array:
    """The best matching documents, best first; the one stored first wins a tie."""
    floor = 0.0
    groups = max(_FEWEST_GROUPS, _GROUPS_FOR_A_PLACE * limit)
    if limit and (size := len(scores) // groups) > 1:
        # At least `limit` documents reach the limit-th best of the groups' maxima, and few others do.
        maxima = np.maximum.reduce(scores[: groups * size].reshape(size, groups))
        maxima.partition(-limit)
        floor = maxima.item(-limit)
    candidates = (scores >= floor if floor > 0 else scores > 0).nonzero()[0]
    return candidates.take((-scores.take(candidates)).argsort(kind="stable")[:limit])
