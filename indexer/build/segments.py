"""Makes segments from batches of articles, and chooses the ones to merge. One is held in memory at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.build.batches import Batch, Numbering
from indexer.build.documents import packed_documents
from indexer.build.key_terms import packed_key_terms
from indexer.build.lexicon import TermRules, make_lexicon
from indexer.build.postings import Counts, count_terms, count_words, packed_tokens
from indexer.build.sections import headings_in, packed_heading_terms
from indexer.io.views import Article
from indexer.model.arrays import Array, Arrays, narrowest
from indexer.model.segment import MOST_DOCUMENTS, Segment
from indexer.model.strings import Texts

_Part = TypeVar("_Part")

MOST_TOKENS = 12_000_000
MERGED_AT_LEAST = 4
MOST_DELETED = 0.3
# A collection of so few tokens ends each build as one segment, since that takes a moment.
SMALL_COLLECTION = 500_000


class Draft:
    """The articles of a segment that is still to be made."""

    def __init__(self) -> None:
        self.articles: list[Article] = []
        self._texts: list[bytes] = []
        self._words = Numbering()
        self._columns: list[tuple[Array, Array, Array]] = []
        self._token_count = 0

    def has_room_for(self, batch: Batch) -> bool:
        fits = len(self.articles) + len(batch.articles) <= MOST_DOCUMENTS
        return not self.articles or (fits and self._token_count + len(batch.tokens.tokens) <= MOST_TOKENS)

    def add(self, batch: Batch) -> None:
        words, tokens, sizes, title_lengths = batch.tokens
        self.articles += batch.articles
        self._texts += batch.texts
        self._columns.append((self._words.numbers(words)[tokens], sizes, title_lengths))
        self._token_count += len(tokens)

    def packed(self, rules: TermRules, known: Sequence[Segment], neighbours: Sequence[Segment]) -> Arrays:
        """Stems are looked up in the `known` segments. This empties the draft, to spare memory."""
        with ThreadPoolExecutor(1) as thread:  # Compressing and sorting both let go of the interpreter's lock.
            arrays, self.articles = packed_documents(self.articles, self._texts), []
            texts, self._texts = thread.submit(Texts.packed, "texts", self._texts), []
            (tokens, sizes, title_lengths), self._columns = map(np.concatenate, zip(*self._columns, strict=True)), []
            as_met, self._words = self._words.strings(), Numbering()
            order = sorted(range(len(as_met)), key=as_met.__getitem__)
            tokens = np.argsort(order).astype(np.int32)[tokens]
            word_uses = np.bincount(tokens, minlength=len(order))
            arrays |= packed_tokens(tokens, sizes, word_uses) | {"documents.title_length": narrowest(title_lengths)}
            headings = headings_in(arrays, tokens)
            words = count_words(tokens, sizes, len(order))
            del tokens
        arrays |= texts.result()

        analyses = arrays["documents.analysis"][words.documents]
        used_in = np.zeros((len(ANALYSES), len(order)), bool)
        used_in[analyses, words.keys] = True
        lexicon = make_lexicon([as_met[number] for number in order], used_in, rules, known)
        terms = count_terms(words, lexicon.word_terms[analyses, words.keys], len(lexicon.keys))
        arrays |= lexicon.arrays | _packed_lists(words, terms, word_uses, lexicon.word_terms, len(lexicon.keys))
        del words
        if headings:
            arrays |= packed_heading_terms(arrays, headings, lexicon.word_terms, len(lexicon.keys))

        terms = terms.only(lexicon.is_content[terms.keys])
        arrays["documents.length"] = narrowest(np.bincount(terms.documents, terms.counts, len(sizes)))
        arrays["documents.variety"] = narrowest(np.bincount(terms.documents, minlength=len(sizes)))
        return arrays | packed_key_terms(terms, len(sizes), lexicon.keys, neighbours)


def drafts(batches: Iterable[Batch]) -> Iterator[Draft]:
    draft = Draft()
    for batch in batches:
        if not draft.has_room_for(batch):
            yield draft
            draft = Draft()
        draft.add(batch)
    if draft.articles:
        yield draft


def _packed_lists(words: Counts, terms: Counts, word_uses: Array, word_terms: Array, term_count: int) -> Arrays:
    has_term = word_terms < term_count
    term_uses = np.bincount(terms.keys, terms.counts, term_count)
    is_its_term = (has_term.sum(axis=0) == 1) & (term_uses[word_terms.min(axis=0)] == word_uses)
    # People are shown a word where the model has a stem.
    commonest, numbers = np.zeros(term_count, np.int64), has_term.nonzero()[1]
    np.maximum.at(commonest, word_terms[has_term], np.bincount(words.keys)[numbers] << 32 | numbers)
    return (
        words.only(~is_its_term[words.keys]).packed("word_postings", len(word_uses))
        | terms.packed("term_postings", term_count)
        | {"terms.word": narrowest(commonest & 0xFFFFFFFF)}
    )


def fullness(segment: Segment) -> float:
    """The share of the largest possible segment that its live articles would take."""
    return max(len(segment.live_documents) / MOST_DOCUMENTS, _live_tokens(segment) / MOST_TOKENS)


def to_merge(segments: Sequence[Segment], is_finishing: bool) -> list[Segment]:
    is_tidy = len(segments) == 1 and segments[0].live is None
    if is_finishing and not is_tidy and sum(map(_live_tokens, segments)) <= SMALL_COLLECTION:
        return list(segments)
    chosen = small_ones(segments, fullness)
    return [one for one in segments if one in chosen or len(one.live_documents) < (1 - MOST_DELETED) * one.size]


def small_ones(parts: Sequence[_Part], share: Callable[[_Part], float]) -> list[_Part]:
    """The smallest ones, once they at least double the largest of them, so an article is rewritten only a few times."""
    small = sorted((one for one in parts if share(one) < 0.5), key=share, reverse=True)
    while len(small) >= MERGED_AT_LEAST and share(small[0]) > sum(map(share, small[1:])):
        del small[0]
    return small if len(small) >= MERGED_AT_LEAST else []


def _live_tokens(segment: Segment) -> int:
    return int(np.diff(segment.token_starts)[segment.live_documents].sum())
