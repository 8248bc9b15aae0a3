"""A worker's share of the scan: texts in, word numbers out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis import tokenize
from indexer.build.numbering import Numbering
from indexer.model.arrays import Array


class Tokenised(NamedTuple):
    words: list[str]
    tokens: Array  # places in `words`, text after text
    sizes: Array  # the number of tokens in each text


def tokenise_all(texts: Sequence[str]) -> Tokenised:
    words = Numbering()
    streams = [words.numbers(tokenize(text)) for text in texts]
    sizes = np.array([len(stream) for stream in streams], np.int64)
    return Tokenised(words.strings(), np.concatenate([np.zeros(0, np.int32), *streams]), sizes)
