"""A sample of pages as vectors, and any page's place among them. It knows no topic, so all topics share one.

Each language has a space of its own, or the language that most accepted pages are in would itself pass for the topic.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smartspider.topics.everyday import commonest_language, read_wording

Floats = NDArray[np.float64]
Places = NDArray[np.intp]

_NEIGHBOURS = 30
# An imagined off-topic neighbour, so that a page which is like no other is not taken for one of the majority.
_DOUBT = 0.02
_DIMENSIONS = 150
_KIN = 20
_REMEMBERED_PAGES = 1024  # a batch, or the reserve, which one topic after another may go through


class Vector(NamedTuple):
    columns: Places
    weights: Floats


class Neighbours(NamedTuple):
    """The most similar pages of the sample, and the share of the vote that each has."""

    places: Places
    shares: Floats


class Sample:
    """Takes each page as `words_of` gives it. A word counts if `fewest` pages have it."""

    def __init__(self, pages: Iterable[str], fewest: int = 2) -> None:
        wordings = [(words, read_wording(words.split())) for words in pages]
        self._usual = commonest_language([wording for _, wording in wordings])
        members, telling = defaultdict(list), defaultdict(list)
        for number, (_, wording) in enumerate(wordings):
            language = wording.language_or(self._usual)
            members[language].append(number)
            telling[language].append(" ".join(wording.words))
        self.spaces = {language: Space(members[language], telling[language], fewest) for language in members}
        self._own = {
            wordings[number][0]: Page(space, space.pages[place])
            for space in self.spaces.values()
            for place, number in enumerate(space.members)
        }
        self._recent: dict[str, Page | None] = {}

    def read(self, words: str) -> "Page | None":
        """None if the sample has nothing in the page's language."""
        if words in self._own:
            return self._own[words]
        if words not in self._recent:
            if len(self._recent) >= _REMEMBERED_PAGES:
                del self._recent[next(iter(self._recent))]
            wording = read_wording(words.split())
            space = self.spaces.get(wording.language_or(self._usual))
            self._recent[words] = Page(space, " ".join(wording.words)) if space else None
        return self._recent[words]


class Space:
    """The pages of one language. Nothing is computed until a topic asks for it."""

    def __init__(self, members: Sequence[int], pages: Sequence[str], fewest: int) -> None:
        self._fewest = fewest
        self.members = members  # their numbers in the whole sample
        self.pages = pages
        self.places = {words: place for place, words in enumerate(pages)}

    @cached_property
    def terms(self) -> "Terms | None":
        """None if no word counts."""
        try:
            return Terms(self.pages, self._fewest)
        except ValueError:
            return None


class Terms:
    """The TF-IDF vectors of some pages."""

    def __init__(self, pages: Sequence[str], fewest: int = 2) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer  # a second and 70 MB, which most runs never need

        self._vectorizer = TfidfVectorizer(analyzer=str.split, min_df=fewest, sublinear_tf=True, smooth_idf=False)
        self._vectorizer.fit(pages)
        # ln((pages + 1) / pages with the word). The usual 1 is taken off, so that a word on every page hardly counts.
        self._vectorizer.idf_ = self._vectorizer.idf_ - 1 + np.log1p(1 / len(pages))
        self.vectors = self._vectorizer.transform(pages)
        self.words: list[str] = self._vectorizer.get_feature_names_out().tolist()
        self._by_word = self.vectors.tocsc()

    @cached_property
    def graph(self) -> Neighbours:
        """A row for each page."""
        rows = [self.neighbours(self.row(place), place) for place in range(self.vectors.shape[0])]
        return Neighbours(np.array([row.places for row in rows]), np.array([row.shares for row in rows]))

    @cached_property
    def axes(self) -> NDArray[np.float32]:
        """A row for each word: its place on the dimensions along which the pages differ most (latent semantics)."""
        from sklearn.utils.extmath import randomized_svd

        count = min(_DIMENSIONS, *self.vectors.shape)
        _, lengths, axes = randomized_svd(self.vectors.astype(np.float32), count, n_iter=3, random_state=0)
        return np.ascontiguousarray(axes[lengths > 1e-3].T)  # the others are rounding errors

    @cached_property
    def latent(self) -> NDArray[np.float32]:
        """A row for each page, as `Page.latent`."""
        from sklearn.preprocessing import normalize

        return np.asarray(normalize(self.vectors.astype(np.float32) @ self.axes))

    def kin(self, latent: Floats, place: int | None) -> Neighbours:
        """As `neighbours`, but by the latent dimensions, in which pages of one subject need share no word."""
        cosines = self.latent @ latent.astype(np.float32)
        return _nearest(np.maximum(cosines, 0).astype(np.float64) ** 2, place, _KIN)

    def vector(self, words: str) -> Vector:
        # As `transform`, whose checks cost several times as much as one page's arithmetic.
        vocabulary = self._vectorizer.vocabulary_
        counts = Counter(vocabulary[word] for word in words.split() if word in vocabulary)
        columns = np.array(sorted(counts), dtype=np.intp)
        weights = (1 + np.log([counts[column] for column in columns.tolist()])) * self._vectorizer.idf_[columns]
        return Vector(columns, weights / (np.linalg.norm(weights) or 1))

    def row(self, place: int) -> Vector:
        span = slice(*self.vectors.indptr[place : place + 2])
        return Vector(self.vectors.indices[span], self.vectors.data[span])

    def neighbours(self, vector: Vector, place: int | None) -> Neighbours:
        return _nearest(self._by_word[:, vector.columns] @ vector.weights, place, _NEIGHBOURS)


def _nearest(likeness: Floats, itself: int | None, count: int) -> Neighbours:
    if itself is not None:
        likeness[itself] = 0
    places = np.argpartition(-likeness, min(count, len(likeness) - 1))[:count].copy()
    votes = likeness[places] ** 2
    return Neighbours(places, votes / (votes.sum() + _DOUBT))


class Page:
    """A page in a space that has terms. What one topic asks of it is kept for the others."""

    def __init__(self, space: Space, words: str) -> None:
        self.space = space
        self.place = space.places.get(words)  # None unless it is in the sample
        self._words = words

    @cached_property
    def vector(self) -> Vector:
        assert self.space.terms
        return self.space.terms.vector(self._words) if self.place is None else self.space.terms.row(self.place)

    @cached_property
    def latent(self) -> Floats:
        """Of length 1, or 0 if the page has no known word."""
        assert self.space.terms
        along = self.vector.weights @ self.space.terms.axes[self.vector.columns]
        return np.asarray(along / (np.linalg.norm(along) or 1))

    @cached_property
    def kin(self) -> Neighbours:
        assert self.space.terms
        return self.space.terms.kin(self.latent, self.place)

    @cached_property
    def neighbours(self) -> Neighbours:
        """Never itself."""
        assert self.space.terms
        if self.place is None:
            return self.space.terms.neighbours(self.vector, None)
        graph = self.space.terms.graph
        return Neighbours(graph.places[self.place], graph.shares[self.place])
