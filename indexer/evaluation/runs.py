"""Runs the judged queries under each ranking and each position of the switches."""

import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from indexer.errors import IndexerError
from indexer.evaluation.judgements import Question
from indexer.evaluation.measures import DEPTH, Measures, measure
from indexer.model.mapped import Model
from indexer.model.options import RANKINGS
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

    @classmethod
    def named(cls, name: str) -> "Setting":
        """A ranking and the switches that are on, such as best+thesaurus+feedback."""
        ranking, *switches = (part.strip() for part in name.lower().split("+"))
        if ranking not in RANKINGS or not set(switches) <= set(cls._fields[1:]):
            raise IndexerError(
                f"{name!r} is not a setting. Write one of {', '.join(RANKINGS)}, "
                f"then any of {', '.join(f'+{switch}' for switch in cls._fields[1:])}."
            )
        return cls(ranking, **dict.fromkeys(switches, True))

    @property
    def name(self) -> str:
        return "+".join([self.ranking, *(switch for switch in self._fields[1:] if getattr(self, switch))])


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

    def compare(
        self, questions: Sequence[Question], settings: Sequence[Setting]
    ) -> Iterator[tuple[Setting, list[Measures]]]:
        measured: dict[Setting, list[Measures]] = {}
        for setting in settings:
            in_effect = setting._replace(pagerank=setting.pagerank and self.uses_links)
            if in_effect not in measured:
                measured[in_effect] = self.measure_each(questions, in_effect)
            yield setting, measured[in_effect]
