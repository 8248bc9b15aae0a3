"""The segments of a model while a build changes them."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from indexer.build.batches import Batch, analysed, read_back
from indexer.build.lexicon import TermRules
from indexer.build.segments import drafts, to_merge
from indexer.io.views import Snapshot
from indexer.model.arrays import places_in
from indexer.model.mapped import Model, deleted_bits, open_segment
from indexer.model.packs import Pack, let_go, write_pack
from indexer.model.segment import Segment

_REPORT_SECONDS = 5


class SegmentSet:
    def __init__(self, root: Path, rules: TermRules, earlier: Model | None, report: Callable[[str], None]) -> None:
        self._root, self._rules, self._report = root, rules, report
        pairs = zip(earlier.segments, earlier.manifest.segments, strict=True) if earlier else ()
        self._packs = {segment: Pack(*entry) for segment, entry in pairs}

    @property
    def segments(self) -> list[Segment]:
        return list(self._packs)

    def packs(self) -> list[list[Any]]:
        return list(map(list, self._packs.values()))

    def deleted(self) -> dict[str, str]:
        return {pack.name: deleted_bits(one.live) for one, pack in self._packs.items() if one.live is not None}

    def update(self, snapshot: Snapshot) -> None:
        """An article that has changed is deleted from its segment, and added to a new one."""
        ids, stamps = snapshot.stamps()
        is_new = np.ones(len(ids), bool)
        earlier, self._packs = self._packs, {}
        for segment, pack in earlier.items():
            places, live = places_in(ids, segment.arrays["documents.id"])
            live[live] = stamps[places[live]] == segment.arrays["documents.stamp"][live]
            if segment.live is not None:
                live &= segment.live
            live &= segment.field_words is not None  # An earlier release indexed no fields.
            is_new[places[live]] = False
            if live.any():
                self._packs[Segment(segment.arrays, None if live.all() else live)] = pack
        count = int(is_new.sum())
        self._add(self._reported(analysed(snapshot.articles(ids[is_new], stamps[is_new])), count), list(earlier))
        if count < len(ids):
            self._report(f"Analysed {count:,} new or changed of {len(ids):,} articles")

    def merge(self, is_finishing: bool, needs_digests: bool) -> None:
        """Vectors find their articles by digests, which the segments of earlier releases lack."""
        chosen = to_merge(self.segments, is_finishing)
        if needs_digests:
            chosen = [one for one in self.segments if one in chosen or "documents.digest" not in one.arrays]
        for segment in chosen:
            del self._packs[segment]
        self._add(chain.from_iterable(map(read_back, chosen)), chosen, all_know_stems=True)

    def _add(self, batches: Iterable[Batch], known: Sequence[Segment], all_know_stems: bool = False) -> None:
        """The largest segment knows most stems, and how rare each term is. Asking them all would not be linear."""
        for draft in drafts(batches):
            sources = known if all_know_stems else _largest([*known, *self._packs])
            pack = write_pack(self._root, "segment", draft.packed(self._rules, sources, _largest(self.segments)))
            self._packs[open_segment(self._root, pack)] = pack
            for segment in (*known, *self._packs):
                let_go(segment.arrays)

    def _reported(self, batches: Iterable[Batch], total: int) -> Iterator[Batch]:
        count, reported = 0, time.monotonic()
        for batch in batches:
            yield batch
            count += len(batch.articles)
            if time.monotonic() - reported > _REPORT_SECONDS:
                self._report(f"Read {count:,} of {total:,} articles")
                reported = time.monotonic()


def _largest(segments: Sequence[Segment]) -> list[Segment]:
    return sorted(segments, key=lambda segment: segment.size)[-1:]
