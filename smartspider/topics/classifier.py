"""What a sample of pages teaches about a topic, with no labels but the scores of the topic's own terms.

A page is believed by the company it keeps: the scores of its nearest neighbours, and its likeness to the accepted
pages as a whole (Rocchio's classifier). Its own verdicts never become labels, so it cannot drift.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from smartspider.topics.answers import Believed, Correction
from smartspider.topics.belief import EXCLUDED, Answer, Example, are_enough, belief_from, settled
from smartspider.topics.sample import Floats, Page, Sample, Space, Terms

_OWN_SHARE = 0.3  # of an example's label, the rest being its neighbours'
_ENOUGH = 0.4
_LEAST_LIKENESS, _SURE_LIKENESS = 0.3, 0.85
# A page with none of the topic's terms needs so many times the evidence, and this likeness.
_WITHOUT_TERMS, _LIKENESS_WITHOUT_TERMS = 1.2, 0.6
_TELLING_WORDS = 10
_SMALL_SAMPLE = 300  # in which a marked page's own words may be on no other


class Classifier:
    """In a language with too few examples on either side of the threshold, the topic's terms have the last word."""

    def __init__(self, examples: Sequence[Example], sample: Sample | None = None) -> None:
        """Topics whose examples are the same pages, in the same order, should share one `sample` of their words."""
        self._sample = sample or Sample(example.words for example in examples)
        self._examples = examples
        self._answered = self._sample
        self._corrections: dict[Space, Correction] = {}
        self._lessons = {}
        for space in self._sample.spaces.values():
            strengths = [examples[number].strength for number in space.members]
            if are_enough(len(strengths), sum(strength >= 1 for strength in strengths)) and space.terms:
                pages = [page for number in space.members if (page := self._sample.read(examples[number].words))]
                self._lessons[space] = _Lesson(space.terms, pages, strengths)

    def teach(self, answers: Sequence[Answer]) -> None:
        """They take the place of any earlier ones, and count however small the sample is."""
        self._corrections = {}
        if not answers:
            return
        marked = dict.fromkeys(answer.example.words for answer in answers)
        others = [example for example in self._examples if example.words not in marked]
        if len(self._examples) < _SMALL_SAMPLE:
            self._answered = Sample([*marked, *(example.words for example in others)], fewest=1)
        believed, relevant = defaultdict(list), defaultdict(list)
        for example, answer in [*answers, *((example, None) for example in others)]:
            page = self._answered.read(example.words)
            if page and (answer is not None or page.space in relevant) and page.space.terms:
                believed[page.space].append(Believed(page, self._settled(example.words, example.strength)))
                if answer is not None:
                    relevant[page.space].append(answer)
        for space, said in relevant.items():
            self._corrections[space] = Correction(believed[space][: len(said)], said, believed[space][len(said) :])

    def corrected(self, words: str, strength: float, belief: float) -> float:
        """A belief with the user's answers laid over it."""
        page = self._answered.read(words) if self._corrections and strength != EXCLUDED else None
        correction = page and self._corrections.get(page.space)
        return correction.belief(page, belief) if page and correction else belief

    def final_belief(self, words: str, strength: float) -> float:
        """As `weigh` gives it for a new page of ordinary length."""
        return self.corrected(words, strength, self._settled(words, strength))

    def _settled(self, words: str, strength: float) -> float:
        belief = self.belief(words, strength)
        return settled(belief, strength, self.can_reject(words)) if strength >= 1 else belief

    def belief(self, words: str, strength: float) -> float:
        """By the sample alone. From 0 to 1, and on topic from a half."""
        page = self._sample.read(words)
        lesson = page and self._lessons.get(page.space)
        return lesson.belief(page, strength) if page and lesson else belief_from(strength)

    def can_reject(self, words: str) -> bool:
        page = self._sample.read(words)
        lesson = page and self._lessons.get(page.space)
        return bool(lesson and lesson.can_reject)

    def telling_words(self, words: str) -> list[str]:
        """The words of a page that speak most for the topic."""
        page = self._sample.read(words)
        lesson = page and self._lessons.get(page.space)
        return lesson.telling_words(page) if page and lesson else []


class _Lesson:
    """What the examples of one language teach."""

    def __init__(self, terms: Terms, pages: Sequence[Page], strengths: Sequence[float]) -> None:
        self._terms, self._pages, self._strengths = terms, pages, strengths
        self._labels = np.array([belief_from(strength) for strength in strengths])
        accepted = self._labels >= 0.5
        self._shares = np.where(accepted, 1 / accepted.sum(), -1 / (~accepted).sum())
        self._direction = self._shares @ terms.vectors
        along = terms.vectors @ self._direction - self._shares * (terms.vectors.getnnz(axis=1) > 0)
        self._unlike = float(np.quantile(along[~accepted], 0.3))
        self._is_mostly_accepted = accepted.mean() > 2 / 3
        self._typical = float(np.median(along[accepted]))
        self._span = self._typical - self._unlike
        # Accepted pages that have nothing in common, beyond chance, teach nothing.
        self._coherent = self._span > 2 * float(np.median(np.abs(along[~accepted] - np.median(along[~accepted]))))
        # Turning pages down takes much evidence, and a collection that is plainly not all about the topic.
        self.can_reject = self._coherent and len(strengths) >= 200 and 30 <= accepted.sum() < len(strengths) / 3

    def belief(self, page: Page, strength: float) -> float:
        """Where there is evidence enough to reject a page, the belief in its kin counts as much as its own."""
        own = self._first_belief(page, strength)
        if strength == EXCLUDED or not self.can_reject:
            return own
        places, shares = page.kin
        return (own + belief_from(2 * float(shares @ self._first_beliefs[places]))) / 2

    @cached_property
    def _first_beliefs(self) -> Floats:
        return np.array(list(map(self._first_belief, self._pages, self._strengths)))

    def _first_belief(self, page: Page, strength: float) -> float:
        """An example is judged by the others, never by itself."""
        own = belief_from(strength)
        if strength == EXCLUDED or not self._coherent:
            return own
        places, shares = page.neighbours
        along = self._along(page)
        likeness = min(max((along - self._unlike) / self._span, 0.0), 1.5)
        evidence = (float(shares @ self._smoothed[places]) + 0.2 * own + 0.3 * likeness) / 1.5 / _ENOUGH
        if strength < 1:
            # Pages that lack the terms may be each other's nearest, yet be just like the accepted ones.
            evidence = min(max(evidence, likeness / _SURE_LIKENESS), likeness / _LEAST_LIKENESS)
        if not strength:
            evidence = min(evidence / _WITHOUT_TERMS, likeness / _LIKENESS_WITHOUT_TERMS)
            # Where most examples are accepted, a page that is like neither side would go with them.
            if self._is_mostly_accepted and along < self._typical / 2:
                evidence = min(evidence, likeness / 2)
        return belief_from(evidence)

    def telling_words(self, page: Page) -> list[str]:
        columns, weights = page.vector
        points = weights * self._direction[columns]
        return [self._terms.words[columns[at]] for at in np.argsort(-points)[:_TELLING_WORDS] if points[at] > 0]

    @cached_property
    def _smoothed(self) -> Floats:
        places, shares = self._terms.graph
        around = (shares * self._labels[places]).sum(axis=1)
        return np.asarray(_OWN_SHARE * self._labels + (1 - _OWN_SHARE) * around, dtype=np.float64)

    def _along(self, page: Page) -> float:
        columns, weights = page.vector
        itself = 0.0 if page.place is None or not len(columns) else self._shares[page.place]
        return float(weights @ self._direction[columns] - itself)
