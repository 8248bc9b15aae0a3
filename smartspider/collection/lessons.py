"""The sample that all of a collection's topics share, and what each of them learns from it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from smartspider.base.article import Article
from smartspider.collection.followed import Followed, conclude
from smartspider.store import Connection, articles, examples, frontier, marks, reserve
from smartspider.topics.belief import Answer, Example, are_enough, weigh, words_of
from smartspider.topics.everyday import read_wording
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.collection.rules import Rules
    from smartspider.topics.classifier import Classifier

MOST_ANSWERS = 1000  # the newest of each topic


def load_classifiers(connection: Connection, rules: Rules, only: Followed | None = None) -> dict[str, Classifier]:
    """By the key of each topic that has answers or enough pages to learn from, if these rules scored the sample."""
    if not rules.basis or rules.basis != examples.basis(connection):
        return {}
    pages, taught = examples.load(connection), {}
    for followed in [only] if only else rules.topics:
        own = [Example(page.strengths[followed.key], page.words) for page in pages]
        if marks.ids(connection, followed.key) or are_enough(len(own), sum(one.strength >= 1 for one in own)):
            taught[followed.key] = own
    if not taught:
        return {}
    from smartspider.topics.classifier import Classifier  # numpy is slow to import
    from smartspider.topics.sample import Sample

    sample = Sample(page.words for page in pages)
    classifiers = {key: Classifier(own, sample) for key, own in taught.items()}
    teach(connection, rules, classifiers)
    return classifiers


def teach(connection: Connection, rules: Rules, classifiers: Mapping[str, Classifier]) -> None:
    """Gives each classifier the present marks of its topic."""
    for followed in rules.topics:
        if classifier := classifiers.get(followed.key):
            marked = marks.answers(connection, followed.key)[-MOST_ANSWERS:]
            classifier.teach(
                [Answer(Example(followed.opinion(text).strength, words_of(text)), said) for text, said in marked]
            )


def revise(visit: Visit, words: str, classifiers: Mapping[str, Classifier], may_reject: bool) -> None:
    """Lays what each topic has learned over the opinion of its terms."""
    opinions = dict(visit.opinions)  # the visit may be a copy, made so that this can be repeated
    for key in opinions.keys() & classifiers.keys():
        verdict = weigh(opinions[key].by_terms, opinions[key].strength, words, classifiers[key], may_reject)
        opinions[key] = opinions[key]._replace(on_topic=verdict.on_topic, belief=verdict.belief, reason=verdict.reason)
    if opinions != visit.opinions:
        visit.opinions = opinions
        conclude(visit)


def score_sample(connection: Connection, newcomers: Sequence[Followed], kept_keys: set[str]) -> None:
    """Brings the sample into line with a new set of topics, so that the others lose nothing that they have learned."""
    sample = examples.load(connection)
    rows = frontier.known(connection, [page.key for page in sample])
    scored = {}
    for page in sample:
        scored[page.key] = {key: strength for key, strength in page.strengths.items() if key in kept_keys}
        if newcomers:
            row = rows.get(page.key)
            text = (articles.load(connection, row.id) or reserve.article(connection, row.id)) if row else None
            # The words of its opening stand in for a page that was not kept, until it is read again.
            text = text or Article("", page.words, read_wording(page.words.split()).language)
            scored[page.key] |= {followed.key: followed.opinion(text).strength for followed in newcomers}
    examples.score_again(connection, scored)
