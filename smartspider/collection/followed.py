"""One of the topics that a collection follows, and one verdict from the opinions of them all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from smartspider.base.article import Article
from smartspider.base.phrases import joined, phrase
from smartspider.collection.by_meaning import MeaningJudge
from smartspider.topics import Relevance, Scorer, Topic
from smartspider.topics.belief import EXCLUDED, belief_from, strength_of
from smartspider.topics.naming import MAIN, name_from
from smartspider.visits.outcomes import Status
from smartspider.visits.visit import Opinion, Visit

MOST_TOPICS = 100


@dataclass(frozen=True)
class Followed:
    key: str  # what its strengths and marks are stored under: its name, or MAIN
    name: str  # what its articles are tagged with
    topic: Topic
    scorer: Scorer
    meaning: MeaningJudge | None = None

    def relevance(self, article: Article) -> Relevance:
        """By the topic's terms and, where they cannot judge, by its meaning."""
        found = self.scorer.score(article)
        if found.on_topic or not self.meaning or not self.meaning.covers(article):
            return found
        return found if strength_of(found, self.scorer.threshold) == EXCLUDED else self.meaning.revise(found, article)

    def opinion(self, article: Article) -> Opinion:
        found = self.relevance(article)
        strength = strength_of(found, self.scorer.threshold)
        return Opinion(self.name, found, strength, found.on_topic, belief_from(strength), found.reason)


def saved_topics(values: Mapping[str, Any]) -> dict[str, str]:
    """The JSON of each topic among a collection's options, by its key. The main one comes first."""
    return ({MAIN: values["topic"]} if values.get("topic") else {}) | (values.get("topics") or {})


def topic_names(values: Mapping[str, Any]) -> dict[str, str]:
    """Each topic's name, by its key."""
    names = {key: key for key in saved_topics(values)}
    if MAIN in names:
        names[MAIN] = values.get("topic_name") or name_from(Topic.from_json(values["topic"]).name, names)
    return names


def leading(opinions: Mapping[str, Opinion]) -> Opinion:
    """That of the topic which the page fits best. By strength, which unlike belief does not depend on when it came."""
    return max(opinions.values(), key=lambda opinion: (opinion.on_topic, opinion.strength))


def conclude(visit: Visit) -> None:
    """Gives a visit the verdict that follows from its opinions: it is kept if any topic fits."""
    best, fitting = leading(visit.opinions), [opinion for opinion in visit.opinions.values() if opinion.on_topic]
    visit.status = None if fitting else Status.OFF_TOPIC
    visit.topics = [opinion.name for opinion in fitting]
    visit.score, visit.relevance = best.by_terms.score, max(one.belief for one in visit.opinions.values())
    visit.learned = bool(fitting) and not any(opinion.by_terms.on_topic for opinion in fitting)
    if len(visit.opinions) == 1:
        visit.reason = best.reason
    elif fitting:
        visit.reason = joined(". ", (joined(": ", [opinion.name, opinion.reason]) for opinion in fitting))
    elif best.strength > 0:
        visit.reason = phrase("topic.nearest", n=len(visit.opinions), topic=best.name, reason=best.reason)
    else:
        visit.reason = phrase("topic.none_fits", n=len(visit.opinions))


def strengths_of(visit: Visit) -> dict[str, float]:
    return {key: opinion.strength for key, opinion in visit.opinions.items()}
