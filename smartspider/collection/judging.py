"""The part of relevance that needs the collection: learning, the second look, and sparing stored articles.

It all happens inside the writer's transaction, so what is learned is never ahead of or behind what is stored.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from smartspider.base import console
from smartspider.base.article import Article
from smartspider.collection.page_writer import PageWriter, visit_of
from smartspider.collection.reasons import Reason
from smartspider.collection.recorder import Recorded, Recorder
from smartspider.collection.rules import Rules, load_classifier
from smartspider.store import Connection, Row, articles, examples, frontier, reserve
from smartspider.topics.belief import EXCLUDED, Example, belief_from, lot_of, strength_of, weigh, words_of
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

MOST_EXAMPLES = 3000
MOST_TEXTS = 1000  # in reserve
LONGEST_TEXT = 100_000
SPARED = "stored under an earlier topic or threshold"
_GROWTH = 0.3


class Judging:
    """Lives for one run or import."""

    def __init__(self, rules: Rules, mark: int | None = None) -> None:
        self._mark = mark
        self._rules = rules
        self._classifier: Classifier | None = None
        self._fitted_on: tuple[int, int] | None = None  # examples, and accepted ones
        self._fresh = self._fresh_accepted = 0
        self._taken_in = 0  # kept at a second look, after an earlier run had turned them down
        # For the batch at hand.
        self._connection: Connection | None = None
        self._judged: dict[str, Visit] = {}

    def record(self, connection: Connection, visits: Sequence[Visit], recorder: Recorder) -> Recorded:
        """Learns from visits that the topic's terms have judged, gives them their last verdict and records them."""
        if not self._rules.scorer:
            return recorder.record(connection, visits)
        self._connection, self._judged = connection, {}
        learns = self._learns(connection)
        scored = [visit for visit in visits if visit.by_terms and visit.status in (None, Status.OFF_TOPIC)]
        words = self.study(connection, scored) if learns else [""] * len(scored)
        refitted = learns and self._is_due() and self.fit(connection)
        rows = frontier.known(connection, [visit.target.key for visit in scored])
        for visit, its_words in zip(scored, words, strict=True):
            self._settle(connection, visit, its_words, rows.get(visit.target.key))
        recorded = recorder.record(connection, visits)
        if learns:
            changed = {v.target.key for v, outcome in zip(visits, recorded.outcomes, strict=True) if outcome.changed}
            self._tidy(connection, changed)
        if refitted:
            self.look_again(connection)
        return recorded

    def judge_joined(self, visit: Visit) -> None:
        """For the recorder, when it has joined an article from several pages."""
        self._rules.judge_relevance(visit)
        if self._connection and visit.by_terms and visit.article:
            row = frontier.find(self._connection, visit.target.key)
            self._settle(self._connection, visit, words_of(visit.article), row)
        if not visit.fingerprint:
            self._rules.fingerprint(visit)

    def finish(self, connection: Connection) -> None:
        """A last look, with all that has been learned."""
        if not self._learns(connection):
            return
        if self._fresh or not self._fitted_on:
            self.fit(connection)
        self.look_again(connection)
        if count := self._taken_in:
            console.say(f"A second look also kept {count:,} page{'s' * (count != 1)} that had been off topic before.")

    def study(self, connection: Connection, visits: Sequence[Visit]) -> list[str]:
        """Offers scored visits to the sample, and returns the words of each."""
        pages = [Example(self._strength(visit), words_of(visit.article) if visit.article else "") for visit in visits]
        new = _offer_examples(connection, {visit.target.key: page for visit, page in zip(visits, pages, strict=True)})
        self._fresh += len(new)
        self._fresh_accepted += sum(page.strength >= 1 for page in new)
        return [page.words for page in pages]

    def fit(self, connection: Connection) -> bool:
        self._classifier = None  # two at once would be the peak of memory
        self._classifier = load_classifier(connection, self._rules)
        self._fitted_on = examples.count(connection)
        self._fresh = self._fresh_accepted = 0
        return self._classifier is not None

    def revise(self, visit: Visit, words: str, may_reject: bool) -> None:
        """Lays what was learned over the verdict of the terms."""
        if self._classifier and visit.by_terms:
            verdict = weigh(visit.by_terms, self._strength(visit), words, self._classifier, may_reject)
            visit.status = None if verdict.on_topic else Status.OFF_TOPIC
            visit.relevance, visit.reason = verdict.belief, verdict.reason
            visit.learned = verdict.on_topic and not visit.by_terms.on_topic

    def look_again(self, connection: Connection) -> dict[int, Status]:
        """Judges the texts in reserve afresh. Returns the pages that are on topic after all, as kept or copies."""
        writer = PageWriter(connection, self._rules.detector, None)
        ranks, promoted, stale = [], [], []
        for page in reserve.held(connection):
            words = words_of(page.article)
            if page.strength is not None:
                belief = self._classifier.belief(words, page.strength) if self._classifier else page.belief
                if belief < 0.5 and page.strength < 1:
                    ranks.append((page.url_id, belief, page.strength))
                    continue
            row = frontier.row(connection, page.url_id)
            visit = visit_of(row, page.article, page.note)
            self._rules.judge_relevance(visit)
            self.revise(visit, words, self._rules.may_reject)
            if row.status != Status.OFF_TOPIC:
                stale.append(row.id)
            elif visit.status:
                ranks.append((row.id, visit.relevance or 0.0, self._strength(visit)))
            else:
                self._rules.fingerprint(visit)
                writer.amend(visit, row)
                promoted.append(row.id)
        reserve.remove(connection, promoted + stale)
        reserve.rank_again(connection, ranks)
        rows = frontier.rows(connection, promoted).values()
        self._taken_in += sum(row.status == Status.KEPT and row.changed_by != self._mark for row in rows)
        return {row.id: Status(row.status) for row in rows}

    def hold(self, connection: Connection, pages: Sequence[tuple[int, Visit]]) -> None:
        """Offers off-topic pages to the reserve."""
        last = reserve.belief_at(connection, MOST_TEXTS) if pages else None
        held = []
        for url_id, visit in pages:
            if visit.article and (strength := self._strength(visit)) != EXCLUDED:
                belief = belief_from(strength) if visit.relevance is None else visit.relevance
                if (last is None or belief > last) and len(visit.article.text) <= LONGEST_TEXT:
                    held.append(reserve.Held(url_id, belief, strength, visit.note, visit.article))
        reserve.add(connection, sorted(held, key=lambda page: -page.belief)[:MOST_TEXTS], MOST_TEXTS)

    def _learns(self, connection: Connection) -> bool:
        """Not once another process has changed the topic."""
        return bool(self._rules.basis) and self._rules.basis == examples.basis(connection)

    def _is_due(self) -> bool:
        """A full sample takes in ever fewer pages, so the number of fits grows with the logarithm of the pages."""
        if not self._fitted_on:
            return True
        total, accepted = self._fitted_on
        return self._fresh >= max(_GROWTH * total, 10) or self._fresh_accepted >= max(_GROWTH * accepted, 5)

    def _strength(self, visit: Visit) -> float:
        assert visit.by_terms and self._rules.scorer
        return strength_of(visit.by_terms, self._rules.scorer.threshold)

    def _settle(self, connection: Connection, visit: Visit, words: str, row: Row[Any] | None) -> None:
        stored = row is not None and row.status in STORED
        self.revise(visit, words, self._rules.may_reject and not stored)
        if row and stored and visit.status:
            earlier = Reason.stored(frontier.row(connection, row.id))
            if self._is_spared(visit, articles.load(connection, row.id), earlier.learned):
                visit.status, visit.learned = None, earlier.learned
                visit.reason = earlier.verdict if earlier.learned else f"{SPARED}; now {visit.reason}"
        if not visit.fingerprint:
            self._rules.fingerprint(visit)
        self._judged[visit.target.key] = visit

    def _is_spared(self, visit: Visit, old: Article | None, was_learned: bool) -> bool:
        """An edit must not lose an article whose stored text would fail too: then the rules changed, not the page."""
        if not (old and visit.article and self._rules.scorer) or old.text == visit.article.text:
            return False
        if self._rules.relevance(old).on_topic:
            return False
        before, after = set(words_of(old).split()), set(words_of(visit.article).split())
        return not was_learned or 2 * len(before & after) >= len(before)

    def _tidy(self, connection: Connection, changed: set[str]) -> None:
        """Brings the sample and the reserve into line with what was recorded."""
        rows = frontier.known(connection, list({*changed, *self._judged}))
        examples.remove(connection, [key for key, row in rows.items() if row.status not in (*STORED, Status.OFF_TOPIC)])
        reserve.remove(connection, [row.id for row in rows.values()])
        off_topic = [
            (rows[key].id, visit) for key, visit in self._judged.items() if rows[key].status == Status.OFF_TOPIC
        ]
        self.hold(connection, off_topic)


def _offer_examples(connection: Connection, pages: Mapping[str, Example]) -> list[Example]:
    """Takes pages by their URLs' keys. Returns those that are new in the sample."""
    highest, before = examples.highest_lot(connection), examples.lots(connection, list(pages))
    lots = {key: lot_of(page.words) for key, page in pages.items()}
    examples.remove(connection, [key for key, lot in before.items() if lot != lots[key]])
    drawn = [key for key, lot in lots.items() if lot <= highest and lot != before.get(key) and pages[key].words]
    examples.add(connection, [(key, lots[key], *pages[key]) for key in drawn], MOST_EXAMPLES)
    # A copy of an example has the same lot, and was not inserted.
    return [pages[key] for key in examples.lots(connection, drawn)]
