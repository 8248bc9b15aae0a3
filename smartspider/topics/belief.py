"""What the classifier sees of a page, and one verdict from it and the topic's terms."""

from __future__ import annotations

import hashlib
from typing import TYPE_CHECKING, NamedTuple

from indexer.analysis import stop_words, tokenize
from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.topics.scoring import Relevance

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

EXCLUDED = -1.0  # the strength of a page that excluding terms speak against: nothing learned can keep it
_EXCLUDING_SHARE = 0.25
_BEYOND_DOUBT = 1.5
_CLEAR = 1.25
_STRONG_DOUBT = 0.3  # a mild one does not outweigh a clear match in a short page
_STRONGEST = 100.0
_WORDS_IN_REASON = 5
FEWEST_EXAMPLES = 20
FEWEST_ON_EACH_SIDE = 5

# A page says what it is about at its start, and this bounds the cost of a long one.
LEADING_WORDS = 400
LEADING_CHARACTERS = 10 * LEADING_WORDS
_TITLE_WORDS = 40
_TITLE_REPEATS = 3
_LONGEST_WORD = 30


class Verdict(NamedTuple):
    on_topic: bool
    belief: float
    reason: str


def strength_of(relevance: Relevance, threshold: float) -> float:
    """The score on a scale that suits every topic and method, where 1 is the threshold."""
    if relevance.meaning is not None:
        by_terms = relevance.score / threshold if threshold else 0.0
        return EXCLUDED if relevance.meaning == EXCLUDED else max(relevance.meaning, by_terms)
    if relevance.on_topic:
        return min(relevance.score / threshold, _STRONGEST) if threshold else _STRONGEST
    against = -sum(points for points in relevance.terms.values() if points < 0)
    if against > _EXCLUDING_SHARE * (relevance.score + against):
        return EXCLUDED
    return relevance.score / threshold if threshold else 0.0


def belief_from(strength: float) -> float:
    """From 0 to 1, and a half at the threshold."""
    cube = max(strength, 0.0) ** 3
    return cube / (1 + cube)


def settled(belief: float, strength: float, may_reject: bool, is_short: bool = False) -> float:
    """For a page that the terms accept, from the sample's belief in it. Under a half only if that turns it down."""
    needed = _STRONG_DOUBT if is_short and strength >= _CLEAR else 0.5
    if belief < needed and strength < _BEYOND_DOUBT and may_reject:
        return belief
    return max(belief, (belief + belief_from(strength)) / 2, 0.5)


def is_beyond_doubt(strength: float, may_reject: bool, has_marks: bool) -> bool:
    """Whether the verdict of the terms stands, whatever is learned."""
    if strength == EXCLUDED or not may_reject:
        return strength == EXCLUDED or strength >= 1
    return strength >= _BEYOND_DOUBT and not has_marks


def weigh(relevance: Relevance, strength: float, words: str, classifier: Classifier, may_reject: bool) -> Verdict:
    before = classifier.belief(words, strength)
    if relevance.on_topic:
        before = settled(before, strength, may_reject and classifier.can_reject(words), relevance.is_short)
    belief = classifier.corrected(words, strength, before)
    if relevance.on_topic and (belief >= 0.5 or not may_reject):
        return Verdict(True, max(belief, 0.5), relevance.reason)
    despite = relevance.reason if relevance.meaning else phrase("learned.it", reason=relevance.reason)
    if belief < 0.5 <= before:
        if relevance.on_topic:
            return Verdict(False, belief, phrase("learned.marks_overrule", reason=despite))
        return Verdict(False, belief, phrase("learned.marks_against", reason=relevance.reason))
    if relevance.on_topic:
        return Verdict(False, belief, phrase("learned.unlike", reason=despite))
    if belief < 0.5:
        return Verdict(False, belief, relevance.reason)
    if before < 0.5:
        return Verdict(True, belief, phrase("learned.from_marks", reason=relevance.reason))
    telling = ", ".join(classifier.telling_words(words)[:_WORDS_IN_REASON])
    return Verdict(True, belief, phrase("learned.from_words", words=telling, reason=relevance.reason))


class Example(NamedTuple):
    strength: float  # its score over the threshold: the topic's terms accept it from 1
    words: str


class Answer(NamedTuple):
    example: Example
    relevant: bool


def are_enough(examples: int, accepted: int) -> bool:
    return examples >= FEWEST_EXAMPLES and min(accepted, examples - accepted) >= FEWEST_ON_EACH_SIDE


def words_of(article: Article) -> str:
    """Its title and opening, without stop words and numbers. Not stemmed, which is slow in Indonesian."""
    title = tokenize(article.title[:LEADING_CHARACTERS])[:_TITLE_WORDS]
    words = title * _TITLE_REPEATS + tokenize(article.text[:LEADING_CHARACTERS])[:LEADING_WORDS]
    common = stop_words(article.language or "en")
    return " ".join([word for word in words if word not in common and is_wordlike(word)])


def is_wordlike(word: str) -> bool:
    # One character is a word in Chinese and Japanese.
    return len(word) <= _LONGEST_WORD and not word[0].isdigit() and (len(word) > 1 or not word.isascii())


def lot_of(words: str) -> int:
    """A random but repeatable number. The lowest lots are a fair sample in any order of arrival, without copies."""
    return int.from_bytes(hashlib.blake2b(words.encode(), digest_size=7).digest())
