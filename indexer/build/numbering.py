"""Numbers for strings in order of first appearance, and a worker's share of the scan: texts in, word numbers out."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from indexer.analysis import tokenize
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


class Tokenised(NamedTuple):
    words: list[str]
    tokens: Array  # places in `words`, text after text
    sizes: Array  # the number of tokens in each text


def tokenise_all(texts: Sequence[str]) -> Tokenised:
    words = Numbering()
    streams = [words.numbers(tokenize(text)) for text in texts]
    sizes = np.array([len(stream) for stream in streams], np.int64)
    return Tokenised(words.strings(), np.concatenate([np.zeros(0, np.int32), *streams]), sizes)
