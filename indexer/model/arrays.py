"""Whole-array steps that the build and the search share."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Arrays = dict[str, Array]


def narrowest(values: ArrayLike) -> Array:
    """Numbers of 0 or more, in the smallest type that holds them."""
    array = np.asarray(values)
    return array.astype(np.min_scalar_type(int(array.max(initial=0))))


def starts_of(sizes: ArrayLike) -> Array:
    """Where each item starts if they lie end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def ranges(firsts: Array, sizes: Array) -> Array:
    """Several ranges of numbers, one after another."""
    numbers: Array = (firsts - (sizes.cumsum() - sizes)).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers


def firsts_of_runs(values: Array) -> Array:
    """The places at which a sorted array changes."""
    is_first = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=is_first[1:])
    return is_first.nonzero()[0]


def places_in(ordered: Array, values: Array) -> tuple[Array, Array]:
    """Where each value is in a sorted array, and a mask of those that are in it."""
    if not len(ordered):
        return np.zeros(len(values), np.intp), np.zeros(len(values), bool)
    places = np.minimum(ordered.searchsorted(values), len(ordered) - 1)
    return places, ordered[places] == values
