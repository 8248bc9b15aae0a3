"""The articles that hold a query's own words in some form, with nothing that a ranking would add to them."""

from itertools import pairwise

import numpy as np

from indexer.model.arrays import Array
from indexer.query.parsing import Query
from indexer.query.scope import Scope
from indexer.query.variants import spellings
from indexer.query.words import QueryReader
from indexer.ranking.pipeline import Method, rank

_PLAIN = Method("best", thesaurus=False, feedback=False, pagerank=False)


def own_matches(reader: QueryReader, query: Query, allowed: Array) -> Array:
    """A mask of those among `allowed`, which lacks the expired and all that the operators rule out."""
    if query.is_boolean or not query.tokens:
        return allowed
    model = reader.model
    ranked = rank(reader, query, _PLAIN, Scope(allowed), expired=np.zeros(0, np.int64))
    assert ranked.matching is not None
    matching = ranked.matching.copy()
    # To a ranking, covid19 for covid-19 is one of the thesaurus's stand-ins.
    for span in {*zip(query.tokens), *pairwise(query.tokens)}:
        for words in spellings(model, span):
            matching[model.phrase_places(words)[0]] = True
    both: Array = matching & allowed
    return both
