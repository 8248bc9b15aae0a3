"""How near a page is to a topic in meaning. A page's vector is made apart from any topic, so one serves many."""

from collections.abc import Set
from dataclasses import replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from indexer.meaning import Encoder
from smartspider.base.article import Article
from smartspider.topics.belief import EXCLUDED
from smartspider.topics.scoring import Relevance
from smartspider.topics.subjects import everyday_subjects
from smartspider.topics.topic import Topic

Vector = NDArray[np.float32]

LEAD_TOKENS = 128
_TITLE_CHARACTERS, _TEXT_CHARACTERS = 200, 1000
_REMEMBERED_PAGES = 4096
_ENOUGH = 3.0


def page_vector(encoder: Encoder, article: Article) -> Vector:
    return _encoded(encoder, f"{article.title[:_TITLE_CHARACTERS]}\n{article.text[:_TEXT_CHARACTERS]}")


@lru_cache(_REMEMBERED_PAGES)
def _encoded(encoder: Encoder, lead: str) -> Vector:
    vector: Vector = encoder.passages([lead], LEAD_TOKENS)[0]
    return vector


class TopicMeaning:
    def __init__(self, topic: Topic, languages: Set[str], encoder: Encoder) -> None:
        self.encoder = encoder
        self._topic = encoder.queries([", ".join(c.name for c in topic.concepts[:60] if not c.excludes)])[0]
        self._subjects = encoder.queries(everyday_subjects("id" if "id" in languages else "en"))

    def strength(self, page: Vector) -> float:
        chance = self._subjects @ page
        return float((self._topic @ page - chance.mean()) / max(chance.std(), 1e-6) / _ENOUGH)


def with_meaning(relevance: Relevance, strength: float) -> Relevance:
    """Lays the strength by meaning over a verdict of the terms that went against the page."""
    if strength == EXCLUDED:
        verdict = "its meaning is nearer to what the topic excludes"
    elif strength >= 1:
        verdict = f"on topic by its meaning ({strength:.2f}, where 1 is needed)"
    else:
        verdict = f"its meaning is not near enough to the topic's ({min(strength, 0.99):.2f}, where 1 is needed)"
    return replace(
        relevance, on_topic=strength >= 1, meaning=strength, reason=f"{verdict}; by its words, {relevance.reason}"
    )
