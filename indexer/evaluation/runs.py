"""Runs the judged queries under each ranking and each position of the switches."""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from indexer.evaluation.judgements import Question
from indexer.evaluation.measures import DEPTH, Measures, mean, measure
from indexer.model.mapped import Model
from indexer.query.encoding import Encoded, meaning_for
from indexer.query.matching import Filter
from indexer.query.parsing import parse_query
from indexer.query.scope import scope_of
from indexer.query.words import QueryReader
from indexer.ranking.pipeline import Method, rank
from indexer.ranking.scores import Scores


class Setting(NamedTuple):
    ranking: str
    thesaurus: bool = False
    feedback: bool = False
    pagerank: bool = False
    meaning: bool = False


DEFAULT = Setting("best", True, True, True)


class Runner:
    """Ranks as a search does, without making a thousand hits for each query."""

    def __init__(self, model: Model, *, operators: bool = False, meaning: bool | None = False) -> None:
        self.model = model
        self.meaning = meaning_for(model, meaning)
        self._encoded: dict[str, Encoded | None] = {}
        self.uses_links = model.pagerank is not None or model.has_anchors
        self._operators = operators
        self._reader, self._filter = QueryReader(model), Filter(model)
        self._expired = model.expired(time.time())

    def scores(self, text: str, setting: Setting) -> Scores:
        query = parse_query(text, self._operators, self.model.analysis_version)
        if setting.meaning and text not in self._encoded:
            self._encoded[text] = self.meaning.encode(query)
        encoded = self._encoded[text] if setting.meaning else None
        method = Method(setting.ranking, setting.thesaurus, setting.feedback, setting.pagerank, encoded=encoded)
        return rank(self._reader, query, method, scope_of(self._filter, query, ()), self._expired).scores

    def measure_each(self, questions: Sequence[Question], setting: Setting) -> list[Measures]:
        return [
            measure(self.scores(text, setting).top(DEPTH).tolist(), grades, self.model.size)
            for text, grades in questions
        ]

    def settings(self, rankings: Sequence[str]) -> list[Setting]:
        return [
            Setting(ranking, thesaurus, feedback, pagerank, meaning)
            for ranking in rankings
            for meaning, thesaurus, feedback, pagerank in product((True, False), repeat=4)
            if not meaning or (self.meaning.is_on and ranking == "best")
        ]

    def compare(self, questions: Sequence[Question], rankings: Sequence[str]) -> Iterator[tuple[Setting, Measures]]:
        measured: dict[Setting, Measures] = {}
        for setting in self.settings(rankings):
            in_effect = setting._replace(pagerank=setting.pagerank and self.uses_links)
            if in_effect not in measured:
                measured[in_effect] = mean(self.measure_each(questions, in_effect))
            yield setting, measured[in_effect]
