"""The topic and the methods by which a collection judges articles. It remembers them between commands."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from smartspider.base import console
from smartspider.base.article import Article
from smartspider.base.errors import UsageError, UserError
from smartspider.collection.by_meaning import MeaningJudge, chosen_model
from smartspider.collection.choices import RuleChoices
from smartspider.collection.copies import Copies
from smartspider.collection.reasons import OUTDATED
from smartspider.duplicates import Detector, make_detector
from smartspider.store import Connection, Database, articles, examples, frontier, options, reserve
from smartspider.topics import Relevance, Scorer, Topic, chosen_topic, make_scorer
from smartspider.topics.belief import EXCLUDED, are_enough, belief_from, strength_of
from smartspider.topics.loading import phrase_doubt
from smartspider.visits.outcomes import Status
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

NO_TOPIC = "none"
_DEFAULTS = {"scoring": "balanced", "duplicates": "overlap"}


class Stage(Enum):
    """Each is a pipeline, which a user may leave out."""

    CLEANING = auto()
    RELEVANCE = auto()
    DUPLICATES = auto()
    STORAGE = auto()


ALL_STAGES = frozenset(Stage)


@dataclass(frozen=True)
class Rules:
    topic: Topic | None
    scorer: Scorer | None
    detector: Detector | None
    basis: str | None = None  # names the topic and threshold that learning starts from; None if nothing is learned
    may_reject: bool = False  # whether learning may turn down a page that the terms only just accept
    meaning: MeaningJudge | None = None

    def relevance(self, article: Article) -> Relevance:
        """By the topic's terms and, where they cannot judge, by its meaning."""
        assert self.scorer
        found = self.scorer.score(article)
        if found.on_topic or not self.meaning or not self.meaning.covers(article):
            return found
        return found if strength_of(found, self.scorer.threshold) == EXCLUDED else self.meaning.revise(found, article)

    def judge_relevance(self, visit: Visit) -> None:
        """What was learned has its say when the visit is recorded."""
        if visit.status or not visit.article:
            return
        if not self.scorer:
            left_out = "not judged, as the relevance stage is left out"
            visit.reason = left_out if self.topic else "there is no topic, so every article is on topic"
            return
        relevance = self.relevance(visit.article)
        visit.score, visit.reason, visit.learned = relevance.score, relevance.reason, False
        visit.by_terms, visit.relevance = relevance, belief_from(strength_of(relevance, self.scorer.threshold))
        if not relevance.on_topic:
            visit.status = Status.OFF_TOPIC

    def fingerprint(self, visit: Visit) -> None:
        if self.detector and visit.article and not visit.status:
            visit.fingerprint = self.detector.fingerprint(visit.article)


def chosen_values(choices: RuleChoices, folder: Path | None = None, url: str | None = None) -> dict[str, Any]:
    """The choices that were made, as the collection in `folder` or at `url` stores them.

    Reads the topic file, fetches the encoder, and refuses what is wrong.
    """
    chosen = {name: value for name, value in asdict(choices).items() if value is not None}
    chosen.pop("keywords", None)
    if choices.topic == NO_TOPIC and choices.keywords is None:
        chosen["topic"] = None
    elif choices.topic or choices.keywords is not None:
        chosen["topic"] = chosen_topic(choices.topic, choices.keywords).to_json()
    model = chosen.pop("meaning_model", None)
    if choices.meaning is False:
        if model is not None:
            raise UsageError("--meaning-model names the encoder for --meaning; leave out --no-meaning")
        chosen["meaning"] = None
    elif choices.meaning or model is not None:
        chosen["meaning"] = chosen_model(model, _remembered(folder, url).get("meaning") if folder else None)
    build_rules(chosen)
    return chosen


def _remembered(folder: Path, url: str | None) -> dict[str, Any]:
    try:
        with Database.open(folder, url=url) as database, database.read() as connection:
            return options.load(connection)
    except UserError:  # there is no collection yet, or the opening that follows will say what is wrong
        return {}


def merged(remembered: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    values = _DEFAULTS | remembered
    if chosen.get("scoring", values["scoring"]) != values["scoring"]:
        values["threshold"] = None  # each method has a scale of its own
    return values | chosen


def build_rules(values: dict[str, Any]) -> Rules:
    values = _DEFAULTS | values
    topic = Topic.from_json(values["topic"]) if values.get("topic") else None
    scorer = make_scorer(topic, values["scoring"], values.get("threshold")) if topic else None
    thresholds = {name: values.get(name) for name in ("simhash_bits", "sentence_difference")}
    detector = None if values["duplicates"] == "off" else make_detector(values["duplicates"], **thresholds)
    meaning = MeaningJudge(topic, values["meaning"]) if topic and values.get("meaning") else None
    return Rules(topic, scorer, detector, _basis(values), values.get("threshold") is None, meaning)


def _basis(values: dict[str, Any]) -> str | None:
    """A threshold that the user gave is exact, unless learning was asked for too."""
    wanted = values.get("learning", values.get("threshold") is None)
    if not (wanted and values.get("topic") and values["scoring"] == "balanced"):
        return None
    parts = [values["topic"], values.get("threshold"), *([values["meaning"]] if values.get("meaning") else [])]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def adopt_rules(
    connection: Connection, chosen: dict[str, Any], announce: bool = True, stages: frozenset[Stage] = ALL_STAGES
) -> Rules:
    """Lays `chosen` over what the collection remembers, and remembers the result."""
    remembered = options.load(connection)
    values = merged(remembered, chosen)
    rules = build_rules(values)
    if rules.meaning and Stage.RELEVANCE in stages:
        rules.meaning.check()
    if values.get("topic") != remembered.get("topic"):
        options.replace_synonyms(connection, rules.topic.synonym_groups() if rules.topic else [])
    deciding = ["topic", "scoring", "threshold", *(["meaning"] if rules.topic else [])]
    changed = any(values.get(name) != remembered.get(name) for name in deciding)
    learns_anew = rules.basis != examples.basis(connection)
    if changed or (learns_anew and rules.basis):
        # Their text is not stored, so "not modified" would be no answer.
        frontier.change_crawled(connection, Status.OFF_TOPIC, due=True, etag=None, last_modified=None)
    if changed and (rules.topic or remembered.get("topic")):
        frontier.mark_outdated(connection, [Status.KEPT, Status.OFF_TOPIC], OUTDATED)
    if changed and rules.topic and rules.scorer:
        for doubt in filter(None, [phrase_doubt(rules.topic), rules.scorer.doubt]):
            console.say(doubt)
    if learns_anew:
        examples.start_again(connection, rules.basis)
        reserve.start_again(connection, keep_texts=bool(rules.basis))
    if changed and rules.topic and announce and articles.exist(connection):
        console.say(
            "The topic or its scoring has changed. Stored articles stay; `smartspider topic apply` judges them by it."
        )
    if chosen.get("learning") and rules.topic and not rules.basis:
        console.say("--learning has no effect with --scoring weighted, whose answers are exact.")
    if not rules.topic and chosen.keys() & {"scoring", "threshold"}:
        console.say("There is no topic, so --scoring and --threshold have no effect yet; give one with --topic.")
    if Stage.RELEVANCE not in stages:
        rules = replace(rules, scorer=None, basis=None, meaning=None)
    if Stage.STORAGE not in stages:
        rules = replace(rules, basis=None)  # a second look would store articles
    if Stage.DUPLICATES not in stages:
        rules = replace(rules, detector=None)
    values["fingerprint_scheme"] = rules.detector.scheme if rules.detector else None
    if values["fingerprint_scheme"] != remembered.get("fingerprint_scheme"):
        _index_again(connection, rules.detector)
    options.save(connection, values)
    return rules


def _index_again(connection: Connection, detector: Detector | None) -> None:
    articles.clear_index(connection)
    if detector:
        copies = Copies(connection, detector)
        for url_id, article in articles.with_status(connection, Status.KEPT):
            copies.index(url_id, detector.fingerprint(article))


def load_classifier(connection: Connection, rules: Rules) -> Classifier | None:
    """What the collection has learned, if that is about this topic and there were enough pages to learn from."""
    if not rules.basis or rules.basis != examples.basis(connection):
        return None
    if not are_enough(*examples.count(connection)):
        return None
    from smartspider.topics.classifier import Classifier  # numpy is slow to import

    return Classifier(examples.load(connection))
