"""Gives a model vectors that a test chose, with no encoder."""

import numpy as np

from indexer.model.embeddings import VectorSet, packed_vectors, quantised
from indexer.model.mapped import Model
from indexer.model.packs import write_pack
from indexer.model.publishing import publish


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def with_vectors(root, *segments, encoder="made"):
    """The model, opened anew. Each segment maps documents to the vectors of their passages."""
    model, packs = Model.open(root), []
    for segment in segments:
        documents = list(segment)
        vectors, scales = quantised(np.concatenate(list(segment.values())))
        nowhere = np.zeros(len(scales), np.uint8)
        passages = {"vectors": vectors, "scale": scales, "start": nowhere, "end": nowhere}
        ids, digests = model.column("id")[documents], model.column("digest")[documents]
        arrays = packed_vectors(ids, digests, list(map(len, segment.values())), passages)
        packs.append(list(write_pack(root, "vectors", arrays)))
    stored = VectorSet({"name": "made", "revision": encoder}, "", packs)
    publish(root, model.manifest._replace(meaning=stored._asdict()), None)
    return Model.open(root)
