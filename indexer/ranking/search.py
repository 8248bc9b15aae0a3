"""One search, from its text to its hits: read, ranked once, and then narrowed by the filters beside it."""

import time

import numpy as np

from indexer.errors import IndexerError
from indexer.io.when import When
from indexer.model.arrays import Array
from indexer.query.conditions import Condition
from indexer.query.encoding import Meaning, meaning_for
from indexer.query.exclusions import exclusions, left_out_notice
from indexer.query.labels import unknown_labels
from indexer.query.matching import Filter, Masks, seen_since
from indexer.query.notices import Notice
from indexer.query.parsing import parse_query
from indexer.query.scope import Scope, in_all, scope_of
from indexer.query.words import QueryReader
from indexer.ranking import advice
from indexer.ranking.found import Found
from indexer.ranking.pipeline import Method, Ranked, rank
from indexer.ranking.results import SearchResult
from indexer.ranking.scores import Scores
from indexer.ranking.similar import rank_similar


class Search:
    def __init__(
        self, reader: QueryReader, filter_: Filter, text: str, filters: str, since: When | None, operators: bool
    ) -> None:
        model = self._model = reader.model
        self._reader, self._filter, self._text, self._has_since = reader, filter_, text, since is not None
        self.query = parse_query(text, operators, model.analysis_version)
        self._chosen = parse_query(filters, True, model.analysis_version).conditions if filters else []
        if since is not None:
            self._chosen.append(seen_since(model, since))
        self._masks: Masks = {}

    def allowed(self) -> Array:
        """A mask of the articles that meet every condition, and have not expired."""
        return self._live(in_all(*self._scope(self._masks)))

    def by_words(self, method: Method, meaning: bool | None, sort: str) -> Found:
        query, scope = self.query, self._scope(self._masks)
        sense = meaning_for(self._model, meaning if method.ranking == "best" and query.tokens else False)
        if query.tokens or not (query.conditions or self._chosen):
            ranked = rank(self._reader, query, method._replace(encoded=sense.encode(query)), scope, self._expired())
        else:
            ranked = Ranked(Scores(self._model.size), [], [], [])
            ranked.scores.add_to_all("operators", self._live(in_all(scope.worded, scope.typed)).astype(np.float32))
        if not query.tokens and sort == "score":  # There are no scores to go by.
            sort = "seen" if self._has_since else "date"
        return self._found(ranked, scope, sort, sense)

    def by_likeness(self, url: str, meaning: bool | None, sort: str) -> Found:
        scope, sense = self._scope(self._masks), meaning_for(self._model, meaning, encodes=False)
        document = self._model.document_at(url)
        if document is None:
            raise IndexerError(f"The model has no article at {url}. Give an address as a search shows it.")
        ranked = rank_similar(self._model, document, scope, self._expired(), sense.is_on)
        found = self._found(ranked, scope, sort, sense)
        return found._replace(notices=(*self.query.notices, *found.notices))

    def with_advice(self, result: SearchResult, found: Found, suggests: bool) -> SearchResult:
        """Adds what there is to say about the query's words."""
        ranked = found.ranked
        typed = [word for word in ranked.words if word.readings and word.text in self.query.tokens]
        suggestion = advice.suggestion(self._model, self._text, ranked, typed) if suggests else None
        said = (*self.query.notices, *self._left_out(ranked), *advice.unmatched(ranked, typed, result.total))
        return result._replace(did_you_mean=suggestion, notices=said + found.notices) if suggestion or said else result

    def _scope(self, known: Masks) -> Scope:
        return scope_of(self._filter, self.query, self._chosen, known)

    def _expired(self) -> Array:
        return self._model.expired(time.time())

    def _live(self, allowed: Array | None) -> Array:
        live = np.ones(self._model.size, bool) if allowed is None else allowed.copy()
        live[self._expired()] = False
        return live

    def _found(self, ranked: Ranked, scope: Scope, sort: str, sense: Meaning) -> Found:
        before = ranked.scores.values > 0 if self._chosen else None

        def without(field: str) -> Array:
            others = [
                one for one in self._chosen if not isinstance(one, Condition) or one.negated or one.field != field
            ]
            return np.flatnonzero(self._live(in_all(before, self._filter.allowed(others, self._masks))))

        fields = {one.field for one in self._chosen if isinstance(one, Condition)}
        notices = (*unknown_labels(self._model, [*self.query.conditions, *self._chosen]), *sense.notices)
        narrowed = ranked.narrowed(scope.chosen)
        return Found(self._model, narrowed, sort, notices, lambda: {field: without(field) for field in fields})

    def _left_out(self, ranked: Ranked) -> list[Notice]:
        """Counts the real matches that only a minus keeps from being hits."""
        if not self.query.conditions or not (causes := exclusions(self._model, self._text, self.query)):
            return []
        lifted = self._masks | dict.fromkeys(causes, np.ones(self._model.size, bool))
        hidden = self._live(in_all(ranked.scores.values == 0, ranked.matching, *self._scope(lifted)))
        causes = [one for one in causes if (hidden & ~self._masks[one]).any()]
        return [left_out_notice(self._text, causes, int(np.count_nonzero(hidden)))] if causes else []
