"""The topics and the methods by which a collection judges articles. It remembers them between commands."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from enum import Enum, auto
from pathlib import Path
from typing import Any

from smartspider.base import console
from smartspider.base.article import Article
from smartspider.base.errors import UsageError, UserError
from smartspider.base.phrases import joined, phrase
from smartspider.collection.by_meaning import MeaningJudge, chosen_model
from smartspider.collection.choices import RuleChoices
from smartspider.collection.copies import Copies
from smartspider.collection.followed import Followed, conclude, leading, saved_topics, topic_names
from smartspider.collection.lessons import score_sample
from smartspider.collection.reasons import OUTDATED
from smartspider.duplicates import Detector, make_detector
from smartspider.store import Connection, Database, articles, examples, frontier, marks, options, reserve, tags
from smartspider.topics import Relevance, Topic, chosen_topic
from smartspider.topics.loading import phrase_doubt
from smartspider.topics.naming import MAIN
from smartspider.topics.scoring import make_scorers
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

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
    topics: tuple[Followed, ...] = ()  # the main one first
    detector: Detector | None = None
    basis: str | None = None  # names the topics and threshold that learning starts from; None if nothing is learned
    may_reject: bool = False  # whether learning may turn down a page that the terms only just accept
    stages: frozenset[Stage] = ALL_STAGES
    edits: int = 0  # how often a topic had been added or removed, by which a running crawl knows to catch up

    @property
    def judges(self) -> bool:
        return bool(self.topics) and Stage.RELEVANCE in self.stages

    def only(self, stages: frozenset[Stage]) -> Rules:
        """The rules of a stage that is left out do nothing."""
        learns = {Stage.RELEVANCE, Stage.STORAGE} <= stages  # a second look would store articles
        detector = self.detector if Stage.DUPLICATES in stages else None
        return replace(self, detector=detector, basis=self.basis if learns else None, stages=stages)

    def check_meaning(self) -> None:
        """Raises UserError now for what would otherwise fail page after page."""
        for followed in self.topics:
            if followed.meaning and self.judges:
                followed.meaning.check()

    def may_encode(self, article: Article) -> bool:
        return self.judges and any(one.meaning and one.meaning.covers(article) for one in self.topics)

    def relevance(self, article: Article) -> Relevance:
        """To the topic that it fits best, before learning."""
        return leading({followed.key: followed.opinion(article) for followed in self.topics}).by_terms

    def judge_relevance(self, visit: Visit) -> None:
        """What was learned has its say when the visit is recorded."""
        if visit.status or not visit.article:
            return
        if not self.judges:
            left_out = phrase("stage.no_relevance")
            visit.reason = left_out if self.topics else phrase("topic.none")
            return
        visit.opinions = {followed.key: followed.opinion(visit.article) for followed in self.topics}
        conclude(visit)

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
    if chosen.get("topic", values.get("topic")) != values.get("topic"):
        values["topic_name"] = None
    return values | chosen


def build_rules(values: dict[str, Any]) -> Rules:
    values = _DEFAULTS | values
    names, model = topic_names(values), values.get("meaning")
    topics = {key: Topic.from_json(saved) for key, saved in saved_topics(values).items()}
    scorers = make_scorers(list(topics.values()), values["scoring"], values.get("threshold"))
    followed = tuple(
        Followed(key, names[key], topic, scorer, MeaningJudge(topic, model) if model else None)
        for (key, topic), scorer in zip(topics.items(), scorers, strict=True)
    )
    thresholds = {name: values.get(name) for name in ("simhash_bits", "sentence_difference")}
    detector = None if values["duplicates"] == "off" else make_detector(values["duplicates"], **thresholds)
    may_reject = values.get("threshold") is None
    return Rules(followed, detector, _basis(values), may_reject, edits=values.get("topic_edits", 0))


def _basis(values: dict[str, Any]) -> str | None:
    """A threshold that the user gave is exact, unless learning was asked for too."""
    wanted = values.get("learning", values.get("threshold") is None)
    if not (wanted and saved_topics(values) and values["scoring"] == "balanced"):
        return None
    parts = [values.get("topic"), values.get("threshold"), *filter(None, map(values.get, ("meaning", "topics")))]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def adopt_rules(
    connection: Connection, chosen: dict[str, Any], announce: bool = True, stages: frozenset[Stage] = ALL_STAGES
) -> Rules:
    """Lays `chosen` over what the collection remembers, and remembers the result.

    Without `announce`, it is for the caller to judge the stored articles by a new topic.
    """
    remembered = options.load(connection)
    values = merged(remembered, chosen)
    rules = build_rules(values)
    rules.only(stages).check_meaning()
    values["topic_name"] = next((followed.name for followed in rules.topics if followed.key == MAIN), None)
    _follow_changes(connection, rules, remembered, values, announce)
    if chosen.get("learning") and rules.topics and not rules.basis:
        console.say(phrase("notice.learning_unused"))
    if not rules.topics and chosen.keys() & {"scoring", "threshold"}:
        console.say(phrase("notice.scoring_unused"))
    rules = rules.only(stages)
    values["fingerprint_scheme"] = rules.detector.scheme if rules.detector else None
    if values["fingerprint_scheme"] != remembered.get("fingerprint_scheme"):
        _index_again(connection, rules.detector)
    options.save(connection, values)
    return rules


def _follow_changes(
    connection: Connection, rules: Rules, remembered: dict[str, Any], values: dict[str, Any], announce: bool
) -> None:
    before, after = saved_topics(remembered), saved_topics(values)
    methods = ["scoring", "threshold", *(["meaning"] if after else [])]
    rescaled = any(values.get(name) != remembered.get(name) for name in methods)
    reworded = [followed for followed in rules.topics if after[followed.key] != before.get(followed.key)]
    unchanged = set() if rescaled else after.keys() - {followed.key for followed in reworded}
    changed = rescaled or bool(reworded) or bool(before and not after)
    if before != after:
        groups = (tuple(group) for followed in rules.topics for group in followed.topic.synonym_groups())
        options.replace_synonyms(connection, list(dict.fromkeys(groups)))
    for name in set(topic_names(remembered).values()) - {followed.name for followed in rules.topics}:
        tags.give_only_to(connection, name, [])
    if MAIN in before and MAIN not in after:  # its marks are now for the whole collection
        marks.remove_where_overridden(connection, MAIN)

    learned_by = examples.basis(connection)
    if changed or (rules.basis and not learned_by):
        # Their text is not stored, so "not modified" would be no answer.
        frontier.change_crawled(connection, Status.OFF_TOPIC, due=True, etag=None, last_modified=None)
    if changed and (before or after):
        only_added = before and before.keys() <= unchanged
        frontier.mark_outdated(connection, [Status.OFF_TOPIC, *([] if only_added else [Status.KEPT])], OUTDATED)
    for followed in rules.topics if rescaled else reworded:
        for doubt in filter(None, [phrase_doubt(followed.topic), followed.scorer.doubt]):
            console.say(joined(": ", [followed.name, doubt]) if len(rules.topics) > 1 else doubt)
    if rules.basis != learned_by:
        if rules.basis and learned_by and unchanged:
            score_sample(connection, reworded, unchanged)
            examples.change_basis(connection, rules.basis)
        else:
            examples.start_again(connection, rules.basis)
        reserve.start_again(connection, keep_texts=bool(rules.basis) or rules.edits != remembered.get("topic_edits", 0))
    if changed and rules.topics and announce and articles.exist(connection):
        console.say(phrase("notice.topic_changed"))
        for followed in reworded:
            _tag_by_terms(connection, followed)


def _tag_by_terms(connection: Connection, followed: Followed) -> None:
    """Learning and meaning, which take far longer, are left to `topic apply`."""
    stored = articles.with_status(connection, *STORED)
    fitting = {url_id for url_id, article in stored if followed.scorer.score(article).on_topic}
    fitting = marks.corrected(connection, followed.key, fitting)
    tags.change(connection, followed.name, gained=sorted(fitting - tags.ids(connection, followed.name)))


def _index_again(connection: Connection, detector: Detector | None) -> None:
    articles.clear_index(connection)
    if detector:
        copies = Copies(connection, detector)
        for url_id, article in articles.with_status(connection, Status.KEPT):
            copies.index(url_id, detector.fingerprint(article))
        for url_id in marks.rejected(connection):
            copies.index_text(url_id)
