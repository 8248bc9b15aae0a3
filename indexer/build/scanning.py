"""The only pass over the articles. It turns their text into a stream of word numbers."""

import time
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.build.documents import DocumentWriter
from indexer.build.numbering import Numbering, Tokenised, tokenise_all
from indexer.build.parallel import map_on_cores
from indexer.build.reuse import Earlier, digest_of
from indexer.io.views import Article
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import ABSENT

CHUNK_CHARACTERS = 2_000_000
_REPORT_SECONDS = 5


class Scan(NamedTuple):
    """What the later steps need. The token stream itself is in the scratch array `tokens`."""

    words: list[str]  # as the scratch stream numbers them: the earlier model's, then new ones as they appeared
    used_in: Array  # a row for each of ANALYSES, which is true for the words that its articles hold
    starts: Array  # where each document starts in the stream, and where the last one ends
    analyses: Array  # for each document, its place in ANALYSES
    languages: dict[str, int]
    analysed: int  # articles that the earlier model did not have


class _Chunk(NamedTuple):
    analyses: Array
    earlier: Array  # each article's number in the earlier model, or ABSENT


def scan_articles(
    articles: Iterable[Article],
    earlier: Earlier,
    output: ArrayWriter,
    scratch: ArrayWriter,
    report: Callable[[str], None],
) -> Scan:
    documents, stream = DocumentWriter(output), _Stream(earlier, output, scratch)
    waiting: deque[_Chunk] = deque()

    def tasks() -> Iterator[list[str]]:
        reported = time.monotonic()
        for some in _in_chunks(articles):
            texts = [unicodedata.normalize("NFC", article.text) for article in some]
            encoded = [text.encode() for text in texts]
            digests = np.array([digest_of(one.title, text) for one, text in zip(some, encoded, strict=True)], np.uint64)
            output.append("documents.digest", digests, "<u8")
            waiting.append(chunk := _Chunk(documents.add(some, encoded), earlier.find(digests)))
            if time.monotonic() - reported > _REPORT_SECONDS:
                report(f"Read {documents.languages.total():,} articles")
                reported = time.monotonic()
            yield [part for n in np.flatnonzero(chunk.earlier == ABSENT).tolist() for part in (some[n].title, texts[n])]

    for tokenised in map_on_cores(tokenise_all, tasks(), lambda texts: sum(map(len, texts)) / CHUNK_CHARACTERS):
        stream.add(waiting.popleft(), tokenised)
    documents.finish()
    return stream.finish(dict(documents.languages.most_common()))


class _Stream:
    def __init__(self, earlier: Earlier, output: ArrayWriter, scratch: ArrayWriter) -> None:
        self._earlier, self._output, self._scratch = earlier, output, scratch
        self._words = Numbering()
        self._words.numbers(earlier.words)
        self._used_in = np.zeros((len(ANALYSES), 0), bool)
        self._sizes = [np.zeros(1, np.int64)]
        self._analyses: list[Array] = []
        self._analysed = 0

    def add(self, chunk: _Chunk, new: Tokenised) -> None:
        is_new, old = chunk.earlier == ABSENT, self._earlier.tokens(chunk.earlier[chunk.earlier != ABSENT])
        title_lengths, sizes = np.zeros((2, len(is_new)), np.int64)
        title_lengths[is_new], title_lengths[~is_new] = new.sizes[::2], old.title_lengths
        sizes[is_new], sizes[~is_new] = new.sizes[::2] + new.sizes[1::2], old.sizes
        tokens, token_is_new = np.empty(sizes.sum(), np.int32), is_new.repeat(sizes)
        tokens[token_is_new], tokens[~token_is_new] = self._words.numbers(new.words)[new.tokens], old.tokens
        if len(self._words) > self._used_in.shape[1]:
            self._used_in = np.pad(self._used_in, ((0, 0), (0, len(self._words))))
        self._used_in[chunk.analyses.repeat(sizes), tokens] = True
        self._scratch.append("tokens", tokens, "<i4")
        self._output.append("documents.title_length", title_lengths, "<i4")
        self._sizes.append(sizes)
        self._analyses.append(chunk.analyses)
        self._analysed += int(np.count_nonzero(is_new))

    def finish(self, languages: dict[str, int]) -> Scan:
        starts, analyses = np.cumsum(np.concatenate(self._sizes)), np.concatenate(self._analyses)
        words = self._words.strings()
        return Scan(words, self._used_in[:, : len(words)], starts, analyses, languages, self._analysed)


def _in_chunks(articles: Iterable[Article]) -> Iterator[list[Article]]:
    """At least one chunk, so that an empty collection gets all its files too."""
    chunk: list[Article] = []
    characters = 0
    for article in articles:
        if characters >= CHUNK_CHARACTERS:
            yield chunk
            chunk, characters = [], 0
        chunk.append(article)
        characters += len(article.url) + len(article.title) + len(article.text)
    yield chunk
