"""One verdict from the topic's terms and from what was learned."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from smartspider.topics.scoring import Relevance

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

LEARNED = "learned to be on topic"
EXCLUDED = -1.0  # the strength of a page that excluding terms speak against: nothing learned can keep it
_EXCLUDING_SHARE = 0.25
_BEYOND_DOUBT = 1.5
_CLEAR = 1.25
_STRONG_DOUBT = 0.3  # a mild one does not outweigh a clear match in a short page
_STRONGEST = 100.0
_WORDS_IN_REASON = 5


class Verdict(NamedTuple):
    on_topic: bool
    belief: float
    reason: str


def strength_of(relevance: Relevance, threshold: float) -> float:
    """The score on a scale that suits every topic and method, where 1 is the threshold."""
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


def weigh(relevance: Relevance, strength: float, words: str, classifier: Classifier, may_reject: bool) -> Verdict:
    belief = classifier.belief(words, strength)
    if not relevance.on_topic:
        if belief < 0.5:
            return Verdict(False, belief, relevance.reason)
        telling = ", ".join(classifier.telling_words(words)[:_WORDS_IN_REASON])
        return Verdict(True, belief, f"{LEARNED}, from words such as {telling}; by itself, {relevance.reason}")
    needed = _STRONG_DOUBT if relevance.is_short and strength >= _CLEAR else 0.5
    if belief < needed and strength < _BEYOND_DOUBT and may_reject and classifier.can_reject:
        return Verdict(False, belief, f"the pages most like it are off topic, though it {relevance.reason}")
    return Verdict(True, max(belief, (belief + belief_from(strength)) / 2, 0.5), relevance.reason)
