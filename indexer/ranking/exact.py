"""A name or a short phrase that articles hold as typed needs little help from feedback, and must not lose by it."""

from collections.abc import Sequence

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.variants import with_endings
from indexer.query.words import QueryWord, main_analysis
from indexer.ranking.scores import Scores

MOST_WORDS = 3
FEEDBACK_LEFT = 0.25


def exact_matches(model: Model, words: Sequence[QueryWord], in_order: Array) -> Array:
    """Of the articles that have a short query's words side by side, those where no Indonesian stem stands in."""
    # In a mixed collection, one language's stop word is another's unknown word.
    words = [word for word in words if word.terms or not any(one.is_stop_word for one in word.readings)]
    if len(words) > MOST_WORDS or not all(word.terms for word in words):
        return in_order[:0]
    for word in words:
        if len(in_order) and main_analysis(model, word.terms) == "id":
            holds = np.zeros(len(in_order), bool)
            for form in (word.text, *with_endings(word.text)):
                if (number := model.words.find(form)) is not None and len(having := model.word_postings[number][0]):
                    places = having.searchsorted(in_order.astype(having.dtype))
                    holds |= having[np.minimum(places, len(having) - 1)] == in_order
                if holds.all():
                    break
            in_order = in_order[holds]
    return in_order


def keep_ahead(scores: Scores, before: Array, exact: Array) -> None:
    """Exact matches get the most that any other article gained, so that none of those passes them."""
    gains = scores.values - before
    gains[exact] = 0
    scores.add("exact", exact, np.full(len(exact), gains.max()))
