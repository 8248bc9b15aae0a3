"""The live articles of several segments, as one numbering with its columns."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.model.arrays import Array, starts_of
from indexer.model.labels import LABELS
from indexer.model.segment import KEY_TERMS, Segment
from indexer.model.strings import Strings

NO_DATE = np.iinfo(np.int64).min
NO_DAY = 0
_DELETED = -1
_NAMED = ("site", "host", "language", "currency_code", *LABELS)


def address_hash(url: str) -> int:
    return zlib.crc32(url.encode(errors="replace"))


class Articles:
    """Documents are numbered from 0 in order of id, so the numbers do not depend on how the segments came about.

    A slot is a place among all the segments' documents, deleted ones included.
    """

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self._bases = starts_of([segment.size for segment in segments])
        self._columns: dict[str, Array] = {}
        self._names: dict[str, list[str]] = {}
        ids = _joined([segment.arrays["documents.id"] for segment in segments])
        self._slots = numbers = np.arange(len(ids))
        # As a fresh build leaves them, slots are numbers already.
        self._is_fresh = all(segment.live is None for segment in segments) and bool((ids[1:] > ids[:-1]).all())
        if not self._is_fresh:
            slots = _joined([one.live_documents + base for one, base in zip(segments, self._bases, strict=False)])
            self._slots, numbers = slots.take(ids.take(slots).argsort(kind="stable")), np.full(len(ids), _DELETED)
            numbers[self._slots] = np.arange(len(slots))
        self.size = len(self._slots)
        self._numbers = dict(zip(segments, np.split(numbers, self._bases[1:-1]), strict=False))

    def has_column(self, name: str) -> bool:
        """The segments of earlier releases lack some."""
        return all(f"documents.{name}" in segment.arrays for segment in self.segments)

    def column(self, name: str) -> Array:
        """A value for each document. That of `site`, `host`, `language` or a label is a place in `names`."""
        if name not in self._columns:
            parts = [segment.arrays[f"documents.{name}"] for segment in self.segments]
            if name in _NAMED:
                places = {text: place for place, text in enumerate(self.names(name))}
                own = (Strings(segment.arrays, f"{name}s").all() for segment in self.segments)
                parts = [
                    np.array([places[text] for text in texts], np.int32).take(part)
                    for texts, part in zip(own, parts, strict=True)
                    if texts
                ]
            self._columns[name] = _joined(parts) if self._is_fresh else _joined(parts).take(self._slots)
        return self._columns[name]

    def names(self, column: str) -> list[str]:
        if column not in self._names:
            tables = (Strings(segment.arrays, f"{column}s").all() for segment in self.segments)
            self._names[column] = list(dict.fromkeys(text for table in tables for text in table))
        return self._names[column]

    def numbered(self, segment: Segment, documents: Array, values: Array) -> tuple[Array, Array]:
        """The numbers of those of a segment's documents that are live, and the values that go with them."""
        numbers = self._numbers[segment].take(documents)
        if segment.live is None:
            return numbers, values
        is_live = numbers != _DELETED
        return numbers[is_live], values[is_live]

    def locate(self, document: int) -> tuple[Segment, int]:
        slot = self._slots.item(document)
        for segment in self.segments:
            if slot < segment.size:
                return segment, slot
            slot -= segment.size
        raise IndexError(document)

    def by_segment(self, documents: Array) -> Iterator[tuple[Segment, Array, Array]]:
        """Each segment that holds some of them, their places in `documents`, and their numbers in the segment."""
        slots = self._slots[documents]
        for segment, (base, stop) in zip(self.segments, pairwise(self._bases.tolist()), strict=True):
            if len(rows := ((slots >= base) & (slots < stop)).nonzero()[0]):
                yield segment, rows, slots[rows] - base

    def record(self, document: int) -> dict[str, Any]:
        return self.records([document])[0]

    def records(self, documents: Iterable[int]) -> list[dict[str, Any]]:
        """Reading them as one list is quicker than reading each."""
        found = [segment.records.bytes_at(number) for segment, number in map(self.locate, documents)]
        records: list[dict[str, Any]] = json.loads(f"[{b','.join(found).decode()}]")
        return records

    def text(self, document: int) -> str:
        segment, number = self.locate(document)
        return segment.texts[number]

    def outline(self, document: int) -> str | None:
        segment, number = self.locate(document)
        return segment.outline(number)

    def language(self, document: int) -> str | None:
        return self.names("language")[self.column("language").item(document)] or None

    def analysed_as(self, analysis: str) -> Array:
        """A mask of the documents that an analysis was applied to."""
        mask: Array = self.column("analysis") == ANALYSES.index(analysis)
        return mask

    def key_terms(self, documents: Array) -> tuple[Array, Array]:
        """A row of keys and a row of weights for each. A term has the same key in every segment."""
        keys, weights = (
            np.zeros((len(documents), KEY_TERMS), np.uint32),
            np.zeros((len(documents), KEY_TERMS), np.float32),
        )
        for segment, rows, numbers in self.by_segment(documents):
            if len(segment.terms):
                keys[rows] = segment.arrays["terms.key"].take(segment.key_terms.take(numbers, axis=0))
                weights[rows] = segment.key_weights.take(numbers, axis=0)
        return keys, weights

    def key_term(self, document: int, place: int) -> str:
        segment, number = self.locate(document)
        return segment.terms[segment.key_terms.item(number, place)]

    def document_at(self, url: str) -> int | None:
        """By its own address, or by that of a copy."""
        for segment in self.segments:
            likely = segment.arrays["addresses.document"][segment.arrays["addresses.hash"] == address_hash(url)]
            for document in self.numbered(segment, likely, likely)[0].tolist():
                record = self.record(document)
                if url in (record["url"], *record.get("also_at", ())):
                    return int(document)
        return None

    def expired(self, now: float) -> Array:
        documents, times = self._by_expiry
        return documents[: times.searchsorted(int(now), side="right")]

    @cached_property
    def _by_expiry(self) -> tuple[Array, Array]:
        expires = self.column("expires")
        documents = np.flatnonzero(expires != NO_DATE)
        documents = documents[expires[documents].argsort()]
        return documents, expires[documents]


def _joined(parts: Sequence[Array]) -> Array:
    """Signed, and no wider than it need be."""
    is_narrow = bool(parts) and all(np.can_cast(part.dtype, np.int32) for part in parts)
    return np.concatenate([np.zeros(0, np.int32), *parts], dtype=np.int32 if is_narrow else np.int64)
