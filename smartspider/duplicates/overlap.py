"""Copies by shared runs of three words."""

from dataclasses import dataclass

from smartspider.article import Article
from smartspider.duplicates.detector import Fingerprint, make_key
from smartspider.duplicates.wording import MIN_WORDS_FOR_NEAR_COPY, exact_wording, split_words

_SKETCH_SIZE = 32
_MIN_OVERLAP = 0.6
# A text under this many words, inside one over this many times as long, is a quotation or a teaser.
_QUOTATION_WORDS = 100
_QUOTATION_RATIO = 3


@dataclass(frozen=True, slots=True)
class _Shingles(Fingerprint):
    exact: int
    shingles: frozenset[int]
    numbers: frozenset[str]
    words: frozenset[str]
    subject: frozenset[str]  # the words of the title that the text uses too


class OverlapDetector:
    scheme = "overlap-1"
    min_shared_keys = 3
    exhaustive = False

    def fingerprint(self, article: Article) -> Fingerprint:
        words = split_words(article.text)
        exact = make_key(exact_wording(article, words))
        shingles: frozenset[int] = frozenset()
        if len(words) >= MIN_WORDS_FOR_NEAR_COPY:
            shingles = frozenset(map(make_key, map(" ".join, zip(words, words[1:], words[2:], strict=False))))
        # Keys of the whole text find an exact copy even when it is tiny, or its sketch is all boilerplate.
        whole = [make_key(f"{exact}/{n}") for n in range(self.min_shared_keys)]
        vocabulary = frozenset(words)
        return _Shingles(
            keys=tuple(dict.fromkeys(whole + sorted(shingles)[:_SKETCH_SIZE])),
            size=len(words),
            digest=b"",
            exact=exact,
            shingles=shingles,
            numbers=frozenset(word.replace(",", ".") for word in vocabulary if word[0].isdigit()),
            words=vocabulary,
            subject=vocabulary.intersection(split_words(article.title)),
        )

    def may_be_copy(self, a: bytes, b: bytes) -> bool:
        return True

    def is_copy(self, a: Fingerprint, b: Fingerprint, *, same_site: bool) -> bool:
        assert isinstance(a, _Shingles) and isinstance(b, _Shingles)
        if a.exact == b.exact:
            return True
        short, long = sorted((a, b), key=lambda each: (each.size, each.exact))
        if not short.shingles or len(short.shingles & long.shingles) < _MIN_OVERLAP * len(short.shingles):
            return False
        if short.size < _QUOTATION_WORDS and long.size > _QUOTATION_RATIO * short.size:
            return False
        return not (_other_figures(short, long) or (same_site and _other_subjects(a, b)))


def _other_figures(a: _Shingles, b: _Shingles) -> bool:
    """Notices from one template differ in their numbers. Numbers that only one side adds are no difference."""
    changed = min(len(a.numbers - b.numbers), len(b.numbers - a.numbers))
    return changed >= 2 and changed > 0.3 * min(len(a.numbers), len(b.numbers))


def _other_subjects(a: _Shingles, b: _Shingles) -> bool:
    """Adverts of one employer share most of their text, but each title names something that the other lacks."""
    return bool(a.subject - b.words and b.subject - a.words)
