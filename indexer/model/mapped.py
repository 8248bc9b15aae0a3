"""A model, opened for reading: its segments' counts, weighed for the collection as it now is."""

import base64
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from indexer.analysis.stemming import term_of
from indexer.errors import IndexerError
from indexer.model.arrays import Array, Arrays, places_in
from indexer.model.articles import Articles
from indexer.model.first_format import WeighedLists, open_folder
from indexer.model.manifest import MANIFEST_NAME, DamagedModelError, Manifest, manifest_from, read_fields
from indexer.model.memory import remembered
from indexer.model.packs import Pack, open_pack
from indexer.model.segment import Lists, Segment
from indexer.model.strings import Strings

if TYPE_CHECKING:
    from indexer.model.embeddings import Embeddings

K1 = 1.2
B = 0.75


def bm25_saturation(counts: Array, relative_lengths: Array | float) -> Array:
    """The part of BM25 that does not depend on the query."""
    weights: Array = counts * (K1 + 1) / (counts + K1 * (1 - B + B * relative_lengths))
    return weights


class Postings(NamedTuple):
    documents: Array  # in no set order
    saturation: Array


_NO_POSTINGS = Postings(np.zeros(0, np.int64), np.zeros(0, np.float32))


class Model(Articles):
    """Every file is mapped on opening, so a reader carries on unharmed when a build removes it.

    Words and terms are known by their text, and one that no live article holds has no postings.
    """

    def __init__(self, root: Path, manifest: Manifest, segments: Sequence[Segment], whole: Arrays) -> None:
        """`whole` has the arrays that depend on the whole collection, and may date from an earlier build."""
        super().__init__(segments)
        self.root, self.manifest, self.whole = root, manifest, whole
        self.analysis_version = manifest.analysis_version
        self.stop_words = {analysis: frozenset(words) for analysis, words in manifest.stop_words.items()}
        self.vector_stop_words = {analysis: frozenset(words) for analysis, words in manifest.vector_stop_words.items()}
        self.version: tuple[int, int, int] | None = None  # of the manifest's file
        self.meaning: Embeddings | None = None  # until some passages have vectors

    @classmethod
    def open(cls, root: Path) -> "Model":
        while True:
            version, fields = manifest_version(root), read_fields(root)
            try:
                model = cls._from_fields(root, fields)
            except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
                if manifest_version(root) != version:
                    continue  # A build finished between reading the manifest and mapping the files.
                if isinstance(error, FileNotFoundError):
                    raise DamagedModelError(root, f"{Path(error.filename).name} is missing") from error
                if isinstance(error, OSError):
                    raise IndexerError(f"Cannot read the model in {root} ({error}). Check that file.") from error
                raise DamagedModelError(root, error) from error
            model.version = version
            return model

    @classmethod
    def _from_fields(cls, root: Path, fields: dict[str, Any]) -> "Model":
        manifest = manifest_from(fields, root)
        if manifest.format_version == 1:
            segment = open_folder(root, fields)
            return cls(root, manifest, [segment], segment.arrays | {"links.id": segment.arrays["documents.id"]})
        packs = [Pack(*entry) for entry in manifest.segments]
        segments = [open_segment(root, pack, manifest.deleted.get(pack.name)) for pack in packs]
        others = (open_pack(root, Pack(*entry)) for entry in manifest.packs.values())
        model = cls(root, manifest, segments, {name: array for arrays in others for name, array in arrays.items()})
        if manifest.meaning and manifest.meaning["packs"]:
            from indexer.model.embeddings import Embeddings, VectorSet

            # Articles of its own, as a cycle would keep a dropped model mapped.
            model.meaning = Embeddings(root, VectorSet(**manifest.meaning), Articles(segments))
        return model

    def term(self, word: str, analysis: str) -> str:
        """The term of any word. Only a word that no article of that analysis holds needs a stemmer."""
        for segment in self.segments:
            if (number := segment.term_of(segment.words.find(word), analysis)) is not None:
                return segment.terms[number]
        stems = self.manifest.stems.get(analysis, {})
        return term_of(word, analysis, self.stop_words[analysis], stems, self.analysis_version)

    def terms_of(self, word: str) -> set[str]:
        """Its term in each language whose articles hold it."""
        found = ((segment, segment.words.find(word)) for segment in self.segments)
        numbers = ((one, one.term_of(number, analysis)) for one, number in found for analysis in one.word_terms)
        return {segment.terms[number] for segment, number in numbers if number is not None}

    @remembered(192)
    def term_postings(self, term: str) -> Postings:
        return self._weighed(*self.term_counts(term))

    @remembered(64)
    def word_postings(self, word: str) -> Postings:
        return self._weighed(*self.word_counts(word))

    @remembered()
    def anchor_postings(self, term: str) -> Postings:
        """The articles that links call by this term."""
        if not self.has_anchors or (number := Strings(self.whole, "anchor_terms").find(term)) is None:
            return _NO_POSTINGS
        if self.manifest.format_version == 1:
            places, counts = WeighedLists(self.whole | {"documents.length": np.ones(self.size)}, "anchor_postings", 1)[
                number
            ]
        else:
            places, counts = Lists(self.whole, "anchor_postings")[number]
        documents, is_live = (array[places] for array in self._linked)
        return Postings(documents[is_live], bm25_saturation(counts[is_live].astype(np.float32), 1.0))

    def frequency(self, term: str) -> int:
        return len(self.term_postings(term).documents)

    @remembered()
    def word_frequency(self, word: str) -> int:
        """Without weighing its postings."""
        found = ((segment, segment.words.find(word)) for segment in self.segments)
        lists = ((segment.live, segment.word_list(number)[0]) for segment, number in found if number is not None)
        return sum(len(documents) if live is None else int(live[documents].sum()) for live, documents in lists)

    def word_counts(self, word: str) -> tuple[Array, Array]:
        found = ((segment, segment.words.find(word)) for segment in self.segments)
        return self.gathered((segment, *segment.word_list(number)) for segment, number in found if number is not None)

    def keys_of(self, terms: Iterable[str]) -> list[int]:
        """As `key_terms` gives them."""
        found = ((segment, segment.terms.find(term)) for term in terms for segment in self.segments)
        return [segment.arrays["terms.key"].item(number) for segment, number in found if number is not None]

    @remembered()
    def burstiness(self, term: str) -> float:
        """How often an article that has the term repeats it, where a usual term has 1."""
        uses = int(self.term_counts(term)[1].sum())
        return min(max((uses + 2 * self._usual_uses) / (self.frequency(term) + 2) / self._usual_uses, 0.5), 2.0)

    def term_counts(self, term: str) -> tuple[Array, Array]:
        found = ((segment, segment.terms.find(term)) for segment in self.segments)
        return self.gathered((segment, *segment.term_lists[number]) for segment, number in found if number is not None)

    def phrase_places(self, words: Sequence[str]) -> tuple[Array, Array]:
        """The document of each place where these words stand together as written, and how far into it that is."""
        found = []
        for segment in self.segments:
            if len(numbers := segment.words.numbers_of(words)) == len(words):
                found.append((segment, *segment.phrase_places(numbers)))
        return self.gathered(found)

    def gathered(self, lists: Iterable[tuple[Segment, Array, Array]]) -> tuple[Array, Array]:
        """Several segments' lists of documents and values, as one list of the live documents."""
        parts = [self.numbered(*one) for one in lists] or [(_NO_POSTINGS.documents, _NO_POSTINGS.documents)]
        documents, values = zip(*parts, strict=True)
        return parts[0] if len(parts) == 1 else (np.concatenate(documents), np.concatenate(values))

    @remembered()
    def word_of(self, term: str) -> str:
        """The commonest word with this term, in the segment that has it most."""
        found = [(segment, number) for segment in self.segments if (number := segment.terms.find(term)) is not None]
        segment, number = max(found, key=lambda one: len(one[0].term_lists[one[1]][0]))
        return segment.words[segment.arrays["terms.word"].item(number)]

    def words_of(self, term: str) -> list[str]:
        """Every word with this term, in sorted order."""
        words: set[str] = set()
        for segment in self.segments:
            if (number := segment.terms.find(term)) is not None:
                words.update(segment.words.at(segment.words_of(number).tolist()))
        return sorted(words)

    def relative_lengths(self, documents: Array) -> Array:
        lengths: Array = self.column("length")[documents] / self._average_length
        return lengths

    @cached_property
    def thesaurus(self) -> tuple[Strings, Strings]:
        """Sorted phrases, and the synonyms of each."""
        arrays = self.whole
        if "thesaurus.keys.starts" not in arrays:
            arrays = Strings.packed("thesaurus.keys", []) | Strings.packed("thesaurus.values", [])
        return Strings(arrays, "thesaurus.keys"), Strings(arrays, "thesaurus.values")

    @cached_property
    def pagerank(self) -> Array | None:
        """A share from 0 to 1 for each document; None without links."""
        shares = self.whole.get("documents.pagerank")
        if shares is None or not shares.any():
            return None
        documents, is_live = self._linked
        ranks = np.zeros(self.size, np.float32)
        ranks[documents[is_live]] = shares[is_live]
        return ranks

    @cached_property
    def has_anchors(self) -> bool:
        return len(self.whole.get("anchor_postings.documents", ())) > 0

    @cached_property
    def has_field_words(self) -> bool:
        return any(segment.field_words for segment in self.segments)

    def _weighed(self, documents: Array, counts: Array) -> Postings:
        saturation, divisors = counts.astype(np.float32), self._length_norms.take(documents)
        divisors += saturation
        saturation *= np.float32(K1 + 1)
        saturation /= divisors
        documents.flags.writeable = saturation.flags.writeable = False
        return Postings(documents, saturation)

    @cached_property
    def _linked(self) -> tuple[Array, Array]:
        """The present number of each article that the links were read for, and a mask of those that are still here."""
        return places_in(self.column("id"), self.whole["links.id"].astype(np.int64))

    @cached_property
    def _average_length(self) -> float:
        """Stop words are left out."""
        lengths = self.column("length")
        return float(lengths.mean()) if lengths.any() else 1.0

    @cached_property
    def _length_norms(self) -> Array:
        norms: Array = np.multiply(self.column("length"), K1 * B / self._average_length, dtype=np.float32)
        norms += np.float32(K1 * (1 - B))
        return norms

    @cached_property
    def _usual_uses(self) -> float:
        return float((self.column("length").sum() + 1) / (sum(one.variety for one in self.segments) + 1))


def open_segment(root: Path, pack: Pack, deleted: str | None = None) -> Segment:
    arrays = open_pack(root, pack)
    bits = np.frombuffer(base64.b64decode(deleted or ""), np.uint8)
    return Segment(arrays, np.unpackbits(bits, count=len(arrays["documents.id"])) == 0 if deleted else None)


def deleted_bits(live: Array) -> str:
    return base64.b64encode(np.packbits(~live).tobytes()).decode()


def manifest_version(root: Path) -> tuple[int, int, int] | None:
    """It changes with every build, and is cheaper to ask for than the manifest is to read."""
    try:
        status = (root / MANIFEST_NAME).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
