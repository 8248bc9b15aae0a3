"""How much an article is about a topic."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.analysis import stem, tokenize
from smartspider.article import Article
from smartspider.errors import UsageError
from smartspider.topics.matching import Match, Term, TermTrie, longest_first
from smartspider.topics.topic import Topic
from smartspider.topics.words import Acronyms, Stems, words_and_breaks

SCORING_METHODS = ("balanced", "weighted")
_TERMS_IN_REASON = 5


@dataclass(frozen=True, slots=True)
class Relevance:
    score: float
    on_topic: bool
    terms: dict[str, float]  # what each matched term added to the score, largest first
    reason: str
    belief: float  # from 0 to 1, and a half at the threshold


class Scorer(ABC):
    threshold: float
    _must_exceed = False

    @abstractmethod
    def _points(self, article: Article) -> dict[str, float]:
        """What each matched term adds to the score."""

    def score(self, article: Article) -> Relevance:
        terms = dict(sorted(self._points(article).items(), key=lambda item: (-item[1], item[0])))
        # Rounded so that thirty mentions at 0.1 make 3 and not a hair more.
        score = round(math.fsum(terms.values()), 9)
        on_topic = score > self.threshold if self._must_exceed else score >= self.threshold
        belief = score**2 / (score**2 + self.threshold**2) if score > 0 else 0.0
        return Relevance(score, on_topic, terms, self._reason(score, on_topic, list(terms)), belief)

    def _reason(self, score: float, on_topic: bool, terms: list[str]) -> str:
        if not terms and not on_topic:
            return "none of the topic's terms appears"
        digits = next((n for n in range(2, 10) if round(score, n) != round(self.threshold, n)), 2)
        scored, needed = f"{score:.{digits}f}", f"{self.threshold:.{digits}f}"
        if score == self.threshold and not on_topic:
            verdict = f"scored {scored}, and more than that is needed"
        else:
            verdict = f"scored {scored}, {'reaching' if on_topic else 'below'} the {needed} needed"
        more = f" and {len(terms) - _TERMS_IN_REASON} more" if len(terms) > _TERMS_IN_REASON else ""
        return f"{verdict}; matched: {', '.join(terms[:_TERMS_IN_REASON]) or 'nothing'}{more}"


def make_scorer(topic: Topic, method: str = "balanced", threshold: float | None = None) -> Scorer:
    """A scorer by the name of its method. Without a threshold, the method's own applies."""
    if method not in SCORING_METHODS:
        raise UsageError(f"There is no scoring method {method!r}: choose {' or '.join(SCORING_METHODS)}.")
    if threshold is not None and not 0 <= threshold < math.inf:
        raise UsageError(f"The threshold cannot be {threshold}: give a number of 0 or more.")
    return _BalancedScorer(topic, threshold) if method == "balanced" else _WeightedScorer(topic, threshold)


def _terms(topic: Topic) -> Iterator[Term]:
    """Preferred labels before alternatives and broad concepts before narrow: the order that settles a clash."""
    levels = topic.levels()
    wanted = [(n, concept) for n, concept in enumerate(topic.concepts) if not concept.excludes]
    wanted.sort(key=lambda item: levels[item[0]])
    yield from (Term(n, concept.name) for n, concept in wanted)
    yield from (Term(n, label.text) for n, concept in wanted for label in concept.labels[1:])


class _WeightedScorer(Scorer):
    """The textbook rule: the sum of weight x frequency over whole words."""

    _must_exceed = True
    _LEVEL_WEIGHTS = (0.1, 0.2, 0.4, 0.8)

    def __init__(self, topic: Topic, threshold: float | None) -> None:
        self.threshold = 3.0 if threshold is None else threshold
        self._trie = TermTrie((tokenize(term.label), term) for term in _terms(topic))
        self._weights = [
            self._LEVEL_WEIGHTS[min(level, len(self._LEVEL_WEIGHTS) - 1)] if concept.weight is None else concept.weight
            for concept, level in zip(topic.concepts, topic.levels(), strict=True)
        ]

    def _points(self, article: Article) -> dict[str, float]:
        counts = Counter(
            match.term
            for part in (article.title, article.text)
            for match in longest_first(self._trie.find(*words_and_breaks(part)))
        )
        return {term.label: self._weights[term.concept] * count for term, count in counts.items()}


class _StemmedTerms:
    """A topic's terms, ready to be found in any inflected form in the pages of one language."""

    def __init__(self, topic: Topic, language: str) -> None:
        terms = list(_terms(topic))
        self._acronyms = Acronyms((term.label for term in terms), language)
        stemmed = [[stem(word, language) for word in tokenize(self._acronyms.mark(term.label))] for term in terms]
        self._stems = Stems((word for words in stemmed for word in words), language)
        self.trie = TermTrie(zip(stemmed, terms, strict=True))

    def find(self, text: str) -> tuple[dict[int, list[Match]], int]:
        """The mentions of each concept, and the number of words in the text."""
        words, breaks = words_and_breaks(self._acronyms.mark(text))
        found = defaultdict(list)
        for match in self.trie.find(list(map(self._stems.__getitem__, words)), breaks):
            found[match.term.concept].append(match)
        return {concept: longest_first(matches) for concept, matches in found.items()}, len(words)


class _BalancedScorer(Scorer):
    """Each concept adds less than 1, so that several concepts outweigh one word said many times."""

    def __init__(self, topic: Topic, threshold: float | None) -> None:
        self._topic = topic
        self._by_language: dict[str, _StemmedTerms] = {}
        # 0.75 suits a topic of 21 concepts; a larger one gathers more points by chance.
        size = len(self._terms_in(None).trie.concepts)
        self.threshold = 0.75 * math.sqrt(size / 21) if threshold is None else threshold

    def _terms_in(self, language: str | None) -> _StemmedTerms:
        language = language or self._topic.language or "en"
        if language not in self._by_language:
            self._by_language[language] = _StemmedTerms(self._topic, language)
        return self._by_language[language]

    def _points(self, article: Article) -> dict[str, float]:
        terms = self._terms_in(article.language)
        in_text, words = terms.find(article.text)
        in_title, _ = terms.find(article.title)
        points = {}
        for concept in in_text.keys() | in_title.keys():
            mentions = in_text.get(concept, [])
            early = sum(match.start < 100 for match in mentions)
            evidence = 1000 * len(mentions) / (words + 100) + 3 * min(early, 3) + 5 * (concept in in_title)
            label = Counter(match.term.label for match in mentions or in_title[concept]).most_common(1)[0][0]
            points[label] = evidence / (evidence + 15)
        return points
