"""The one set of a search's hits, which its pages, orders, counts and downloads all draw on."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.notices import Notice
from indexer.ranking.counting import count_hits
from indexer.ranking.hits import hits_of
from indexer.ranking.order import in_order
from indexer.ranking.pipeline import Ranked
from indexer.ranking.results import Hit, SearchResult

_HITS_AT_ONCE = 50


class Found(NamedTuple):
    model: Model
    ranked: Ranked
    sort: str
    notices: tuple[Notice, ...]
    without: Callable[[], Mapping[str, Array]]  # for each field with a chosen filter, the hits if it had none

    def page(self, query: str, offset: int, limit: int, snippets: bool, counts: bool) -> SearchResult:
        model, ranked = self.model, self.ranked
        is_hit = ranked.scores.values > 0
        shown = in_order(model, ranked, self.sort, offset + limit)[offset:]
        return SearchResult(
            query,
            int(np.count_nonzero(is_hit)),
            ranked.terms,
            list(hits_of(model, shown, ranked, snippets)),
            offset,
            notices=self.notices,
            counts=count_hits(model, np.flatnonzero(is_hit), self.without()) if counts else None,
            matches=int(np.count_nonzero(is_hit if ranked.own is None else is_hit & ranked.own)),
        )

    def every_hit(self) -> Iterator[Hit]:
        documents = in_order(self.model, self.ranked, self.sort, self.model.size)
        for first in range(0, len(documents), _HITS_AT_ONCE):
            yield from hits_of(self.model, documents[first : first + _HITS_AT_ONCE], self.ranked, True)
