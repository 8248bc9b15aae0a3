"""Finding the terms that a topic lacks, in the pages that it kept."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from indexer.analysis import stem, tokenize
from smartspider.base.article import Article
from smartspider.topics.belief import LEADING_CHARACTERS, LEADING_WORDS, is_wordlike, words_of
from smartspider.topics.everyday import languages_of, read_wording
from smartspider.topics.matching import words_and_breaks
from smartspider.topics.scoring import make_scorer, usual_weight
from smartspider.topics.topic import Concept, Label, Topic

USUAL_TERMS = 20
FEWEST_KEPT = 3
_FEWEST_OFF_TOPIC = 3
_LEAST_LIFT = 3
_LEAST_SHARE = 0.02
# A word gives way to a phrase that accounts for this share of its pages: "aston villa", not "aston".
_PHRASE_SHARE = 0.7


class LearnedTerm(NamedTuple):
    term: str
    concept: int  # the position in the topic of the concept that it goes with most
    weight: float
    pages: int  # how many of the kept pages that were read have it


def find_terms(topic: Topic, kept: Sequence[Article], off_topic: Sequence[str], most: int) -> list[LearnedTerm]:
    """Words and pairs of words that are common in `kept` and rare in `off_topic` (as `words_of` gives them)."""
    if len(kept) < FEWEST_KEPT:
        return []
    points = _concept_points(topic, kept)
    pages_with = defaultdict(list)
    for page, article in enumerate(kept):
        for term in set(_candidates(article)):
            pages_with[term].append(page)
    fewest = max(2 if len(kept) < 20 else 3, _LEAST_SHARE * len(kept))
    frequent = {term: pages for term, pages in pages_with.items() if len(pages) >= fewest}
    lifts = _lifts(frequent, [words_of(article) for article in kept], off_topic, points)
    ranked = [term for term in lifts if lifts[term] >= _LEAST_LIFT]
    ranked.sort(key=lambda term: (-math.sqrt(len(pages_with[term])) * math.log(lifts[term]), term))
    language = Counter(article.language for article in kept).most_common(1)[0][0] or topic.language or "en"
    chosen = _distinct(topic, _with_phrases(ranked, pages_with), language, most)
    usual, closest = usual_weight(topic), _Closest(topic, points)
    # Always below the user's own terms, and nearer to them the more surely the term marks the topic.
    weights = {term: float(f"{usual * 0.6 * lifts[term] / (lifts[term] + 20):.2g}") for term in chosen}
    return [LearnedTerm(term, closest.to(pages_with[term]), weights[term], len(pages_with[term])) for term in chosen]


def grown(topic: Topic, terms: Sequence[LearnedTerm]) -> Topic:
    added = tuple(Concept((Label(term.term),), term.concept, term.weight, learned=True) for term in terms)
    return replace(topic, concepts=topic.concepts + added)


def _lifts(
    pages_with: dict[str, list[int]], kept: list[str], off_topic: Sequence[str], points: list[dict[int, float]]
) -> dict[str, float]:
    """How many times as common each term is in kept pages as in off-topic ones of the same language."""
    languages = languages_of([read_wording(words.split()) for words in [*kept, *off_topic]])
    term_languages = {term: mode(languages[page] for page in pages) for term, pages in pages_with.items()}
    lifts = {}
    for language in set(term_languages.values()):
        own = {page for page in range(len(kept)) if languages[page] == language}
        others = [words for words, its in zip(off_topic, languages[len(kept) :], strict=True) if its == language]
        if len(others) < _FEWEST_OFF_TOPIC:
            # Where all is on topic, the weakest third stands for ordinary language.
            order = sorted(own, key=lambda page: (sum(points[page].values()), page))
            others = [kept[page] for page in order[: len(own) // 3]]
        elsewhere = Counter(term for words in others for term in _words_and_pairs(words.split()))
        for term, pages in pages_with.items():
            if term_languages[term] == language:
                lifts[term] = len(own.intersection(pages)) / len(own) * (len(others) + 1) / (elsewhere[term] + 0.5)
    return lifts


def _candidates(article: Article) -> Iterator[str]:
    parts = [words_and_breaks(text[:LEADING_CHARACTERS]) for text in (article.title, article.text)]
    telling = set(read_wording([word for words, _ in parts for word in words[:LEADING_WORDS]]).words)
    for words, breaks in parts:
        usable = [word if word in telling and _is_plain(word) else "" for word in words[:LEADING_WORDS]]
        yield from (word for word in usable if len(word) > 2)
        for at, (first, second) in enumerate(pairwise(usable), 1):
            if first and second and first != second and at not in breaks:
                yield f"{first} {second}"


def _is_plain(word: str) -> bool:
    """With a digit it is most often a price or a code: rp84, q3."""
    return is_wordlike(word) and not any(map(str.isdigit, word))


def _words_and_pairs(words: list[str]) -> set[str]:
    return {*words, *map(" ".join, pairwise(words))}


def _with_phrases(ranked: list[str], pages_with: dict[str, list[int]]) -> Iterator[str]:
    phrase_of: dict[str, str] = {}
    for phrase in (term for term in ranked if " " in term):
        for word in phrase.split():
            if len(pages_with[phrase]) >= _PHRASE_SHARE * len(pages_with.get(word, ())):
                phrase_of.setdefault(word, phrase)
    return (phrase_of.get(term, term) for term in ranked)


def _distinct(topic: Topic, terms: Iterator[str], language: str, most: int) -> list[str]:
    """Each must bring only new words: no inflection of a known term, and no phrase around one."""

    def stems(text: str) -> set[str]:
        return {stem(word, language) for word in tokenize(text)}

    known = {word for concept in topic.concepts for label in concept.labels for word in stems(label.text)}
    chosen: list[str] = []
    for term in terms:
        if len(chosen) == most:
            break
        if known.isdisjoint(stems(term)):
            known |= stems(term)
            chosen.append(term)
    return chosen


def _concept_points(topic: Topic, kept: Sequence[Article]) -> list[dict[int, float]]:
    scorer = make_scorer(topic)
    own = [(n, c) for n, c in enumerate(topic.concepts) if not c.excludes and not c.learned]
    concept_of = {label.text: n for n, concept in reversed(own) for label in concept.labels}
    return [
        {concept_of[label]: points for label, points in scorer.score(article).terms.items() if label in concept_of}
        for article in kept
    ]


class _Closest:
    """The concept whose points, page by page, have the highest cosine with a term's presence."""

    def __init__(self, topic: Topic, points: list[dict[int, float]]) -> None:
        self._points = points
        self._first = next((n for n, concept in enumerate(topic.concepts) if not concept.excludes), 0)
        self._squares: dict[int, float] = defaultdict(float)
        for page in points:
            for concept, value in page.items():
                self._squares[concept] += value**2

    def to(self, pages: list[int]) -> int:
        shared: dict[int, float] = defaultdict(float)
        for page in pages:
            for concept, value in self._points[page].items():
                shared[concept] += value
        return max(sorted(shared), key=lambda n: shared[n] / math.sqrt(self._squares[n] or 1), default=self._first)
