"""What a search says of the words that it did not find."""

from itertools import islice

import numpy as np

from indexer.analysis import tokenize
from indexer.model.mapped import Model
from indexer.query.notices import Notice, notice
from indexer.query.spelling import corrected
from indexer.query.words import QueryWord
from indexer.ranking.feedback import FIRST_PAGE
from indexer.ranking.pipeline import Ranked

_MOST_NAMED = 8


def unmatched(ranked: Ranked, typed: list[QueryWord], total: int) -> list[Notice]:
    if ranked.is_far:
        return [notice("only_nearest")]
    if total:
        return [notice("only_loose")] if _is_loose(ranked) else []
    missing = _missing(typed)
    return [notice("missing", words=", ".join(missing[:_MOST_NAMED]))] if missing else []


def suggestion(model: Model, text: str, ranked: Ranked, typed: list[QueryWord]) -> str | None:
    """A word of another language is no slip. Where meaning found articles, they must bear the correction out."""
    better = corrected(model, text, typed)
    if better is None or not ranked.near or (ranked.is_far and len(_missing(typed)) == 1):
        return better
    before, after = (set(tokenize(one, model.analysis_version)) for one in (text, better))
    nearest = list(islice(ranked.near, FIRST_PAGE))
    is_held = all(np.isin(nearest, model.word_postings(word).documents).any() for word in after - before)
    return better if is_held and after.isdisjoint(_missing(typed)) else None


def _is_loose(ranked: Ranked) -> bool:
    """None of the hits is a real match."""
    return not (ranked.matching is None or ranked.near or (ranked.matching & (ranked.scores.values > 0)).any())


def _missing(typed: list[QueryWord]) -> list[str]:
    return [word.text for word in typed if not word.is_held and not any(one.is_stop_word for one in word.readings)]
