"""The texts of the nearest misses, which learning may yet take in."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from smartspider.base import console
from smartspider.base.phrases import phrase
from smartspider.collection import lessons
from smartspider.collection.followed import strengths_of
from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.rules import Rules
from smartspider.store import Connection, frontier, reserve
from smartspider.store.examples import Strengths
from smartspider.topics.belief import EXCLUDED, belief_from, words_of
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

MOST_TEXTS = 1000
LONGEST_TEXT = 100_000


class Reserving:
    """Lives for one run or import."""

    def __init__(self, mark: int | None) -> None:
        self._mark = mark
        self._held: set[int] = set()  # this run's pages in reserve
        self.let_go = 0  # those for which it had no room
        self._taken_in: set[int] = set()  # kept at a second look, after an earlier run had turned them down
        self._second_looks = 0  # the same, with those that this run had turned down

    def hold(self, connection: Connection, pages: Sequence[tuple[int, Visit]]) -> None:
        """Offers off-topic pages to the reserve."""
        last = reserve.belief_at(connection, MOST_TEXTS) if pages else None
        held = []
        for url_id, visit in pages:
            if visit.article and any(opinion.strength != EXCLUDED for opinion in visit.opinions.values()):
                belief = visit.relevance or 0.0
                if (last is None or belief > last) and len(visit.article.text) <= LONGEST_TEXT:
                    held.append(reserve.Held(url_id, belief, strengths_of(visit), visit.note, visit.article))
                else:
                    self.let_go += 1
        self._held.update(page.url_id for page in held)
        held.sort(key=lambda page: -page.belief)
        surplus = {page.url_id for page in held[MOST_TEXTS:]}
        surplus.update(reserve.add(connection, held[:MOST_TEXTS], MOST_TEXTS))
        self.let_go += len(surplus & self._held)
        self._held -= surplus

    def look_again(
        self, connection: Connection, rules: Rules, classifiers: Mapping[str, Classifier], judged: set[int]
    ) -> dict[int, str]:
        """Judges the texts that are not in `judged`, and adds them. Returns the pages it stored, with their notes."""
        writer = PageWriter(connection, rules.detector, None)
        ranks, stale = [], []
        promoted: dict[int, str] = {}
        for page in reserve.held(connection, but=judged):
            words = words_of(page.article)
            if page.strengths:
                belief = _belief(classifiers, words, page.strengths) if classifiers else page.belief
                if belief < 0.5 and max(page.strengths.values()) < 1:
                    ranks.append((page.url_id, belief, page.strengths))
                    continue
            row = frontier.row(connection, page.url_id)
            visit = visit_of(row, page.article, page.note)
            rules.judge_relevance(visit)
            lessons.revise(visit, words, classifiers, rules.may_reject)
            if row.status != Status.OFF_TOPIC:
                stale.append(row.id)
            elif visit.status:
                ranks.append((row.id, visit.relevance or 0.0, strengths_of(visit)))
            else:
                rules.fingerprint(visit)
                writer.amend(visit, row)
                promoted[row.id] = page.note
        reserve.remove(connection, [*promoted, *stale])
        self._held.difference_update(promoted)
        reserve.rank_again(connection, ranks)
        judged.update(url_id for url_id, *_ in ranks)
        rows = frontier.rows(connection, list(promoted)).values()
        self._taken_in.update(row.id for row in rows if row.changed_by != self._mark)
        stored = {row.id: promoted[row.id] for row in rows if row.status in STORED}  # a mark may have kept it out
        if stored:
            self._second_looks += len(stored)
            console.note_progress(second_looks=str(self._second_looks))
        return stored

    def report(self, connection: Connection) -> None:
        if self.let_go:
            console.say(phrase("notice.reserve_passed", n=self.let_go, most=MOST_TEXTS))
        if count := sum(row.status == Status.KEPT for row in frontier.rows(connection, list(self._taken_in)).values()):
            console.say(phrase("notice.second_look", n=count))


def _belief(classifiers: Mapping[str, Classifier], words: str, strengths: Strengths) -> float:
    """That the page fits the topic which it is most likely to."""
    return max(
        classifiers[key].final_belief(words, strength) if key in classifiers else belief_from(strength)
        for key, strength in strengths.items()
    )
