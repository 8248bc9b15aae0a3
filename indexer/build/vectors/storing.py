"""Writes vectors into packs, hands them on to an article with the same text, and merges the packs."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from indexer.build.segments import MOST_DELETED, small_ones
from indexer.model.arrays import Array, Arrays, places_in, ranges
from indexer.model.articles import Articles
from indexer.model.embeddings import GONE, Embeddings, VectorSegment, VectorSet, packed_vectors
from indexer.model.packs import let_go, write_pack

MOST_ROWS = 2**17
_ARTICLES_AT_ONCE = 256
_COLUMNS = ("vectors", "scale", "start", "end")


class Encoded(NamedTuple):
    """Some articles' vectors, as `packed_vectors` takes them."""

    ids: Array
    digests: Array
    sizes: Array
    passages: Arrays

    def only(self, articles: Array) -> "Encoded":
        rows = ranges((self.sizes.cumsum() - self.sizes)[articles], self.sizes[articles])
        passages = {name: column[rows] for name, column in self.passages.items()}
        return Encoded(self.ids[articles], self.digests[articles], self.sizes[articles], passages)


def updated(
    root: Path, stored: VectorSet, articles: Articles, new: Sequence[Encoded] = (), purge: bool = False
) -> VectorSet:
    """Needs the build lock. With `purge`, nothing stays of an article that is gone."""
    held = Embeddings(root, stored, articles)
    is_lacking = ~held.has_vectors
    added = _written(root, _still_wanted(new, articles, is_lacking))
    added += _written(root, _inherited(held.segments, articles, is_lacking))
    segments = Embeddings(root, stored._replace(packs=stored.packs + added), articles).segments
    live_rows = {one: int(np.diff(one.firsts)[one.documents != GONE].sum()) for one in segments}
    small, least_live = small_ones(segments, lambda one: live_rows[one] / MOST_ROWS), 1 if purge else 1 - MOST_DELETED
    chosen = [one for one in segments if one in small or live_rows[one] < least_live * len(one.scales)]
    merged = _written(root, (part for one in chosen for part in _read(one, np.flatnonzero(one.documents != GONE))))
    return stored._replace(packs=[list(one.pack) for one in segments if one not in chosen] + merged)


def _still_wanted(new: Iterable[Encoded], articles: Articles, is_lacking: Array) -> Iterator[Encoded]:
    """The model may have changed while they were encoded. This clears their places in `is_lacking`."""
    for part in new:
        documents, is_wanted = places_in(articles.column("id"), part.ids)
        held = documents[is_wanted]
        is_wanted[is_wanted] = is_lacking[held] & (articles.column("digest")[held] == part.digests[is_wanted])
        is_lacking[documents[is_wanted]] = False
        yield part.only(np.flatnonzero(is_wanted))


def _inherited(segments: Sequence[VectorSegment], articles: Articles, is_lacking: Array) -> Iterator[Encoded]:
    """For each document that lacks them, the vectors of any article that has or had its text."""
    digests = np.concatenate([np.zeros(0, np.int64), *(segment.digests for segment in segments)])
    order, lacking, base = digests.argsort(), np.flatnonzero(is_lacking), 0
    places, is_known = places_in(digests[order], articles.column("digest")[lacking])
    sources, ids = order[places[is_known]], articles.column("id")[lacking[is_known]]
    for segment in segments:
        is_here = (sources >= base) & (sources < base + len(segment.ids))
        yield from _read(segment, sources[is_here] - base, ids[is_here])
        base += len(segment.ids)


def _read(segment: VectorSegment, articles: Array, new_ids: Array | None = None) -> Iterator[Encoded]:
    passages = dict(zip(_COLUMNS, (segment.vectors, segment.scales, segment.starts, segment.ends), strict=True))
    whole = Encoded(segment.ids, segment.digests, np.diff(segment.firsts), passages)
    ids = segment.ids[articles] if new_ids is None else new_ids
    for first in range(0, len(articles), _ARTICLES_AT_ONCE):
        some = slice(first, first + _ARTICLES_AT_ONCE)
        yield whole.only(articles[some])._replace(ids=ids[some])
    let_go(segment.arrays)


def _written(root: Path, parts: Iterable[Encoded]) -> list[list[Any]]:
    packs = []
    for group in _in_packfuls(parts):
        ids, digests, sizes = (np.concatenate(column) for column in zip(*(part[:3] for part in group), strict=True))
        passages = {name: np.concatenate([part.passages[name] for part in group]) for name in _COLUMNS}
        packs.append(list(write_pack(root, "meaning", packed_vectors(ids, digests, sizes, passages))))
    return packs


def _in_packfuls(parts: Iterable[Encoded]) -> Iterator[list[Encoded]]:
    group: list[Encoded] = []
    rows = 0
    for part in parts:
        if rows and rows + part.sizes.sum() > MOST_ROWS:
            yield group
            group, rows = [], 0
        group.append(part)
        rows += part.sizes.sum()
    if rows:
        yield group
