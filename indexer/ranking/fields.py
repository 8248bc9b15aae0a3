"""What an article gains by having a query's words in its fields: its author, employer, place or kind of work."""

from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.fields import field_spans, with_field_phrase, with_field_word
from indexer.model.mapped import Model
from indexer.query.parsing import Query
from indexer.query.words import QueryWord
from indexer.ranking.scores import Scores
from indexer.ranking.textbook import bm25_idf, idf_of

# Against one use in a text of the usual length. A vacancy in Medan comes before one that only mentions it.
FIELD = 1.5


def field_matches(
    model: Model, query: Query, words: Sequence[QueryWord], parts: set[str]
) -> list[tuple[list[QueryWord], Array]]:
    """Some of the words, each time with the documents that have them in a field.

    `parts` were typed only within a longer word, such as Al-Azhar, and count only where a name has all of it.
    """
    if not (named := [word for word in words if word.is_in_a_field]):
        return []
    spans = [span for span in field_spans(model, query.tokens) if len(span) > 1 or span[0] not in parts]
    found = [(span, with_field_word(model, "".join(span))) for span in spans]
    found += [
        (span, with_field_phrase(model, span)) for span in dict.fromkeys(query.joined) if parts.intersection(span)
    ]
    return [(some, documents) for span, documents in found if (some := [one for one in named if one.text in span])]


def add_fields(scores: Scores, model: Model, query: Query, words: Sequence[QueryWord], parts: set[str]) -> None:
    for some, documents in field_matches(model, query, words, parts):
        # A word that texts have keeps its weight there, or a mention of a common place would outrank the place.
        idf = bm25_idf(model.size, len(documents))
        amount = FIELD * sum(word.weight * (idf_of(model, word) if word.terms else idf) for word in some)
        scores.add("fields", documents, np.full(len(documents), amount))
