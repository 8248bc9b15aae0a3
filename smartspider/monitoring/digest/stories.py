"""Groups the articles that tell of one event: average linkage over TF-IDF vectors, among likely pairs only."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from smartspider.monitoring.digest.tellings import Telling, words_of

_LEAST_LIKENESS = 0.27  # the mean cosine between two groups that are one story
MOST_DAYS_APART = 3
_TITLE_WEIGHT = 3
# An article is compared with the next few that have one of its key terms as their own, which keeps the work linear.
_KEY_TERMS, _NEXT_FEW = 12, 8
# As if so many unrelated articles were there too: among three tellings of one event, its words are still rare.
_UNSEEN_ARTICLES = 50
_PAIRS_AT_ONCE = 5000

Numbers = NDArray[np.int64]
Vector = dict[int, float]


def group(tellings: Sequence[Telling], earlier: Sequence[Telling] = ()) -> list[list[int]]:
    """The positions of each story's tellings, the most typical first. `earlier` shows which words are common."""
    if not tellings:
        return []
    vectors = _vectors([*tellings, *earlier])[: len(tellings)]
    story_of = list(range(len(tellings)))
    members = {number: [number] for number in story_of}
    sums: dict[int, Vector] = {}
    refused = set()
    for pair in _alike(vectors, np.array([telling.day for telling in tellings])):
        small, large = sorted((story_of[number] for number in pair), key=lambda story: (len(members[story]), story))
        trial = (small, large, len(members[small]), len(members[large]))
        if small == large or trial in refused:
            continue
        for story in {small, large} - sums.keys():
            sums[story] = _row(vectors, story)
        if _dot(sums[small], sums[large]) < _LEAST_LIKENESS * len(members[small]) * len(members[large]):
            refused.add(trial)
            continue
        for term, weight in sums.pop(small).items():
            sums[large][term] = sums[large].get(term, 0.0) + weight
        for number in members[small]:
            story_of[number] = large
        members[large] += members.pop(small)
    for story, total in sums.items():
        members[story].sort(key=lambda number: (-round(_dot(_row(vectors, number), total), 4), number))
    return list(members.values())


def _vectors(tellings: Sequence[Telling]) -> csr_array:
    """Rows of unit length. Stems grouped no better than words, and the root of the IDF did better than the IDF."""
    numbers: dict[str, int] = {}
    terms, counts = [], []
    for title, opening, language, *_ in tellings:
        bag = Counter(chain(words_of(title, language) * _TITLE_WEIGHT, words_of(opening, language)))
        terms.append(np.array([numbers.setdefault(term, len(numbers)) for term in bag], np.int32))
        counts.append(np.array(list(bag.values()), np.float32))
    lengths, columns = [len(row) for row in terms], np.concatenate(terms)
    rarity = np.log((len(tellings) + _UNSEEN_ARTICLES) / np.bincount(columns)[columns])
    weights = (1 + np.log(np.concatenate(counts))) * np.sqrt(rarity)
    rows = np.repeat(np.arange(len(tellings)), lengths)
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return csr_array((weights.astype(np.float32), (rows, columns)), shape=(len(tellings), len(numbers) + 1))


def _likely_pairs(vectors: csr_array, days: Numbers) -> tuple[Numbers, Numbers]:
    rows, terms, weights = np.repeat(np.arange(len(days)), np.diff(vectors.indptr)), vectors.indices, vectors.data
    shared = np.flatnonzero(np.bincount(terms)[terms] > 1)
    shared = shared[np.lexsort((-weights[shared], rows[shared]))]
    keys = shared[np.arange(len(shared)) - np.searchsorted(rows[shared], rows[shared]) < _KEY_TERMS]
    keys = keys[np.lexsort((rows[keys], days[rows[keys]], terms[keys]))]
    rows, terms = rows[keys], terms[keys]
    pairs = []
    for step in range(1, _NEXT_FEW + 1):
        first, second = rows[:-step], rows[step:]
        near = (terms[:-step] == terms[step:]) & (days[second] - days[first] <= MOST_DAYS_APART)
        pairs.append(first[near] * len(days) + second[near])
    return np.divmod(np.unique(np.concatenate(pairs)), len(days))


def _alike(vectors: csr_array, days: Numbers) -> Iterator[tuple[int, int]]:
    """The likely pairs that are alike enough, the closest first."""
    first, second = _likely_pairs(vectors, days)
    cosines = np.zeros(len(first))
    for start in range(0, len(first), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        cosines[part] = vectors[first[part]].multiply(vectors[second[part]]).sum(axis=1)
    order = np.argsort(-cosines, kind="stable")[: np.count_nonzero(cosines >= _LEAST_LIKENESS)]
    return zip(first[order].tolist(), second[order].tolist(), strict=True)


def _row(vectors: csr_array, number: int) -> Vector:
    part = slice(vectors.indptr[number], vectors.indptr[number + 1])
    return dict(zip(vectors.indices[part].tolist(), vectors.data[part].tolist(), strict=True))


def _dot(short: Vector, long: Vector) -> float:
    return sum(weight * long.get(term, 0.0) for term, weight in short.items())
