"""The order of hits: by score, by date of publication, or by first sight."""

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.ranking.pipeline import Ranked


def in_order(model: Model, ranked: Ranked, sort: str, most: int) -> Array:
    """Undated articles come last, and of equals the most recently stored first. An older model has only dates."""
    if sort == "score":
        return ranked.scores.top(most)
    hits = np.flatnonzero(ranked.scores.values > 0)
    column = "first_seen" if sort == "seen" and model.has_column("first_seen") else "published"
    newest: Array = hits[model.column(column)[hits].argsort(kind="stable")[::-1]]
    if sort == "date" and ranked.matching is not None:  # or whatever is related and recent would bury the matches
        newest = newest[np.argsort(~ranked.matching[newest], kind="stable")]
    return newest[:most]
