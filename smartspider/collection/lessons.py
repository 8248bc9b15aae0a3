"""The sample that all of a collection's topics share, and what each of them learns from it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from smartspider.base.article import Article
from smartspider.collection.followed import Followed, conclude
from smartspider.store import Connection, articles, examples, frontier, marks, reserve, unmarked
from smartspider.store.examples import Sampled
from smartspider.topics.belief import Answer, Example, are_enough, lot_of, weigh, words_of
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


def digest(connection: Connection) -> str:
    """Of all that the classifiers are made from."""
    return hashlib.sha256(repr([examples.state(connection), unmarked.marks_state(connection)]).encode()).hexdigest()


def offer_examples(connection: Connection, pages: Mapping[str, Sampled], most: int) -> list[Sampled]:
    """Takes pages by their URLs' keys. Returns those that are new in the sample."""
    highest, before = examples.highest_lot(connection), examples.lots(connection, list(pages))
    lots = {key: lot_of(page.words) for key, page in pages.items()}
    examples.remove(connection, [key for key, lot in before.items() if lot != lots[key]])
    drawn = [key for key, lot in lots.items() if lot <= highest and lot != before.get(key) and pages[key].words]
    # A topic that was added since may have had only their openings to go by.
    examples.score_again(connection, {key: pages[key].strengths for key, lot in before.items() if lot == lots[key]})
    # Pages that open alike share a lot. The one that scores highest stands for them, whichever came first.
    held = examples.holders(connection, [lots[key] for key in drawn])
    best = dict(held)
    for key in drawn:
        best[lots[key]] = max(best.get(lots[key], pages[key]), pages[key], key=_standing)
    winners = {lot: page for lot, page in best.items() if page is not held.get(lot)}
    examples.remove(connection, [page.key for lot, page in held.items() if lot in winners])
    examples.add(connection, list(winners.items()), most)
    return [pages[key] for key in examples.lots(connection, [p.key for lot, p in winners.items() if lot not in held])]


def _standing(page: Sampled) -> list[tuple[str, float]]:
    return sorted(page.strengths.items())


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
