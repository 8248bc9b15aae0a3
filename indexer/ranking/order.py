"""The order of hits: by score, by date of publication, or by first sight."""

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.ranking.scores import Scores


def in_order(model: Model, scores: Scores, sort: str, most: int) -> Array:
    """Undated articles come last, and of equals the most recently stored first. An older model has only dates."""
    if sort == "score":
        return scores.top(most)
    matching = np.flatnonzero(scores.values > 0)
    column = "first_seen" if sort == "seen" and model.has_column("first_seen") else "published"
    newest: Array = matching[model.column(column)[matching].argsort(kind="stable")[::-1]]
    return newest[:most]
