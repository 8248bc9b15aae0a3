"""Near-duplicate detection: fingerprints for a store to index, and the decision on a pair."""

from typing import Literal

from smartspider.base.errors import UserError
from smartspider.duplicates.detector import Detector, Fingerprint
from smartspider.duplicates.overlap import OverlapDetector
from smartspider.duplicates.simhash import SimHashDetector

__all__ = ["Detector", "Fingerprint", "make_detector"]


def make_detector(
    method: Literal["overlap", "simhash"], *, simhash_bits: int | None = None, sentence_difference: int | None = None
) -> Detector:
    """The two thresholds belong to simhash; None means the default."""
    if method == "overlap":
        return OverlapDetector()
    if method == "simhash":
        return SimHashDetector(simhash_bits, sentence_difference)
    raise UserError(f"There is no duplicate method {method!r}: use overlap or simhash.")
