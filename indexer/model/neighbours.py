"""The approximate index of a large model's passages: a USearch graph (HNSW) in the pack `neighbours`."""

from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np

from indexer.model.arrays import Array, Arrays, places_in
from indexer.model.embeddings import GONE, Embeddings
from indexer.model.mapped import Model
from indexer.model.memory import remembered

if TYPE_CHECKING:
    from usearch.index import Index


class Neighbours:
    """It knows articles by id and digest, so it outlives merges. A passage's key is its article's place in those."""

    def __init__(self, model: Model, meaning: Embeddings) -> None:
        self._graph = model.whole["neighbours.graph"]
        self.ids, self.digests = model.whole["neighbours.id"], model.whole["neighbours.digest"]
        places, is_live = places_in(model.column("id"), self.ids)
        is_live &= (model.column("digest")[places] == self.digests) & meaning.has_vectors[places]
        self.documents = np.where(is_live, places, GONE)  # for each key
        is_left_out = meaning.has_vectors.copy()
        is_left_out[places[is_live]] = False
        self.left_out = np.flatnonzero(is_left_out)  # the documents that got their vectors since

    def near(self, vector: Array, passages: int) -> Array:
        """The live documents of about the nearest so many passages, in rising order."""
        documents = self.documents[self._mapped.search(vector, passages, threads=1).keys]
        return np.unique(documents[documents != GONE])

    def index(self, view: bool) -> "Index":
        """A view reads the mapped pack. Otherwise it is a copy, which can be added to."""
        index = index_class().restore(self._graph.data, view=view, enable_key_lookups=False)
        assert index is not None
        return index

    @cached_property
    def _mapped(self) -> "Index":
        return self.index(view=True)


def index_class() -> type["Index"]:
    # USearch's Linux wheel exports its own C++ runtime, and importing ONNX Runtime after that crashes the process.
    import onnxruntime  # noqa: F401
    from usearch.index import Index

    return Index


@remembered()
def neighbours_of(model: Model) -> Neighbours | None:
    """None unless the model has a graph of the vectors that it now searches."""
    maker = model.whole.get("neighbours.maker")
    if maker is None or model.meaning is None or not model.size or maker.tobytes() != _maker(model.meaning):
        return None
    return Neighbours(model, model.meaning)


def packed_neighbours(meaning: Embeddings, index: "Index", ids: Array, digests: Array) -> Arrays:
    return {
        "neighbours.graph": np.frombuffer(cast(bytes, index.save()), np.uint8),
        "neighbours.id": ids,
        "neighbours.digest": digests,
        "neighbours.maker": np.frombuffer(_maker(meaning), np.uint8),
    }


def _maker(meaning: Embeddings) -> bytes:
    return f"{meaning.model.revision} {meaning.stored.rules}".encode()
