"""Which hits are matches. That depends on what an article holds, never on how it or any other scores."""

from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.expansion import StandIn
from indexer.query.parsing import Query
from indexer.query.variants import is_reduplication
from indexer.query.words import QueryWord
from indexer.ranking.compounds import only_parts
from indexer.ranking.fields import field_matches


def holders(model: Model, query: Query, words: Sequence[QueryWord], others: Sequence[StandIn]) -> Array:
    """A mask of the articles with one of the words, in any form or spelling. One typed in parts counts only whole."""
    joined = [parts for parts in dict.fromkeys(query.joined) if not is_reduplication(parts)]
    parts = only_parts(query, joined)
    holding = np.zeros(model.size, bool)
    for word in words:
        for term in word.terms if word.text not in parts else ():
            holding[model.term_postings(term)[0]] = True
    for phrase in (*joined, *(one.words for one in others if _respells(one, parts))):
        holding[model.phrase_places(phrase)[0]] = True
    for _, documents in field_matches(model, query, words, parts):
        holding[documents] = True
    return holding


def _respells(one: StandIn, parts: set[str]) -> bool:
    """.NET stands in for net only until some article has the word itself."""
    typed = [word.text for word in one.original]
    return one.is_spelling and typed != ["net"] and not (len(typed) == 1 and typed[0] in parts)
