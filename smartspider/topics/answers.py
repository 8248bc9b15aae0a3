"""What the user's answers add to the filter: a shift of its log-odds, which is next to nothing where they say nothing.

It is a logistic regression on a page's latent dimensions, with the filter's own log-odds as the offset. The pages that
have no answer hold it in place, each asking a little to be left as it was.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smartspider.topics.sample import Floats, Page

_TRUST = 0.7  # in the filter's log-odds
_SUREST = 4.0  # log-odds, so that answers can outweigh any score
_ANSWER_WEIGHT = 3.0
_UNANSWERED_WEIGHT = 60.0  # of them all
_MOST_FOR_ONE_UNANSWERED = 0.1
_KEPT_SHARE = 0.5  # the least that the kept ones weigh against the rest, or a few noes would outvote a rare topic
_FREEDOM = 3.0  # scikit-learn's C
# Answers make a belief a true chance, and F1 is then highest when pages are kept from a little under a half.
_LEAN, _ANSWERS_FOR_FULL_LEAN = 0.3, 100  # in log-odds


class Believed(NamedTuple):
    page: Page
    belief: float  # the filter's, without answers


class Correction:
    """For one topic, in one language."""

    def __init__(self, answered: Sequence[Believed], relevant: Sequence[bool], others: Sequence[Believed]) -> None:
        pages = [*answered, *others]
        offsets = _TRUST * _log_odds(np.array([one.belief for one in pages]))
        targets = np.concatenate([relevant, _chance(offsets[len(answered) :])])
        each = min(_UNANSWERED_WEIGHT / max(len(others), 1), _MOST_FOR_ONE_UNANSWERED)
        kept = np.array([one.belief >= 0.5 for one in others], dtype=bool)
        each_kept = each * max(_KEPT_SHARE * (~kept).sum() / max(kept.sum(), 1), 1)
        weights = np.concatenate([np.full(len(answered), _ANSWER_WEIGHT), np.where(kept, each_kept, each)])
        features = np.array([one.page.latent for one in pages])
        # A shift of all pages alike needs unanswered pages to hold it, or a lone "no" would turn everything down.
        self._level = each * len(others) / _UNANSWERED_WEIGHT
        self._slopes = _fit(np.c_[features, np.full(len(pages), self._level)], offsets, targets, weights)
        self._lean = _LEAN * min(len(answered) / _ANSWERS_FOR_FULL_LEAN, 1)

    def belief(self, page: Page, belief: float) -> float:
        shift = page.latent @ self._slopes[:-1] + self._level * self._slopes[-1] + self._lean
        return float(_chance(_TRUST * _log_odds(np.array(belief)) + shift))


def _fit(features: Floats, offsets: Floats, targets: Floats, weights: Floats) -> Floats:
    """scikit-learn's logistic regression takes neither an offset nor a target between 0 and 1."""
    from scipy.optimize import minimize

    def loss(slopes: Floats) -> tuple[float, Floats]:
        odds = offsets + features @ slopes
        value = weights @ (np.logaddexp(0, odds) - targets * odds) + slopes @ slopes / (2 * _FREEDOM)
        return float(value), (weights * (_chance(odds) - targets)) @ features + slopes / _FREEDOM

    return np.asarray(minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x)


def _log_odds(beliefs: Floats) -> Floats:
    surest = np.tanh(_SUREST / 2)
    return np.asarray(2 * np.arctanh(np.clip(2 * beliefs - 1, -surest, surest)))


def _chance(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)
