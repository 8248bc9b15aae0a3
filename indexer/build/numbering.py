"""Numbers for strings, in order of first appearance."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np

from indexer.model.arrays import Array


class Numbering:
    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._numbers)

    def numbers(self, strings: Sequence[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int32, len(strings))

    def strings(self) -> list[str]:
        return list(self._numbers)
