"""The textbook method: a filter on sentence counts, then Charikar's 64-bit SimHash over weighted terms."""

import math
import re
import struct
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from xxhash import xxh3_64_digest

from indexer.analysis import stop_words
from smartspider.base.article import Article
from smartspider.base.errors import UserError
from smartspider.duplicates.detector import MIN_WORDS_FOR_NEAR_COPY, Fingerprint, exact_wording, make_key, split_words

DEFAULT_BITS = 10
DEFAULT_SENTENCE_DIFFERENCE = 10
MAX_BITS = 31  # unrelated texts differ in 32 bits on average

# Both lists for every text, so that a copy labelled with another language gets the same terms.
_STOP_WORDS = stop_words("en") | stop_words("id")
_DIGEST = struct.Struct(">QI")  # the SimHash and the number of sentences
_SENTENCE_END = re.compile(r"[.!?][\"'”’)]*\s|[。！？\n]")


@dataclass(frozen=True, slots=True)
class _SimHash(Fingerprint):
    exact: int


class SimHashDetector:
    min_shared_keys = 1
    exhaustive = True

    def __init__(self, bits: int | None = None, sentence_difference: int | None = None) -> None:
        self._bits = DEFAULT_BITS if bits is None else bits
        self._sentences = DEFAULT_SENTENCE_DIFFERENCE if sentence_difference is None else sentence_difference
        if not 0 <= self._bits <= MAX_BITS:
            raise UserError(f"--simhash-bits is how many of the 64 bits may differ: give 0 to {MAX_BITS}, not {bits}.")
        if self._sentences < 0:
            raise UserError(f"--sentence-difference is a number of sentences: give 0 or more, not {self._sentences}.")
        self._masks = _key_masks(self._bits)
        self.scheme = f"simhash-1-1-{self._bits}"  # the second 1 is the version of the stop lists

    def fingerprint(self, article: Article) -> Fingerprint:
        words = split_words(article.text)
        wording = exact_wording(article, words)
        value = simhash(_term_weights(words) if len(words) >= MIN_WORDS_FOR_NEAR_COPY else {wording: 1})
        sentences = sum(1 for piece in _SENTENCE_END.split(article.text) if piece.strip())
        return _SimHash(
            keys=tuple(make_key(f"{mask}/{value & mask}") for mask in self._masks),
            size=len(words),
            digest=_DIGEST.pack(value, sentences),
            exact=make_key(wording),
        )

    def may_be_copy(self, a: bytes, b: bytes) -> bool:
        (value_a, sentences_a), (value_b, sentences_b) = _DIGEST.unpack(a), _DIGEST.unpack(b)
        return bool(abs(sentences_a - sentences_b) <= self._sentences and (value_a ^ value_b).bit_count() <= self._bits)

    def are_near(self, a: Fingerprint, b: Fingerprint) -> bool:
        return self.may_be_copy(a.digest, b.digest)

    def is_copy(self, a: Fingerprint, b: Fingerprint, *, same_site: bool) -> bool:
        assert isinstance(a, _SimHash) and isinstance(b, _SimHash)
        comparable = a.exact == b.exact or min(a.size, b.size) >= MIN_WORDS_FOR_NEAR_COPY
        return comparable and self.may_be_copy(a.digest, b.digest)

    def holds(self, whole: Fingerprint, part: Fingerprint) -> bool:
        return False  # a SimHash says nothing about parts

    def are_unrelated(self, a: Fingerprint, b: Fingerprint) -> bool:
        return not self.is_copy(a, b, same_site=False)


def simhash(weights: Mapping[str, int]) -> int:
    """Each bit is set where the terms whose hashes have it outweigh those whose hashes do not."""
    import numpy as np

    hashes = np.frombuffer(b"".join(xxh3_64_digest(term.encode()) for term in weights), dtype=np.uint8)
    signs = np.unpackbits(hashes).reshape(-1, 64).astype(np.int8) * 2 - 1
    votes = np.fromiter(weights.values(), dtype=np.int64) @ signs
    return int.from_bytes(np.packbits(votes > 0).tobytes())


def _term_weights(words: list[str]) -> Mapping[str, int]:
    """1 + ln(frequency), in hundredths so that every machine sums alike. Common words would make all texts agree."""
    counts = Counter([word for word in words if word not in _STOP_WORDS] or words)
    return {term: round(100 * (1 + math.log(count))) for term, count in counts.items()}


def _key_masks(bits: int) -> list[int]:
    """Masks such that two values within `bits` of each other agree under at least one.

    Cut into bits + n blocks, they agree on some n whole blocks. Two blocks a key make the keys longer, and so the
    candidates far fewer, for as long as the number of pairs stays small.
    """
    per_key = 2 if 4 <= bits <= 10 else 1
    count = bits + per_key
    blocks = [(1 << 64 * (n + 1) // count) - (1 << 64 * n // count) for n in range(count)]
    return [sum(chosen) for chosen in combinations(blocks, per_key)]
