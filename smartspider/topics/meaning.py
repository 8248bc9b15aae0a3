"""How near a page is to a topic in meaning. A page's vector is made apart from any topic, so one serves many."""

import math
from collections.abc import Set
from dataclasses import replace
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from indexer.meaning import Encoder
from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.topics.belief import EXCLUDED
from smartspider.topics.openings import OPENINGS
from smartspider.topics.scoring import Relevance
from smartspider.topics.subjects import TERMS_OF_A_SUBJECT, everyday_subjects
from smartspider.topics.topic import Topic

Vector = NDArray[np.float32]

_LEAD_TOKENS = 128
_TITLE_CHARACTERS, _TEXT_CHARACTERS = 200, 1000
_REMEMBERED_PAGES = 4096
_MOST_TERMS = 60
_RELATED_SUBJECTS = 3  # those nearest to the topic, which may be the topic itself
_DEVIATIONS = 3.0  # by which a page must be nearer to the topic than to the unrelated subjects
_TINY = 1e-6


def page_vector(encoder: Encoder, article: Article) -> Vector:
    """How its title and opening differ from the usual page's."""
    lead = f"{article.title[:_TITLE_CHARACTERS]}\n{article.text[:_TEXT_CHARACTERS]}"
    return _encoded(encoder, lead) - _usual_page(encoder)


@cache
def _usual_page(encoder: Encoder) -> Vector:
    vector: Vector = encoder.passages(OPENINGS).mean(axis=0)
    return vector


@lru_cache(_REMEMBERED_PAGES)
def _encoded(encoder: Encoder, lead: str) -> Vector:
    vector: Vector = encoder.passages([lead], _LEAD_TOKENS)[0]
    return vector


class TopicMeaning:
    """Each encoder's cosines have a scale of their own, so the topic is measured against everyday subjects.

    They are written in the topic's form and, if possible, its language, as both move a cosine.
    """

    def __init__(self, topic: Topic, languages: Set[str], encoder: Encoder) -> None:
        self.encoder = encoder
        wanted, unwanted = _broadest(topic, excludes=False), _broadest(topic, excludes=True)
        language = topic.language or min(languages, default=None)
        subjects = encoder.queries([", ".join(terms[: len(wanted)]) for terms in everyday_subjects(language)])
        self._centre = subjects.mean(axis=0)
        self._wanted = self._directions(encoder.queries(_in_groups(wanted))).mean(axis=0)
        self._unwanted = self._directions(encoder.queries(_in_groups(unwanted)))
        subjects = self._directions(subjects)
        self._unrelated = subjects[np.argsort(subjects @ self._wanted)[:-_RELATED_SUBJECTS]]

    def strength(self, page: Vector) -> float:
        """On topic from 1, or else EXCLUDED."""
        nearness, chance = self._wanted @ page, self._unrelated @ page
        strength = max(float((nearness - chance.mean()) / max(chance.std(), _TINY)) / _DEVIATIONS, 0.0)
        return EXCLUDED if strength >= 1 and (self._unwanted @ page > nearness).any() else strength

    def _directions(self, vectors: Vector) -> Vector:
        """Without what all lists of terms have in common."""
        moved = vectors - self._centre
        directions: Vector = moved / np.maximum(np.linalg.norm(moved, axis=1, keepdims=True), _TINY)
        return directions


def _broadest(topic: Topic, excludes: bool) -> list[str]:
    by_level = sorted(zip(topic.levels(), topic.concepts, strict=True), key=lambda pair: pair[0])
    concepts = [concept for _, concept in by_level if concept.excludes == excludes]
    return [concept.name for concept in [c for c in concepts if c.weight != 0] or concepts][:_MOST_TERMS]


def _in_groups(terms: list[str]) -> list[str]:
    """Lists no longer than a subject's, so that one bar suits a topic of any size."""
    count = math.ceil(len(terms) / TERMS_OF_A_SUBJECT)
    return [", ".join(terms[start::count]) for start in range(count)]


def with_meaning(relevance: Relevance, strength: float) -> Relevance:
    """Lays the strength by meaning over a verdict of the terms that went against the page."""
    if strength == EXCLUDED:
        reason = phrase("meaning.excluded", reason=relevance.reason)
    elif strength >= 1:
        reason = phrase("meaning.close", strength=round(float(strength), 2), reason=relevance.reason)
    else:
        reason = phrase("meaning.far", strength=round(min(float(strength), 0.99), 2), reason=relevance.reason)
    return replace(relevance, on_topic=strength >= 1, meaning=strength, reason=reason)
