"""Takes the tokens of unchanged articles, and the stems of known words, from the model that a build replaces."""

import unicodedata
from collections.abc import Mapping
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import xxhash

from indexer.analysis import ANALYSIS_VERSION
from indexer.build.inverting import ranges
from indexer.errors import IndexerError
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import ABSENT, Model

_CHECKSUM = "analysis.checksum"
_REUSED = (
    "documents.digest",
    "documents.title_length",
    "terms.starts",
    "terms.utf8",
    "tokens.",
    "word_terms.",
    "words.",
)
_READ_BYTES = 2**20


class Tokens(NamedTuple):
    tokens: Array
    sizes: Array
    title_lengths: Array


def digest_of(title: str, text: bytes) -> int:
    """Articles are known by their content, which holds even for a database that was restored or copied."""
    return xxhash.xxh3_64_intdigest(text, xxhash.xxh3_64_intdigest(title.encode()))


def write_checksum(output: ArrayWriter) -> None:
    output.append(_CHECKSUM, [_checksum(output.folder)], "<u8")


class Earlier:
    """Without a model it knows nothing, and everything is analysed."""

    def __init__(self, model: Model | None = None) -> None:
        self._model = model
        self.words = _strings(model, "words") if model else []
        digests = model.arrays["documents.digest"] if model else np.zeros(0, np.uint64)
        self._order = digests.argsort()
        self._digests = digests[self._order]

    @classmethod
    def open(cls, root: Path) -> "Earlier":
        try:
            model = Model.open(root)
            is_sound = model.arrays[_CHECKSUM].tolist() == [_checksum(root / model.manifest.folder)]
        except (IndexerError, KeyError, OSError):
            return cls()
        return cls(model if is_sound and model.analysis_version == ANALYSIS_VERSION else None)

    def close(self) -> None:
        """Its mapped pages would count as the build's memory, and Windows would keep its folder."""
        self._model = None

    def find(self, digests: Array) -> Array:
        """The number of the document with each digest, or ABSENT."""
        if not len(self._digests):
            return np.full(len(digests), ABSENT)
        places = np.minimum(self._digests.searchsorted(digests), len(self._digests) - 1)
        return np.where(self._digests[places] == digests, self._order[places], ABSENT)

    def tokens(self, documents: Array) -> Tokens:
        if not self._model:
            return Tokens(*np.zeros((3, 0), np.int32))
        arrays = self._model.arrays
        firsts = arrays["tokens.starts"][documents]
        sizes = arrays["tokens.starts"][documents + 1] - firsts
        tokens = arrays["tokens.words"].take(ranges(firsts, sizes))
        return Tokens(tokens, sizes, arrays["documents.title_length"][documents])

    def terms(self, analysis: str, stop_words: frozenset[str], stems: Mapping[str, str]) -> dict[str, str]:
        """Each known word's term, unless the user has changed how words become terms."""
        model = self._model
        if not model or (model.stop_words.get(analysis), model.manifest.stems.get(analysis, {})) != (stop_words, stems):
            return {}
        terms, numbers = _strings(model, "terms"), model.word_terms[analysis].tolist()
        return {word: terms[number] for word, number in zip(self.words, numbers, strict=True) if number != ABSENT}


def _strings(model: Model, name: str) -> list[str]:
    content, starts = model.arrays[f"{name}.utf8"].tobytes(), model.arrays[f"{name}.starts"].tolist()
    return [content[start:stop].decode() for start, stop in pairwise(starts)]


def _checksum(folder: Path) -> int:
    """Of every byte that is reused, so that damage is not handed on, and of the libraries that made them."""
    checksum = xxhash.xxh3_64(f"{unicodedata.unidata_version} {version('PySastrawi')} {version('PyStemmer')}".encode())
    for path in sorted(path for path in folder.iterdir() if path.name.startswith(_REUSED)):
        with path.open("rb") as file:
            while some := file.read(_READ_BYTES):
                checksum.update(some)
    return checksum.intdigest()
