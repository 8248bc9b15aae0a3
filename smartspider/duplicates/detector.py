"""What a store needs from a method of finding copies, and the words that fingerprints are made of.

Fingerprints are stored, so they do not use the search tokeniser, which is free to change between releases.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from xxhash import xxh3_64_intdigest

from smartspider.base.article import Article

# In a shorter text one changed word makes another statement, so only the same words are a copy.
MIN_WORDS_FOR_NEAR_COPY = 20
# A shorter text ("See the attachment") does not say which article it is without its title.
_MIN_WORDS_WITHOUT_TITLE = 8
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# A number with its separators; a run of letters (with Indic vowel signs); a character of a script without spaces.
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]+|[\u0900-\u0963\u0980-\u0dff])+|[{_UNSPACED}]")
_ASCII_SPACING = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with + the search for a start is slower


@dataclass(frozen=True, slots=True)
class Fingerprint:
    keys: tuple[int, ...]  # distinct signed 64-bit integers, to be indexed; sharing the first is enough for a candidate
    size: int  # of two copies, the larger is the fuller
    digest: bytes  # stored beside an exhaustive detector's keys, for its may_be_copy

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

    def are_near(self, a: Fingerprint, b: Fingerprint) -> bool:
        """True of every pair of copies, and of every pair of which one holds the other."""

    def is_copy(self, a: Fingerprint, b: Fingerprint, *, same_site: bool) -> bool:
        """The decision, on two of this detector's fingerprints in either order."""

    def holds(self, whole: Fingerprint, part: Fingerprint) -> bool:
        """Whether `whole` contains `part` and has room for another article."""

    def are_unrelated(self, a: Fingerprint, b: Fingerprint) -> bool:
        """Whether two parts of one page are different articles, which makes that page a digest."""


def make_key(text: str) -> int:
    """A hash that is the same in every process and fits SQL's signed BIGINT."""
    return xxh3_64_intdigest(text.encode()) - 2**63


def split_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


class _Spacing(dict[int, str]):
    """A table for str.translate that leaves spaces between words, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if re.match(f"[{_UNSPACED}]", character):
            self[code] = f" {character} "
        else:
            self[code] = character if unicodedata.category(character)[0] in "LMN" else " "
        return self[code]


_SPACING = _Spacing()


def split_quickly(text: str) -> list[bytes]:
    """Several times as fast as `split_words`, but it cuts numbers at their separators."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # str.translate is slow unless the whole text is ASCII, so it gets only the rest.
    spaced = folded if folded.isascii() else _NON_ASCII.sub(lambda run: run[0].translate(_SPACING), folded)
    return spaced.encode().translate(_ASCII_SPACING).split()


def exact_wording(article: Article, words: list[str]) -> str:
    """A string that is equal for articles that differ only in case, spacing and punctuation."""
    if len(words) >= _MIN_WORDS_WITHOUT_TITLE:
        return " ".join(words)
    # Symbols count here: "C" is not "C++".
    return ascii([text.casefold().rstrip(". \n").split() for text in (article.title, article.text)])
