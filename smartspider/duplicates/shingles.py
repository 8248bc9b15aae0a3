"""An article as hashed runs of words. Most articles are never compared, so all but the keys is computed on demand."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from xxhash import xxh3_64_intdigest

from smartspider.article import Article
from smartspider.duplicates.detector import Fingerprint, make_key
from smartspider.duplicates.wording import MIN_WORDS_FOR_NEAR_COPY, exact_wording, split_quickly, split_words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_KEYS = 28
_MOST_KEYS = 2000
_MIXER = 0x2545F4914F6CDD1D  # odd, so that multiplying loses no bits


@dataclass(frozen=True)
class Shingles(Fingerprint):
    article: Article
    exact: int
    runs: NDArray[np.int64] = field(compare=False)  # every three words in a row, in the text's order
    # Every four words, sorted. Unrelated articles share runs of three too often for these to be the keys.
    long_runs: NDArray[np.int64] = field(compare=False)

    def spare_keys(self) -> list[int]:
        return [key for key in dict.fromkeys(self.long_runs[_KEYS:_MOST_KEYS].tolist()) if key not in self.keys]

    @cached_property
    def distinct(self) -> frozenset[int]:
        return frozenset(self.runs.tolist())

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(split_words(self.article.text))

    @cached_property
    def title(self) -> frozenset[str]:
        return frozenset(split_words(self.article.title))

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(word.replace(",", ".") for word in self.words if word[0].isdigit())


def make_shingles(article: Article) -> Shingles:
    import numpy as np

    words = split_quickly(article.text)
    if len(words) < MIN_WORDS_FOR_NEAR_COPY:
        exact, none = make_key(exact_wording(article, split_words(article.text))), np.empty(0, np.int64)
        return Shingles((exact,), len(words), b"", article, exact, none, none)
    hashes = np.fromiter(map(xxh3_64_intdigest, words), np.uint64, len(words)).view(np.int64)
    runs = (hashes[:-2] * _MIXER + hashes[1:-1]) * _MIXER + hashes[2:]
    long_runs = np.sort(runs[:-1] * _MIXER + hashes[3:])
    exact = xxh3_64_intdigest(b" ".join(words))
    # This key finds an exact copy even when every run of its words is boilerplate.
    whole = make_key(ascii((exact, article.organisation, article.place)))
    keys = tuple(dict.fromkeys([whole, *long_runs[:_KEYS].tolist()]))
    return Shingles(keys, len(words), b"", article, exact, runs, long_runs)
