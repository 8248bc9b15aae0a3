"""Copies by shared runs of three words, and the look-alikes that are no copies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from xxhash import xxh3_64_intdigest

from smartspider.base.article import Article
from smartspider.duplicates.detector import (
    MIN_WORDS_FOR_NEAR_COPY,
    Fingerprint,
    exact_wording,
    make_key,
    split_quickly,
    split_words,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The share of the shorter text that must be in the longer. Other outlets edit what they reprint; a site that
# repeats itself does not, while its different pages have much in common.
_OVERLAP = 0.6
_OVERLAP_OF_BRIEFS = 0.8
_OVERLAP_ON_ONE_SITE = 0.85
_VERBATIM = 0.95
_HEADLINE_WORDS = 4
_BRIEF_WORDS = 70
_NOTICE_WORDS = 150
# A text under this many words, inside one over this many times as long, is a quotation or a teaser.
_QUOTATION_WORDS = 100
_QUOTATION_RATIO = 3
# A text that is this many times as long as another has room for a second article.
_ROOM_RATIO = 1.25

# Model-written: what a vacancy's title adds to the post's name, and what makes it another post.
_AROUND_A_POST = frozenset(
    {"job", "jobs", "vacancy", "hiring", "wanted", "urgent", "at", "in", "for", "a", "an", "the"}
    | {"lowongan", "loker", "kerja", "dicari", "dibutuhkan", "segera", "di", "pt"}
)
_RANKS = frozenset(
    {"senior", "sr", "junior", "jr", "lead", "head", "chief", "principal", "assistant", "deputy", "intern", "trainee"}
    | {"manager", "supervisor", "kepala", "asisten", "wakil", "magang", "manajer", "ii", "iii"}
)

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

        ordered = np.sort(self.long_runs)[_KEYS - 1 : _MOST_KEYS]
        spare: list[int] = ordered[1:][ordered[1:] != ordered[:-1]].tolist()
        return spare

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


class OverlapDetector:
    scheme = "overlap-2"
    min_shared_keys = 2
    exhaustive = False

    def fingerprint(self, article: Article) -> Fingerprint:
        return make_shingles(article)

    def may_be_copy(self, a: bytes, b: bytes) -> bool:
        return True

    def are_near(self, a: Fingerprint, b: Fingerprint) -> bool:
        assert isinstance(a, Shingles) and isinstance(b, Shingles)
        return a.exact == b.exact or _share(*sorted((a, b), key=lambda each: (each.size, each.exact))) >= _OVERLAP

    def is_copy(self, a: Fingerprint, b: Fingerprint, *, same_site: bool) -> bool:
        assert isinstance(a, Shingles) and isinstance(b, Shingles)
        if a.exact == b.exact:
            return not _other_adverts(a.article, b.article, same_site)
        short, long = sorted((a, b), key=lambda each: (each.size, each.exact))
        overlap = _share(short, long)
        if overlap < (_OVERLAP_OF_BRIEFS if short.size < _BRIEF_WORDS else _OVERLAP):
            return False
        if same_site and _siblings(short, long, overlap):
            return False
        return not (
            _other_adverts(a.article, b.article, same_site)
            or _is_part(short, long)
            or _other_figures(a, b, same_site)
            or _other_subjects(short, long, overlap)
        )

    def holds(self, whole: Fingerprint, part: Fingerprint) -> bool:
        assert isinstance(whole, Shingles) and isinstance(part, Shingles)
        return whole.size >= _ROOM_RATIO * part.size and _share(part, whole) >= _OVERLAP_ON_ONE_SITE

    def are_unrelated(self, a: Fingerprint, b: Fingerprint) -> bool:
        assert isinstance(a, Shingles) and isinstance(b, Shingles)
        return not (a.title and a.title == b.title) and max(_share(a, b), _share(b, a)) < 0.3


def _share(part: Shingles, whole: Shingles) -> float:
    return len(part.distinct & whole.distinct) / max(len(part.distinct), 1)


def _other_adverts(a: Article, b: Article, same_site: bool) -> bool:
    """Names differ unless one is a fuller form of the other, as "PT Maju Tbk" is of "Maju".

    One site has one way to write a town or a post, so there "Tangerang Selatan" is not "Tangerang".
    """
    employers, places = _words_of(a.organisation, b.organisation), _words_of(a.place, b.place)
    if any(one - other and other - one for one, other in (employers, places)):
        return True
    if "article" in (a.type, b.type) or not (a.type or b.type):
        return False
    if same_site and all(places) and places[0] != places[1]:
        return True
    trimmings = _AROUND_A_POST.union(*employers, *places)
    one, other = (title - trimmings for title in _words_of(a.title, b.title))
    if not (one and other):
        return False
    return one != other if same_site else bool((one - other and other - one) or (one ^ other) & _RANKS)


def _words_of(*names: str | None) -> list[set[str]]:
    """C, C# and C++ are three words."""
    return [set(split_words((name or "").replace("++", "pp").replace("#", "sharp"))) for name in names]


def _siblings(short: Shingles, long: Shingles, overlap: float) -> bool:
    """Pages from one template, such as a manual's. Their texts mention each other, so presence tells nothing."""
    if not (short.title and long.title):
        return False
    if short.title == long.title:
        # A whole headline names one story, however much it was edited. "Options" may name many pages.
        return len(short.title) < _HEADLINE_WORDS and overlap < _OVERLAP_ON_ONE_SITE

    def dwells_on_own_title(a: Shingles, b: Shingles) -> bool:
        return any(a.words[word] > b.words[word] for word in a.title - b.title)

    return overlap < _VERBATIM or dwells_on_own_title(short, long)


def _is_part(short: Shingles, long: Shingles) -> bool:
    """A quotation, or one item of a digest. A cut copy starts where the article does, or keeps its title."""
    if short.size < _QUOTATION_WORDS and long.size > _QUOTATION_RATIO * short.size:
        return True
    if long.size < _ROOM_RATIO * short.size or 2 * len(short.title & long.title) > len(short.title | long.title):
        return False
    start = next(at for at, run in enumerate(long.runs.tolist()) if run in short.distinct)
    has_heading = short.article.title.strip() in map(str.strip, long.article.text.splitlines())
    return (
        long.size > _QUOTATION_RATIO * short.size
        or start > max(short.size / 2, _BRIEF_WORDS)
        or (has_heading and bool(short.title) and long.size > 1.5 * short.size)
    )


def _other_figures(a: Shingles, b: Shingles, same_site: bool) -> bool:
    """Notices from one template differ in their numbers. Numbers that only one side adds are no difference."""
    own_a, own_b = a.numbers - b.numbers, b.numbers - a.numbers
    changed = min(len(own_a), len(own_b))
    if own_a & a.title and own_b & b.title:
        return True
    if same_site:
        days = {(each.article.published or "")[:10] for each in (a, b)} - {""}
        if len(days) == 2 or min(a.size, b.size) < _NOTICE_WORDS:
            return changed >= (1 if len(days) == 2 else 2)
    if changed >= 2 and min(a.size, b.size) >= _NOTICE_WORDS:
        # In a longer text, numbers also come and go with whole sentences. A template changes them in place.
        changed = len(_places(a, own_a) & _places(b, own_b)) // 2
    return changed >= 2 and (same_site or changed > 0.3 * min(len(a.numbers), len(b.numbers)))


def _places(text: Shingles, numbers: frozenset[str]) -> set[tuple[str, ...]]:
    """The two words before each of `numbers`, and the two after it."""
    words = [word.replace(",", ".") for word in split_words(text.article.text)]
    blanked = ["#" if word[0].isdigit() else word for word in words]
    found = [at for at, word in enumerate(words) if word in numbers]
    return {tuple(run) for at in found for run in (blanked[max(at - 2, 0) : at + 1], blanked[at : at + 3])}


def _other_subjects(short: Shingles, long: Shingles, overlap: float) -> bool:
    """Adverts of one employer share most of their text, but each title names something that the other lacks.

    So may two headlines of one edited story, but by a word or two of many, and with changes all through the text.
    """
    if not (short.title and long.title):
        return False
    foreign = [(a, a.title - b.title - b.words.keys()) for a, b in ((short, long), (long, short))]
    named = min(len(words & each.words.keys()) / len(each.title) for each, words in foreign)
    if named >= 0.2 or (named and overlap >= _OVERLAP_OF_BRIEFS):
        return True
    # The post may be named in the title alone.
    has_own_passage = len(short.distinct - long.distinct) >= 10
    return has_own_passage and all(len(words) >= 0.4 * len(each.title) for each, words in foreign)
