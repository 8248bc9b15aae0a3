"""How much an article is about a topic."""

import math
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

from indexer.analysis import stem, tokenize
from smartspider.base.article import Article
from smartspider.base.errors import UsageError
from smartspider.base.phrases import joined, phrase
from smartspider.topics.matching import Acronyms, Match, Stems, Term, TermTrie, longest_first, words_and_breaks
from smartspider.topics.topic import Concept, Label, Topic

SCORING_METHODS = ("balanced", "weighted")
_TERMS_IN_REASON = 5
_SHORT = 3000
_TEXTS_AT_HAND = 8  # a page's title and text, as each topic's acronyms and language have them


@dataclass(frozen=True, slots=True)
class Relevance:
    score: float
    on_topic: bool
    terms: dict[str, float]  # what each matched term added to the score, largest first; excluding terms are negative
    reason: str
    is_short: bool = False  # the text is too short for matches to have piled up by chance
    meaning: float | None = None  # its strength by meaning, where that was asked: on topic from 1


class Scorer(ABC):
    threshold: float
    doubt: str | None = None  # why the threshold may be out of every page's reach
    _must_exceed = False

    @abstractmethod
    def _points(self, article: Article) -> dict[str, float]:
        """What each matched term adds to the score."""

    def score(self, article: Article) -> Relevance:
        terms = dict(sorted(self._points(article).items(), key=lambda item: (-item[1], item[0])))
        # Rounded so that thirty mentions at 0.1 make 3 and not a hair more.
        score = round(math.fsum(terms.values()), 9)
        on_topic = score > self.threshold if self._must_exceed else score >= self.threshold
        return Relevance(score, on_topic, terms, self._reason(score, on_topic, terms), len(article.text) < _SHORT)

    def _reason(self, score: float, on_topic: bool, points: dict[str, float]) -> str:
        if not points and not on_topic:
            return phrase("score.no_terms")
        digits = next((n for n in range(2, 10) if round(score, n) != round(self.threshold, n)), 2)
        wanted = [term for term in points if points[term] >= 0]
        against = [term for term in reversed(points) if points[term] < 0]
        code = "score.reaching" if on_topic else "score.level" if score == self.threshold else "score.below"
        figures = {"score": round(score, digits), "needed": round(self.threshold, digits), "digits": digits}
        verdict = phrase(code, **figures, terms=_some(wanted) or phrase("score.nothing"))
        return joined("; ", [verdict, phrase("score.against", terms=_some(against))]) if against else verdict


def _some(terms: list[str]) -> str:
    first, more = ", ".join(terms[:_TERMS_IN_REASON]), len(terms) - _TERMS_IN_REASON
    return phrase("list.more", items=first, n=more) if more > 0 else first


def make_scorer(topic: Topic, method: str = "balanced", threshold: float | None = None) -> Scorer:
    """A scorer by the name of its method. Without a threshold, the method's own applies."""
    return make_scorers([topic], method, threshold)[0]


def make_scorers(topics: Sequence[Topic], method: str, threshold: float | None) -> list[Scorer]:
    """One for each topic. A page that they score in turn is tokenised and stemmed once."""
    if method not in SCORING_METHODS:
        raise UsageError(f"There is no scoring method {method!r}: choose {' or '.join(SCORING_METHODS)}.")
    if threshold is not None and not 0 <= threshold < math.inf:
        raise UsageError(f"The threshold cannot be {threshold}: give a number of 0 or more.")
    kind, reader = _BalancedScorer if method == "balanced" else _WeightedScorer, _Reader(topics)
    return [kind(topic, threshold, reader) for topic in topics]


def _level_weights(topic: Topic) -> list[float]:
    return [abs(weight) for weight in topic.weights()]


def usual_weight(topic: Topic) -> float:
    """The weight that `balanced` counts as ordinary, since files give weights on any scale."""
    pairs = zip(topic.concepts, _level_weights(topic), strict=True)
    return median([weight for c, weight in pairs if weight and not c.excludes and not c.learned] or [1.0])


def _terms(topic: Topic, language: str | None = None) -> Iterator[Term]:
    """In the order that settles a clash: excluding first, preferred labels before others, broad before narrow."""
    levels = topic.levels()
    concepts = sorted(enumerate(topic.concepts), key=lambda item: levels[item[0]])
    for excludes in (True, False):
        chosen = [(n, _labels(concept, language)) for n, concept in concepts if concept.excludes == excludes]
        yield from (Term(n, labels[0].text) for n, labels in chosen)
        yield from (Term(n, label.text) for n, labels in chosen for label in labels[1:])


def _labels(concept: Concept, language: str | None) -> list[Label]:
    """Indonesian `air` and `cat` are not looked for in English pages. English terms are borrowed everywhere."""
    fitting = [label for label in concept.labels if language is None or label.language in (None, language, "en")]
    return fitting or list(concept.labels)


class _Reading(NamedTuple):
    words: list[str]
    breaks: set[int]
    distinct: set[str]

    def matches(self, trie: TermTrie) -> list[Match]:
        return trie.find(self.words, self.breaks) if trie.may_be_in(self.distinct) else []


class _Reader:
    """Turns texts into words for several topics, and remembers the latest."""

    def __init__(self, topics: Sequence[Topic]) -> None:
        self._topics = topics
        self._stems = cache(self._stems_in)
        self.read = lru_cache(_TEXTS_AT_HAND)(self._read)

    def _read(self, text: str, stemmed_as: str | None) -> _Reading:
        words, breaks = words_and_breaks(text)
        if stemmed_as:
            words = list(map(self._stems(stemmed_as).__getitem__, words))
        return _Reading(words, breaks, set(words))

    def _stems_in(self, language: str) -> Stems:
        labels = (label.text for topic in self._topics for concept in topic.concepts for label in concept.labels)
        return Stems((stem(word, language) for label in labels for word in tokenize(label)), language)


class _WeightedScorer(Scorer):
    """The textbook rule: the sum of weight x frequency over whole words."""

    _must_exceed = True
    _THRESHOLD = 3.0
    _MANY_MENTIONS = 15

    def __init__(self, topic: Topic, threshold: float | None, reader: _Reader) -> None:
        self._reader = reader
        self.threshold = self._THRESHOLD if threshold is None else threshold
        # Capitals count for nothing here, but U.S. is still not the word us.
        self._acronyms = Acronyms((term.label for term in _terms(topic) if "." in term.label), "en")
        self._trie = TermTrie((tokenize(self._acronyms.mark(term.label)), term) for term in _terms(topic))
        self._weights = [
            -(self._THRESHOLD if concept.weight is None else weight) if concept.excludes else weight
            for concept, weight in zip(topic.concepts, _level_weights(topic), strict=True)
        ]
        if 0 < (heaviest := max(self._weights)) <= self.threshold / self._MANY_MENTIONS:
            self.doubt = phrase(
                "notice.light_weights", weight=heaviest, n=self.threshold / heaviest, threshold=self.threshold
            )

    def _points(self, article: Article) -> dict[str, float]:
        counts = Counter(
            match.term
            for part in (article.title, article.text)
            for match in longest_first(self._reader.read(self._acronyms.mark(part), None).matches(self._trie))
        )
        return {term.label: self._weights[term.concept] * count for term, count in counts.items()}


class _StemmedTerms:
    """A topic's terms, ready to be found in any inflected form in the pages of one language."""

    def __init__(self, topic: Topic, language: str | None, reader: _Reader) -> None:
        terms = list(_terms(topic, language))
        language = language or topic.language or "en"
        self._excluding = {n for n, concept in enumerate(topic.concepts) if concept.excludes}
        self._acronyms = Acronyms((term.label for term in terms), language)
        stemmed = [[stem(word, language) for word in tokenize(self._acronyms.mark(term.label))] for term in terms]
        self._reader, self._language = reader, language
        self.trie = TermTrie(zip(stemmed, terms, strict=True))

    def find(self, text: str) -> tuple[dict[int, list[Match]], int]:
        """The mentions of each concept, and the number of words in the text."""
        reading = self._reader.read(self._acronyms.mark(text), self._language)
        matches = reading.matches(self.trie)
        found = defaultdict(list)
        for match in self._uncontested(matches) if self._excluding else matches:
            found[match.term.concept].append(match)
        return {concept: longest_first(matches) for concept, matches in found.items()}, len(reading.words)

    def _uncontested(self, matches: list[Match]) -> list[Match]:
        """Where a wanted and an excluding term overlap, the longer counts: `bird flu` is no mention of `bird`."""
        excluded = {
            position: match.term.concept in self._excluding
            for match in longest_first(matches)
            for position in range(match.start, match.end)
        }
        return [
            match
            for match in matches
            if (match.term.concept not in self._excluding)
            not in {excluded.get(position) for position in range(match.start, match.end)}
        ]


class _BalancedScorer(Scorer):
    """Each concept adds less than 1, so that several concepts outweigh one word said many times."""

    _USUAL_SIZE = 21
    _EXCLUDING_EVIDENCE = 10

    def __init__(self, topic: Topic, threshold: float | None, reader: _Reader) -> None:
        self._topic, self._reader = topic, reader
        self._by_language: dict[str | None, _StemmedTerms] = {}
        usual = usual_weight(topic)
        self._factors = [
            1.0 if concept.weight is None else min(math.sqrt(abs(concept.weight) / usual), 2.0)
            for concept in topic.concepts
        ]
        findable = [n for n in self._terms_in(None).trie.concepts if not topic.concepts[n].excludes]
        size = max(sum(min(self._factors[n], 1.0) for n in findable), 1.0) / self._USUAL_SIZE
        # The size of a large topic says little: most of its terms may never be met, or many be met by chance.
        # So the threshold soon stops rising, and a page's weaker concepts count for less and less instead.
        automatic = 0.75 * math.sqrt(size) if size <= 1 else min(0.75 * size ** (1 / 12), 1.0)
        self.threshold = automatic if threshold is None else threshold
        self._decay = min(max(size**-0.1, 0.85), 1.0)
        if findable and self.threshold >= (highest := sum(self._factors[n] for n in findable)):
            self.doubt = phrase("notice.out_of_reach", threshold=self.threshold, highest=highest, usual=automatic)

    def _terms_in(self, language: str | None) -> _StemmedTerms:
        if language not in self._by_language:
            self._by_language[language] = _StemmedTerms(self._topic, language, self._reader)
        return self._by_language[language]

    def _points(self, article: Article) -> dict[str, float]:
        wanted, against = {}, {}
        for concept, label, evidence in self._evidence(article):
            if not self._topic.concepts[concept].excludes:
                wanted[label] = self._factors[concept] * evidence / (evidence + 15)
            elif self._factors[concept]:
                against[label] = evidence
        ranked = sorted(wanted, key=lambda label: (-wanted[label], label))
        points = {label: wanted[label] * self._decay**rank for rank, label in enumerate(ranked)}
        # Excluding terms take a share of the score, so that no number of wanted terms drowns them.
        cost = (math.fsum(points.values()) or 1.0) / max(sum(against.values()), self._EXCLUDING_EVIDENCE)
        return points | {label: -cost * evidence for label, evidence in against.items()}

    def _evidence(self, article: Article) -> Iterator[tuple[int, str, float]]:
        terms = self._terms_in(article.language)
        in_text, words = terms.find(article.text)
        in_title, _ = terms.find(article.title)
        for concept in in_text.keys() | in_title.keys():
            mentions = in_text.get(concept, [])
            early = sum(match.start < 100 for match in mentions)
            label = Counter(match.term.label for match in mentions or in_title[concept]).most_common(1)[0][0]
            yield concept, label, 1000 * len(mentions) / (words + 100) + 3 * min(early, 3) + 5 * (concept in in_title)
