"""Keeps the approximate index of the passages up to date, once they are too many to scan for each query."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from indexer.model.arrays import Array, Arrays, ranges
from indexer.model.embeddings import GONE, Embeddings
from indexer.model.mapped import Model
from indexer.model.neighbours import index_class, neighbours_of, packed_neighbours
from indexer.model.packs import write_pack
from indexer.model.publishing import build_lock, clearing_up, publish

if TYPE_CHECKING:
    from usearch.index import Index

KIND = "neighbours"
FEWEST_PASSAGES = 300_000
# Adding to the graph rewrites its pack, so that waits until scanning the newer articles begins to show.
MOST_LEFT_OUT = 5_000
MOST_GONE_SHARE = 0.3
_ARTICLES_A_STEP = 2_000
_REPORT_SECONDS = 5


def update_neighbours(root: Path, report: Callable[[str], None]) -> None:
    """Makes, extends, renews or drops the graph. Other builds may go on meanwhile, as it knows articles by digest."""
    model = Model.open(root)
    meaning = model.meaning
    if meaning is None:
        return
    if meaning.passages < FEWEST_PASSAGES:
        if KIND in model.manifest.packs:
            _publish(root, None)
        return
    earlier = neighbours_of(model)
    if earlier is None or (earlier.documents == GONE).mean() > MOST_GONE_SHARE:
        index, new = _empty_index(meaning.dimensions), np.flatnonzero(meaning.has_vectors)
        ids = digests = np.zeros(0, np.int64)
    elif len(earlier.left_out) > MOST_LEFT_OUT:
        index, new, ids, digests = earlier.index(view=False), earlier.left_out, earlier.ids, earlier.digests
    else:
        return
    _add(index, meaning, new, len(ids), report)
    ids, digests = np.append(ids, model.column("id")[new]), np.append(digests, model.column("digest")[new])
    _publish(root, packed_neighbours(meaning, index, ids, digests))


def _publish(root: Path, arrays: Arrays | None) -> None:
    with build_lock(root, lambda line: None), clearing_up(root):
        manifest = Model.open(root).manifest
        packs = {kind: pack for kind, pack in manifest.packs.items() if kind != KIND}
        if arrays:
            packs[KIND] = list(write_pack(root, KIND, arrays))
        publish(root, manifest._replace(packs=packs), None)


def _empty_index(dimensions: int) -> "Index":
    return index_class()(
        ndim=dimensions, metric="cos", dtype="i8", expansion_add=64, multi=True, enable_key_lookups=False
    )


def _add(index: "Index", meaning: Embeddings, documents: Array, first_key: int, report: Callable[[str], None]) -> None:
    reported = time.monotonic()
    for done in range(0, len(documents), _ARTICLES_A_STEP):
        for segment, places, articles in meaning.by_segment(documents[done : done + _ARTICLES_A_STEP]):
            firsts = segment.firsts[articles]
            sizes = segment.firsts[articles + 1] - firsts
            index.add((first_key + done + places).repeat(sizes), segment.vectors[ranges(firsts, sizes)])
        if time.monotonic() - reported > _REPORT_SECONDS:
            report(f"Linked the vectors of {done:,} of {len(documents):,} articles to their neighbours")
            reported = time.monotonic()
