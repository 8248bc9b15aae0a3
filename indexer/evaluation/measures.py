"""The measures, as trec_eval defines them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

CUTOFF = 10
DEPTH = 1000  # of the ranking that average precision reads


class Measures(NamedTuple):
    precision: float
    recall: float
    f1: float
    accuracy: float
    map: float
    ndcg: float


HEADINGS = ("P@10", "recall@10", "F1@10", "accuracy", "MAP", "nDCG@10")


def measure(ranking: Sequence[int], grades: Mapping[int, int], size: int) -> Measures:
    """For one query, in a collection of `size` documents.

    `grades` holds the relevant documents, at least one. A negative number stands for one that the collection lacks.
    """
    top = ranking[:CUTOFF]
    places = [place for place, document in enumerate(ranking[:DEPTH], 1) if document in grades]
    found = sum(place <= CUTOFF for place in places)
    wrongly_in, wrongly_out = len(top) - found, sum(document >= 0 for document in grades) - found
    ideal = sorted(grades.values(), reverse=True)[:CUTOFF]
    return Measures(
        precision=found / CUTOFF,
        recall=found / len(grades),
        f1=2 * found / (CUTOFF + len(grades)),
        accuracy=1 - (wrongly_in + wrongly_out) / size,
        map=sum(count / place for count, place in enumerate(places, 1)) / len(grades),
        ndcg=_gain(grades.get(document, 0) for document in top) / _gain(ideal),
    )


def mean(of_queries: Iterable[Measures]) -> Measures:
    return Measures(*map(fmean, zip(*of_queries, strict=True)))


def _gain(grades: Iterable[int]) -> float:
    return sum(grade / math.log2(place + 1) for place, grade in enumerate(grades, 1))
