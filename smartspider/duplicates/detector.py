"""What a store needs from a method of finding copies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from xxhash import xxh3_64_intdigest

from smartspider.base.article import Article


@dataclass(frozen=True, slots=True)
class Fingerprint:
    keys: tuple[int, ...]  # distinct signed 64-bit integers, to be indexed; sharing the first is enough for a candidate
    size: int  # of two copies, the larger is the fuller
    digest: bytes  # stored beside the keys, for Detector.may_be_copy

    def spare_keys(self) -> list[int]:
        """Further keys, in order, to stand in for those that turn out to be boilerplate."""
        return []

    def count_apart(self, keys: Sequence[int]) -> int:
        """How many of these keys of its own are separate evidence."""
        return len(keys)


class Detector(Protocol):
    # Keys and digests are comparable only between detectors of one scheme: when it changes, compute them again.
    scheme: str
    # Articles that share fewer keys are not candidates.
    min_shared_keys: int
    # Whether every holder of a key must be looked at. Otherwise a store may cap holders and candidates.
    exhaustive: bool

    def fingerprint(self, article: Article) -> Fingerprint: ...

    def may_be_copy(self, a: bytes, b: bytes) -> bool:
        """A cheap test on two digests, true of every pair of copies."""

    def is_copy(self, a: Fingerprint, b: Fingerprint, *, same_site: bool) -> bool:
        """The decision, on two of this detector's fingerprints in either order."""

    def holds(self, whole: Fingerprint, part: Fingerprint) -> bool:
        """Whether `whole` contains `part` and has room for another article."""

    def are_unrelated(self, a: Fingerprint, b: Fingerprint) -> bool:
        """Whether two parts of one page are different articles, which makes that page a digest."""


def make_key(text: str) -> int:
    """A hash that is the same in every process and fits SQL's signed BIGINT."""
    return xxh3_64_intdigest(text.encode()) - 2**63
