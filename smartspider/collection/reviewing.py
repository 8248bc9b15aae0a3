"""The pages whose answer would teach a topic most."""

from collections.abc import Iterator
from typing import Any

from smartspider.base import console
from smartspider.base.article import Article
from smartspider.base.errors import UsageError
from smartspider.collection.followed import Followed
from smartspider.collection.lessons import load_classifiers
from smartspider.collection.marking import key_for
from smartspider.collection.rules import Rules, build_rules
from smartspider.store import Connection, articles, examples, frontier, options, reserve, unmarked
from smartspider.topics.asking import most_telling
from smartspider.topics.belief import belief_from, words_of
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import Status

MOST_QUESTIONS = 200
_CANDIDATES = 1000  # of the kept pages, and again of the off-topic ones
_OPENING = 500  # characters


def questions(connection: Connection, limit: int, topic: str | None) -> list[dict[str, Any]]:
    if isinstance(limit, bool) or not isinstance(limit, int) or not 1 <= limit <= MOST_QUESTIONS:
        raise UsageError(f"the limit is a whole number from 1 to {MOST_QUESTIONS}, not {limit!r}")
    rules = build_rules(options.load(connection))
    key = key_for(connection, topic)
    followed = next((one for one in rules.topics if one.key == key or not topic), None)
    if followed and followed.key != key:  # a mark without a topic would be for them all
        name = followed.name
        console.say(f"These pages are for {name}, the first of the topics. Mark them with --topic {name}.")
    if followed and not rules.basis:
        console.say("Learning is off, so an answer decides its own page and teaches nothing.")
    classifier = load_classifiers(connection, rules, followed).get(followed.key) if followed else None
    ids, pages, beliefs = [], [], []
    for url_id, words, strength in _candidates(connection, rules, followed):
        ids.append(url_id)
        pages.append(words)
        beliefs.append(classifier.final_belief(words, strength) if classifier else belief_from(strength))
    return [_question(connection, ids[place], followed) for place in most_telling(pages, beliefs, limit)]


def _candidates(connection: Connection, rules: Rules, followed: Followed | None) -> Iterator[tuple[int, str, float]]:
    """Each page's id, words and strength. Scoring is the slow part, so what the collection remembers comes first."""
    key = followed.key if followed else MAIN
    is_scored = bool(rules.basis) and rules.basis == examples.basis(connection)
    sampled = {page.key: page for page in examples.load(connection)} if is_scored else {}
    held = {page.url_id: page.strengths for page in reserve.held(connection)} if is_scored else {}
    for status in (Status.KEPT, Status.OFF_TOPIC):
        ids = unmarked.newest(connection, status, key, _CANDIDATES)
        rows = frontier.rows(connection, ids)
        for url_id in ids:
            if page := sampled.get(rows[url_id].key):
                yield url_id, page.words, page.strengths[key]
            elif strengths := held.get(url_id):
                yield url_id, words_of(_text(connection, url_id)), strengths[key]
            else:
                article = _text(connection, url_id)
                yield url_id, words_of(article), followed.opinion(article).strength if followed else 1.0


def _text(connection: Connection, url_id: int) -> Article:
    article = articles.load(connection, url_id) or reserve.article(connection, url_id)
    assert article
    return article


def _question(connection: Connection, url_id: int, followed: Followed | None) -> dict[str, Any]:
    row, article = frontier.row(connection, url_id), _text(connection, url_id)
    opening = " ".join(article.text[: 2 * _OPENING].split())
    if len(opening) > _OPENING:
        opening = opening[:_OPENING].rsplit(" ", 1)[0] + "…"
    topic = followed.name if followed else None
    return {"url": row.url, "title": article.title, "status": row.status, "topic": topic, "opening": opening}
