"""The part of relevance that needs the collection: learning, the second look, and sparing stored articles.

It all happens inside the writer's transaction, so what is learned is never ahead of or behind what is stored.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from smartspider.base.article import Article
from smartspider.base.phrases import phrase
from smartspider.collection import lessons, settling
from smartspider.collection.followed import strengths_of
from smartspider.collection.page_writer import timestamp
from smartspider.collection.reasons import Reason
from smartspider.collection.recorder import Recorded, Recorder
from smartspider.collection.reserving import Reserving
from smartspider.collection.rules import Rules, build_rules
from smartspider.collection.runs import SILENCE_SECONDS
from smartspider.store import Connection, Row, articles, examples, frontier, options, reserve, tags, unmarked, unsettled
from smartspider.store.examples import Sampled
from smartspider.topics.belief import is_beyond_doubt, words_of
from smartspider.topics.naming import MAIN
from smartspider.visits.outcomes import STORED, Status
from smartspider.visits.visit import Visit

if TYPE_CHECKING:
    from smartspider.topics.classifier import Classifier

MOST_EXAMPLES = 3000
_GROWTH = 0.3


class Judging:
    """Lives for one run or import."""

    def __init__(self, rules: Rules, mark: int | None = None) -> None:
        self._mark = mark
        self._rules = rules
        self._has_caught_up = False  # with a change of topics, of which the earlier stages know nothing
        self._former_name: str | None = None  # of the main topic, once another process has replaced that
        self._classifiers: dict[str, Classifier] = {}
        self._fitted_on: tuple[int, int] | None = None  # examples, and accepted ones
        self._marks_heeded: list[Any] = []
        self._fresh = self._fresh_accepted = 0
        self._digest: str | None = None  # of what the classifiers were fitted on
        self._up_to_date: set[int] = set()  # the pages that these very classifiers have judged
        self.reserving = Reserving(mark)
        # For the batch at hand.
        self._connection: Connection | None = None
        self._judged: dict[str, Visit] = {}
        self._newcomers: set[str] = set()  # the keys of those that were not stored before

    def record(self, connection: Connection, visits: Sequence[Visit], recorder: Recorder) -> Recorded:
        """Learns from visits that the topic's terms have judged, gives them their last verdict and records them."""
        self._catch_up(connection, visits)
        if not self._rules.judges:
            return recorder.record(connection, visits)
        self._connection, self._judged, self._newcomers = connection, {}, set()
        began = timestamp()
        learns = self._learns(connection)
        scored = [visit for visit in visits if visit.opinions and visit.status in (None, Status.OFF_TOPIC)]
        words = self.study(connection, scored) if learns else [""] * len(scored)
        refitted = learns and (self.fit(connection) if self._is_due() else self._heed_marks(connection))
        rows = frontier.known(connection, [visit.target.key for visit in scored])
        for visit, its_words in zip(scored, words, strict=True):
            self._settle(connection, visit, its_words, rows.get(visit.target.key))
        recorded = recorder.record(connection, visits)
        if learns:
            changed = {v.target.key for v, outcome in zip(visits, recorded.outcomes, strict=True) if outcome.changed}
            self._tidy(connection, changed, began)
        if refitted:
            self._leave_open(connection, self.look_again(connection), began)
        return recorded

    @property
    def beyond_reserve(self) -> dict[str, int]:
        """For the run's record: how many off-topic pages had no last look, if any."""
        return {"beyond_reserve": self.reserving.let_go} if self.reserving.let_go else {}

    def judge_joined(self, visit: Visit) -> None:
        """For the recorder, when it has joined an article from several pages."""
        self._rules.judge_relevance(visit)
        if self._connection and visit.opinions and visit.article:
            row = frontier.find(self._connection, visit.target.key)
            if self._learns(self._connection):
                self.study(self._connection, [visit])
            self._settle(self._connection, visit, words_of(visit.article), row)
        if not visit.fingerprint:
            self._rules.fingerprint(visit)

    def finish(self, connection: Connection) -> None:
        """A last look, both ways, with all that has been learned. It undoes the luck of the order of arrival."""
        self._catch_up(connection, [])
        in_doubt = unsettled.left_to(connection, self._mark, SILENCE_SECONDS)
        if self._learns(connection):
            digest = lessons.digest(connection)
            if in_doubt or digest != examples.last_look(connection):
                self._look_last(connection, in_doubt, digest)
        settling.release(connection, in_doubt)

    def _look_last(self, connection: Connection, in_doubt: Sequence[unsettled.Open], digest: str) -> None:
        if digest != self._digest:
            self.fit(connection)
        self.look_again(connection)
        outdated = [page for page in in_doubt if page.url_id not in self._up_to_date]
        for turned_down in settling.judge_again(connection, self._rules, outdated, self._judge):
            self.reserving.hold(connection, [turned_down])
        examples.note_look(connection, digest)
        self.reserving.report(connection)

    def _judge(self, visit: Visit) -> None:
        assert visit.article
        self._rules.judge_relevance(visit)
        self.revise(visit, words_of(visit.article), self._rules.may_reject)

    def study(self, connection: Connection, visits: Sequence[Visit]) -> list[str]:
        """Offers scored visits to the sample, and returns the words of each."""
        pages = [Sampled(v.target.key, strengths_of(v), words_of(v.article) if v.article else "") for v in visits]
        new = lessons.offer_examples(connection, {page.key: page for page in pages}, MOST_EXAMPLES)
        self._fresh += len(new)
        self._fresh_accepted += sum(max(page.strengths.values()) >= 1 for page in new)
        return [page.words for page in pages]

    def fit(self, connection: Connection) -> bool:
        self._classifiers = {}  # two sets at once would be the peak of memory
        self._classifiers = lessons.load_classifiers(connection, self._rules)
        self._fitted_on, self._marks_heeded = examples.count(connection), unmarked.marks_state(connection)
        self._fresh = self._fresh_accepted = 0
        self._up_to_date.clear()
        self._digest = lessons.digest(connection)
        return bool(self._classifiers)

    def revise(self, visit: Visit, words: str, may_reject: bool) -> None:
        """Lays what was learned over the verdict of the terms."""
        lessons.revise(visit, words, self._classifiers, may_reject)

    def look_again(self, connection: Connection) -> dict[int, str]:
        """Judges the texts in reserve afresh. Returns the pages that are on topic after all, with their notes."""
        return self.reserving.look_again(connection, self._rules, self._classifiers, self._up_to_date)

    def _leave_open(self, connection: Connection, notes: dict[int, str], since: str) -> None:
        if self._mark and self._rules.basis:
            unsettled.add(connection, notes, self._mark, self._rules.basis, since)

    def _is_in_doubt(self, visit: Visit) -> bool:
        """Whether more learning could change the verdict of any topic."""
        marked = {state.topic for state in self._marks_heeded}
        return not all(
            is_beyond_doubt(opinion.strength, self._rules.may_reject, key in marked)
            for key, opinion in visit.opinions.items()
        )

    def _catch_up(self, connection: Connection, visits: Sequence[Visit]) -> None:
        """A topic that is added or removed while a crawl runs counts from its next batch."""
        if (options.get(connection, "topic_edits") or 0) != self._rules.edits:
            present = build_rules(options.load(connection)).only(self._rules.stages)
            self._rules = replace(present, detector=self._rules.detector)
            self._has_caught_up, self._classifiers, self._fitted_on, self._digest = True, {}, None, None
        main = next((followed.name for followed in self._rules.topics if followed.key == MAIN), None)
        self._former_name = main if main and main != options.get(connection, "topic_name") else None
        for visit in visits if self._has_caught_up else ():
            if visit.article and visit.status in (None, Status.OFF_TOPIC):
                visit.status, visit.opinions, visit.topics, visit.score, visit.relevance = None, {}, [], None, None
                self._rules.judge_relevance(visit)
                if not visit.fingerprint:
                    self._rules.fingerprint(visit)

    def _learns(self, connection: Connection) -> bool:
        """Not once another process has changed the topic."""
        return bool(self._rules.basis) and self._rules.basis == examples.basis(connection)

    def _heed_marks(self, connection: Connection) -> bool:
        """A mark that is made while a crawl runs counts from its next batch. Returns whether there was one."""
        if (state := unmarked.marks_state(connection)) == self._marks_heeded:
            return False
        if len(self._classifiers) < len(self._rules.topics):
            return self.fit(connection)
        self._marks_heeded = state
        self._up_to_date.clear()
        lessons.teach(connection, self._rules, self._classifiers)
        return True

    def _is_due(self) -> bool:
        """A full sample takes in ever fewer pages, so the number of fits grows with the logarithm of the pages."""
        if not self._fitted_on:
            return True
        total, accepted = self._fitted_on
        return self._fresh >= max(_GROWTH * total, 10) or self._fresh_accepted >= max(_GROWTH * accepted, 5)

    def _settle(self, connection: Connection, visit: Visit, words: str, row: Row[Any] | None) -> None:
        stored = row is not None and row.status in STORED
        if not stored:
            self._newcomers.add(visit.target.key)
        self.revise(visit, words, self._rules.may_reject and not stored)
        if row and stored and visit.status:
            earlier = Reason.stored(frontier.row(connection, row.id))
            if self._is_spared(visit, articles.load(connection, row.id), earlier.learned):
                visit.status, visit.learned, visit.topics = None, earlier.learned, tags.of(connection, row.id)
                visit.reason = earlier.verdict if earlier.learned else phrase("topic.spared", reason=visit.reason)
        visit.topics = [name for name in visit.topics if name != self._former_name]
        if not visit.fingerprint:
            self._rules.fingerprint(visit)
        self._judged[visit.target.key] = visit

    def _is_spared(self, visit: Visit, old: Article | None, was_learned: bool) -> bool:
        """An edit must not lose an article whose stored text would fail too: then the rules changed, not the page."""
        if not (old and visit.article) or old.text == visit.article.text:
            return False
        if self._rules.relevance(old).on_topic:
            return False
        before, after = set(words_of(old).split()), set(words_of(visit.article).split())
        return not was_learned or 2 * len(before & after) >= len(before)

    def _tidy(self, connection: Connection, changed: set[str], began: str) -> None:
        """Brings the sample, the reserve and the open verdicts into line with what was recorded."""
        rows = frontier.known(connection, list({*changed, *self._judged}))
        examples.remove(connection, [key for key, row in rows.items() if row.status not in (*STORED, Status.OFF_TOPIC)])
        reserve.remove(connection, [row.id for row in rows.values()])
        off_topic = [
            (rows[key].id, visit) for key, visit in self._judged.items() if rows[key].status == Status.OFF_TOPIC
        ]
        self.reserving.hold(connection, off_topic)
        self._up_to_date.difference_update(row.id for row in rows.values())
        self._up_to_date.update(rows[key].id for key in self._newcomers if rows[key].status != Status.DUPLICATE)
        new = (self._judged[key] for key in self._newcomers if rows[key].status in STORED)
        self._leave_open(connection, {rows[v.target.key].id: v.note for v in new if self._is_in_doubt(v)}, began)
