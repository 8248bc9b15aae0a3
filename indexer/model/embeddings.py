"""The vectors of a model's passages, in packs of their own, and which article each belongs to."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from indexer.model.arrays import Array, Arrays, places_in, starts_of
from indexer.model.articles import Articles
from indexer.model.packs import Pack, open_pack

if TYPE_CHECKING:
    from indexer.meaning import ModelId

GONE = -1
SAMPLE_ROWS = 1024


class VectorSet(NamedTuple):
    """How the manifest knows the vectors that one encoder made."""

    model: Any  # a ModelId, as JSON
    rules: str  # how articles were split
    packs: list[list[Any]]


class VectorSegment:
    """Some articles' vectors. A row is a passage, and its cosine to a unit query is `scales * (vectors @ query)`.

    It is independent of the words' segments: an article here is live while the model has its id with the same digest.
    """

    def __init__(self, pack: Pack, arrays: Arrays, articles: Articles) -> None:
        self.pack, self.arrays, self._articles = pack, arrays, articles
        self.ids, self.digests = arrays["articles.id"], arrays["articles.digest"]
        self.firsts = arrays["articles.rows"]  # article `a` has the rows from `firsts[a]` to `firsts[a + 1]`
        self.vectors = arrays["passages.vectors"].reshape(len(arrays["passages.scale"]), -1)
        self.scales = arrays["passages.scale"]
        self.starts, self.ends = arrays["passages.start"], arrays["passages.end"]  # in characters of the text

    @cached_property
    def documents(self) -> Array:
        """The model's number for each article, or GONE."""
        places, is_live = places_in(self._articles.column("id"), self.ids)
        is_live[is_live] = self._articles.column("digest")[places[is_live]] == self.digests[is_live]
        return np.where(is_live, places, GONE)

    @cached_property
    def row_documents(self) -> Array:
        """The model's number for each row, or GONE."""
        return self.documents.astype(np.int32).repeat(np.diff(self.firsts))

    def floats(self, rows: Array | slice) -> Array:
        """Those vectors, of unit length."""
        vectors: Array = self.vectors[rows] * self.scales[rows, None]
        return vectors


class Embeddings:
    """No document is live in two segments, and each that is live has at least one row."""

    def __init__(self, root: Path, stored: VectorSet, articles: Articles) -> None:
        self.stored, self._size = stored, articles.size
        packs = (Pack(*entry) for entry in stored.packs)
        self.segments = [VectorSegment(pack, open_pack(root, pack), articles) for pack in packs]
        self.passages = sum(len(segment.scales) for segment in self.segments)  # those of gone articles too

    @cached_property
    def model(self) -> "ModelId":
        from indexer.meaning import ModelId

        return ModelId.from_json(self.stored.model)

    @property
    def dimensions(self) -> int:
        return int(self.segments[0].vectors.shape[1])

    @cached_property
    def has_vectors(self) -> Array:
        """A mask of the documents."""
        mask: Array = self._places != GONE
        return mask

    @cached_property
    def covered(self) -> int:
        """How many documents have vectors."""
        return int(self.has_vectors.sum())

    def rows_of(self, document: int) -> tuple[VectorSegment, slice] | None:
        """None while it has no vectors."""
        if (place := self._places.item(document)) == GONE:
            return None
        number = int(self._bases.searchsorted(place, side="right")) - 1
        segment, article = self.segments[number], place - self._bases.item(number)
        return segment, slice(segment.firsts.item(article), segment.firsts.item(article + 1))

    def by_segment(self, documents: Array) -> list[tuple[VectorSegment, Array, Array]]:
        """Each segment that has vectors of some of them, their places in `documents`, and their numbers in it."""
        places = self._places[documents]
        numbers = self._bases.searchsorted(places, side="right") - 1
        found = ((number, np.flatnonzero(numbers == number)) for number in range(len(self.segments)))
        return [(self.segments[one], held, places[held] - self._bases[one]) for one, held in found if len(held)]

    @cached_property
    def sample(self) -> tuple[Array, Array]:
        """The documents and unit vectors of up to SAMPLE_ROWS passages, at even steps through the live ones."""
        documents = np.flatnonzero(self.has_vectors)
        sizes = np.concatenate([np.diff(segment.firsts) for segment in self.segments])[self._places[documents]]
        firsts = starts_of(sizes)
        count = min(SAMPLE_ROWS, firsts.item(-1))
        steps = np.arange(count) * firsts[-1] // max(count, 1)
        owners = firsts.searchsorted(steps, side="right") - 1
        offsets, sample = steps - firsts[owners], np.zeros((count, self.dimensions), np.float32)
        for segment, places, articles in self.by_segment(documents[owners]):
            sample[places] = segment.floats(segment.firsts[articles] + offsets[places])
        return documents[owners], sample

    @cached_property
    def _bases(self) -> Array:
        return starts_of([len(segment.ids) for segment in self.segments])

    @cached_property
    def _places(self) -> Array:
        """For each document, its place among all the segments' articles, or GONE."""
        documents = np.concatenate([np.zeros(0, np.int64), *(segment.documents for segment in self.segments)])
        places, live = np.full(self._size, GONE), np.flatnonzero(documents != GONE)
        places[documents[live]] = live
        return places


def quantised(vectors: Array) -> tuple[Array, Array]:
    """Rows of int8, and the scale that gives each unit length again."""
    largest = np.abs(vectors).max(axis=1, keepdims=True)
    rows = np.rint(vectors * (127 / np.maximum(largest, 1e-12)))
    return rows.astype(np.int8), (1 / np.maximum(np.linalg.norm(rows, axis=1), 1)).astype(np.float32)


def packed_vectors(ids: Array, digests: Array, sizes: Sequence[int] | Array, passages: Arrays) -> Arrays:
    """`passages` has the `vectors`, `scale`, `start` and `end` of each row, and `sizes` the rows of each article."""
    articles = {"id": ids.astype(np.int64), "digest": digests.astype(np.int64), "rows": starts_of(sizes)}
    return {f"articles.{name}": column for name, column in articles.items()} | {
        f"passages.{name}": column for name, column in passages.items()
    }
