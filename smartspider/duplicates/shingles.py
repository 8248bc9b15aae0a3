"""An article as hashed runs of words. Most articles are never compared, so all but the keys is computed on demand."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from xxhash import xxh3_64_intdigest

from smartspider.base.article import Article
from smartspider.duplicates.detector import Fingerprint, make_key
from smartspider.duplicates.wording import MIN_WORDS_FOR_NEAR_COPY, exact_wording, split_quickly, split_words

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

_LONG_RUN = 4
_KEYS = 28
_MOST_KEYS = 2000
_MIXER = 0x2545F4914F6CDD1D  # odd, so that multiplying loses no bits


@dataclass(frozen=True)
class Shingles(Fingerprint):
    article: Article
    exact: int
    runs: NDArray[np.int64] = field(compare=False)  # every three words in a row, in the text's order
    # Every four words, likewise. Unrelated articles share runs of three too often for those to be the keys.
    long_runs: NDArray[np.int64] = field(compare=False)

    def spare_keys(self) -> list[int]:
        import numpy as np

        spare = dict.fromkeys(np.sort(self.long_runs)[_KEYS:_MOST_KEYS].tolist())
        for key in self.keys:
            spare.pop(key, None)
        return list(spare)

    def count_apart(self, keys: Sequence[int]) -> int:
        """Runs that overlap are one stock phrase, which says little."""
        count, free_from = 0, 0
        for place in sorted(self._places[key] for key in keys):
            if place >= free_from:
                count, free_from = count + 1, place + _LONG_RUN
        return count

    @cached_property
    def _places(self) -> dict[int, int]:
        return dict(zip(self.long_runs.tolist(), range(len(self.long_runs)), strict=True))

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
    long_runs = runs[:-1] * _MIXER + hashes[3:]
    exact = xxh3_64_intdigest(b" ".join(words))
    # This key finds an exact copy even when every run of its words is boilerplate.
    whole = make_key(ascii((exact, article.organisation, article.place)))
    keys = tuple(dict.fromkeys([whole, *np.sort(long_runs)[:_KEYS].tolist()]))
    return Shingles(keys, len(words), b"", article, exact, runs, long_runs)
