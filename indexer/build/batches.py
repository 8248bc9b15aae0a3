"""Articles with their tokens, a few at a time: analysed afresh, or read back from a segment for a merge."""

import json
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from indexer.analysis.tokens import respelled, written_tokens
from indexer.build.parallel import map_on_cores
from indexer.build.repeats import without_most_repeats
from indexer.io.outline import carried
from indexer.io.views import Article
from indexer.model.arrays import Array
from indexer.model.packs import let_go
from indexer.model.segment import Segment
from indexer.model.strings import Strings

BATCH_CHARACTERS = 4_000_000
BATCH_ARTICLES = 4096
_BATCH_TOKENS = 400_000
_composed = partial(unicodedata.normalize, "NFC")


class Numbering:
    """Numbers for strings, in order of first appearance."""

    def __init__(self) -> None:
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)

    def numbers(self, strings: Sequence[str]) -> Array:
        return np.fromiter(map(self._numbers.__getitem__, strings), np.int32, len(strings))

    def strings(self) -> list[str]:
        return list(self._numbers)


class Tokens(NamedTuple):
    words: list[str]
    tokens: Array  # places in `words`, article after article
    sizes: Array
    title_lengths: Array


class Batch(NamedTuple):
    articles: list[Article]  # without their texts
    texts: list[bytes]  # in UTF-8, as a str with one curly quote takes twice the memory
    tokens: Tokens


def analysed(articles: Iterable[Article]) -> Iterator[Batch]:
    waiting: deque[tuple[list[Article], list[bytes]]] = deque()

    def tasks() -> Iterator[list[bytes]]:
        for some in _in_chunks(articles):
            texts = [_composed(one.text).encode() for one in some]
            waiting.append((list(map(_without_text, some, texts)), texts))
            yield [part for one, text in zip(some, texts, strict=True) for part in (one.title.encode(), text)]

    for tokens in map_on_cores(tokenise_all, tasks(), lambda texts: sum(map(len, texts)) / BATCH_CHARACTERS):
        yield Batch(*waiting.popleft(), tokens)


def _without_text(article: Article, stored: bytes) -> Article:
    """Its outline is made to fit the text as the model stores it."""
    outline = article.outline and carried(article.outline, article.text, stored.decode(), _composed)
    return article._replace(text="", outline=outline)


def tokenise_all(texts: Sequence[bytes]) -> Tokens:
    """A worker's share: each article's title, then its text."""
    lines, counts = [], []
    for text in texts:
        counts.append(len(found := written_tokens(text.decode())))
        lines.append("\n".join([*found, ""]).encode())
    written, places = without_most_repeats(b"".join(lines))
    words, sizes = Numbering(), np.array(counts, np.int64)
    tokens = words.numbers(respelled(written))[places]
    return Tokens(words.strings(), tokens, sizes[::2] + sizes[1::2], sizes[::2])


def read_back(segment: Segment) -> Iterator[Batch]:
    """Its live articles, with no analysis."""
    live, words, languages = segment.live_documents, segment.words.all(), Strings(segment.arrays, "languages").all()
    shares = np.diff(segment.token_starts)[live] / _BATCH_TOKENS + 1 / BATCH_ARTICLES
    _, firsts = np.unique(np.cumsum(shares).astype(int), return_index=True)
    for first, stop in pairwise([*firsts.tolist(), len(live)]):
        documents = live[first:stop]
        places, sizes = segment.places_of(documents)
        used, tokens = np.unique(segment.words_at(places), return_inverse=True)
        columns = {name: segment.arrays[f"documents.{name}"][documents] for name in ("id", "stamp", "language")}
        articles = []
        for document, number, stamp, language in zip(
            *(one.tolist() for one in (documents, *columns.values())), strict=True
        ):
            known = {
                "title": "",
                "text": "",
                "site": "",
                "also_at": [],
                "id": number,
                "stamp": stamp,
                "language": languages[language],
                "outline": segment.outline(document),
            }
            known |= json.loads(segment.records[document])
            articles.append(Article._make(map(known.get, Article._fields)))
        title_lengths = segment.arrays["documents.title_length"][documents]
        texts = [segment.texts[document].encode() for document in documents.tolist()]
        yield Batch(articles, texts, Tokens([words[word] for word in used.tolist()], tokens, sizes, title_lengths))
        let_go(segment.arrays)


def _in_chunks(articles: Iterable[Article]) -> Iterator[list[Article]]:
    chunk: list[Article] = []
    characters = 0
    for article in articles:
        chunk.append(article)
        characters += len(article.url) + len(article.title) + len(article.text)
        if characters >= BATCH_CHARACTERS or len(chunk) == BATCH_ARTICLES:
            yield chunk
            chunk, characters = [], 0
    if chunk:
        yield chunk
