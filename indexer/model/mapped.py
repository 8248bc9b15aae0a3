"""A model, opened for reading. docs/indexing.md describes its files."""

import json
import zlib
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from indexer.analysis import ANALYSIS_VERSION
from indexer.analysis.stemming import ANALYSES, analysis_of, term_of
from indexer.errors import IndexerError
from indexer.model.arrays import Array, StringTable, map_array
from indexer.model.manifest import DamagedModelError, Manifest, read_manifest

NO_DATE = np.iinfo(np.int64).min
NO_DAY = 0
ABSENT = -1
KEY_TERMS = 48


def address_hash(url: str) -> int:
    return zlib.crc32(url.encode(errors="replace"))


class Postings:
    """For each key (a word, term or feature number), its documents in rising order and a weight in each."""

    def __init__(self, arrays: dict[str, Array], name: str) -> None:
        self.starts = arrays[f"{name}.starts"]
        self.documents = arrays[f"{name}.documents"]
        self.weights = arrays[f"{name}.weights"]

    def __getitem__(self, key: int) -> tuple[Array, Array]:
        start, stop = self.starts[key : key + 2].tolist()
        return self.documents[start:stop], self.weights[start:stop]


class Model:
    """Every file is mapped on opening, so a reader carries on unharmed when a new build removes its folder."""

    def __init__(self, root: Path, manifest: Manifest) -> None:
        self.root = root
        self.manifest = manifest
        self.size = manifest.documents
        self.analysis_version = manifest.analysis_version
        self.stop_words = {analysis: frozenset(words) for analysis, words in manifest.stop_words.items()}
        self.vector_stop_words = {analysis: frozenset(words) for analysis, words in manifest.vector_stop_words.items()}
        folder = root / manifest.folder
        self.arrays = arrays = {name: map_array(folder / name, entry) for name, entry in manifest.files.items()}

        self.words = StringTable(arrays, "words")
        self.terms = StringTable(arrays, "terms")
        self.features = StringTable(arrays, "features")
        self.sites = StringTable(arrays, "sites")
        self.languages = StringTable(arrays, "languages")
        self.texts = StringTable(arrays, "texts")
        self._records = StringTable(arrays, "records")
        self.word_postings = Postings(arrays, "word_postings")
        self.term_postings = Postings(arrays, "term_postings")
        self.cosine_postings = Postings(arrays, "cosine_postings")
        self.word_terms = {analysis: arrays[f"word_terms.{analysis}"] for analysis in self.stop_words}
        self.hosts = StringTable(arrays, "hosts")
        self.anchor_terms = StringTable(arrays, "anchor_terms")
        self.anchor_postings = Postings(arrays, "anchor_postings")
        self.thesaurus_keys = StringTable(arrays, "thesaurus.keys")
        self.thesaurus_values = StringTable(arrays, "thesaurus.values")
        self.key_terms = arrays["key_terms.terms"].reshape(-1, KEY_TERMS)
        self.key_weights = arrays["key_terms.weights"].reshape(-1, KEY_TERMS)
        self.idf = arrays["features.idf"]

    @classmethod
    def open(cls, root: Path) -> "Model":
        manifest = read_manifest(root, ANALYSIS_VERSION)
        while True:
            try:
                return cls(root, manifest)
            except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
                tried, manifest = manifest, read_manifest(root, ANALYSIS_VERSION)
                if manifest.folder != tried.folder:
                    continue  # A build finished between reading the manifest and mapping the files.
                if isinstance(error, FileNotFoundError):
                    raise DamagedModelError(root, f"{Path(error.filename).name} is missing") from error
                if isinstance(error, OSError):
                    raise IndexerError(f"Cannot read the model in {root} ({error}). Check that file.") from error
                raise DamagedModelError(root, error) from error

    def term(self, word: str, analysis: str) -> str:
        """The term of any word. Only a word that no article of that analysis holds needs a stemmer."""
        number = self.words.find(word)
        if number is not None and (term := int(self.word_terms[analysis][number])) != ABSENT:
            return self.terms[term]
        stems = self.manifest.stems.get(analysis, {})
        return term_of(word, analysis, self.stop_words[analysis], stems, self.analysis_version)

    def frequency(self, term: int) -> int:
        start, stop = self.term_postings.starts[term : term + 2].tolist()
        return int(stop - start)

    def word_of(self, term: int) -> str:
        """The commonest word with this term."""
        return self.words[int(self.arrays["terms.word"][term])]

    def relative_lengths(self, documents: Array) -> Array:
        lengths: Array = self.arrays["documents.length"][documents] / self.manifest.average_length
        return lengths

    def document_at(self, url: str) -> int | None:
        """By its own address, or by that of a copy."""
        for document in self.arrays["addresses.document"][self.arrays["addresses.hash"] == address_hash(url)].tolist():
            record = self.record(document)
            if url in (record["url"], *record.get("also_at", ())):
                return int(document)
        return None

    def language(self, document: int) -> str | None:
        return self.languages[int(self.arrays["documents.language"][document])] or None

    @cached_property
    def has_links(self) -> bool:
        return bool(self.arrays["documents.pagerank"].any())

    def record(self, document: int) -> dict[str, Any]:
        record: dict[str, Any] = json.loads(self._records[document])
        return record

    def tokens(self, document: int) -> Array:
        """A document's word numbers in order: its title, then its text."""
        start, stop = self.arrays["tokens.starts"][document : document + 2].tolist()
        return self.arrays["tokens.words"][start:stop]

    def positions(self, word: int) -> Array:
        """Where a word stands in the collection's token stream, in rising order."""
        start, stop = self.arrays["word_positions.starts"][word : word + 2].tolist()
        return self.arrays["word_positions.positions"][start:stop]

    def title_length(self, document: int) -> int:
        return int(self.arrays["documents.title_length"][document])

    def analysis(self, document: int) -> str:
        return analysis_of(self.language(document))

    def analysed_as(self, analysis: str) -> Array:
        """A mask of the documents that an analysis was applied to."""
        mask: Array = self.arrays["documents.analysis"] == ANALYSES.index(analysis)
        return mask

    def expired(self, now: float) -> Array:
        documents, times = self._by_expiry
        return documents[: times.searchsorted(int(now), side="right")]

    @cached_property
    def _by_expiry(self) -> tuple[Array, Array]:
        expires = self.arrays["documents.expires"]
        documents = np.flatnonzero(expires != NO_DATE)
        documents = documents[expires[documents].argsort()]
        return documents, expires[documents]
