"""Topics: reading them from files, and scoring articles against them."""

from smartspider.topics.loading import chosen_topic, load_topic
from smartspider.topics.scoring import SCORING_METHODS, Relevance, Scorer, make_scorer
from smartspider.topics.topic import Concept, Label, Topic

__all__ = [
    "SCORING_METHODS",
    "Concept",
    "Label",
    "Relevance",
    "Scorer",
    "Topic",
    "chosen_topic",
    "load_topic",
    "make_scorer",
]
