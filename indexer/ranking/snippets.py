"""Picks the passage of a hit that shows most of the query, and finds the matches in it."""

import re
from bisect import bisect_left
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.analysis.tokens import token_spans, written_tokens
from indexer.io.printing import printable
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.segment import Segment
from indexer.query.words import QueryWord
from indexer.ranking.sections import Found, Stretch, best_stretch
from indexer.ranking.textbook import bm25_idf, idf_of

_WINDOW = 32  # tokens
_LEAD = 6  # tokens shown before the first match
_SHORTEST_STRIDE = 50  # characters
_CAUTION = 0.85  # of the way to the window, by the mean length of a token
_LONGEST, _OF_A_PASSAGE = 400, 300  # characters
_BEFORE, _AFTER = "… ", " …"
_BLANK = re.compile(r"[\s。、，](?!(?<=\. )\w\.)")  # but for one between initials, which are one token


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    section: int | None  # its number in the segment


class _Sought:
    """Some of a query's words, as one segment knows them."""

    def __init__(self, segment: Segment, words: list[QueryWord]) -> None:
        self._segment, self._words = segment, words
        phrases = {word.forms: segment.words.numbers_of(word.forms) for word in words if word.forms}
        self._terms = segment.terms.numbers_of(term for word in words if not word.forms for term in word.terms)
        self._phrases = {forms: numbers for forms, numbers in phrases.items() if len(numbers) == len(forms)}
        self._is_term, self._is_first = np.zeros(len(segment.terms) + 1, bool), np.zeros(len(segment.words), bool)
        self._is_term[self._terms] = True
        self._is_first[[numbers[0] for numbers in self._phrases.values()]] = True

    def terms_in(self, terms: Array) -> list[list[int]]:
        """The places of each term that occurs."""
        places: dict[int, list[int]] = {}
        for place in self._is_term.take(terms).nonzero()[0].tolist():
            places.setdefault(terms.item(place), []).append(place)
        return [places[term] for term in self._terms if term in places]

    @cached_property
    def words_of_terms(self) -> dict[int, QueryWord]:
        """A term that several words share is the first one's."""
        find = self._segment.terms.find
        pairs = ((find(term), word) for word in reversed(self._words) if not word.forms for term in word.terms)
        return {number: word for number, word in pairs if number is not None}

    def phrases_in(self, tokens: Array) -> dict[tuple[str, ...], list[int]]:
        places: dict[tuple[str, ...], list[int]] = {}
        for place in self._is_first.take(tokens).nonzero()[0].tolist() if self._phrases else ():
            for forms, numbers in self._phrases.items():
                if tokens.item(place) == numbers[0] and tokens[place : place + len(numbers)].tolist() == numbers:
                    places.setdefault(forms, []).append(place)
        return places


class Snippets:
    """For the hits of one query. `related` words are looked for only in a hit that has none of `words`."""

    def __init__(self, model: Model, words: list[QueryWord], related: list[QueryWord]) -> None:
        self._model = model
        self._words, self._related = words, related
        self._sought: dict[Segment, _Sought] = {}

    def of(self, document: int, is_match: bool) -> Snippet:
        """A match by its title or a field alone shows its opening."""
        segment, number = self._model.locate(document)
        title_length, tokens = segment.arrays["documents.title_length"].item(number), segment.tokens(number)
        terms = segment.word_terms[ANALYSES[segment.arrays["documents.analysis"].item(number)]].take(tokens)
        title, terms, tokens = terms[:title_length], terms[title_length:], tokens[title_length:]
        sought = self._sought.get(segment) or self._sought.setdefault(segment, _Sought(segment, self._words))
        places, phrases = sought.terms_in(terms), sought.phrases_in(tokens)
        if not (is_match or places or phrases):
            places = (sought := _Sought(segment, self._related)).terms_in(terms)
        within, stretch = [*places, *phrases.values()], Stretch(None, 0, 0, len(tokens))
        if within and segment.sections and (own := segment.sections.of(number)):
            words, in_title = sought.words_of_terms, title.tolist()
            found = [Found(some, self._weight(words[term := terms.item(some[0])]), term in in_title) for some in places]
            as_typed = {word.forms: word for word in reversed(self._words)}
            found += [Found(some, self._weight(as_typed[forms]), False) for forms, some in phrases.items()]
            stretch = best_stretch(segment.sections, own, found, len(tokens))
            within = [some[bisect_left(some, stretch.first) : bisect_left(some, stretch.stop)] for some in within]
        first = max(stretch.first, min(_best_place(within) - _LEAD, stretch.stop - _WINDOW))
        passage, spans = _passage(segment.texts[number], stretch, first, len(tokens), self._model.analysis_version)
        matches = {segment.words[word] for word in {tokens.item(place) for found in places for place in found}}
        marked = {span for span in spans if span[0] in matches}
        for phrase in phrases:
            for run in zip(*(spans[step:] for step in range(len(phrase))), strict=False):
                if run[0][0] == phrase[0] and tuple(token for token, _, _ in run) == phrase:
                    marked.update(run)
        shift = len(_BEFORE) - spans[0][1] if first and spans else 0  # The passage starts at its first token.
        return Snippet(passage, sorted([(start + shift, end + shift) for _, start, end in marked]), stretch.section)

    def _weight(self, word: QueryWord) -> float:
        """A stand-in or a related word has no readings, by which a typed word's rarity is known."""
        if word.readings:
            return word.weight * idf_of(self._model, word)
        return word.weight * bm25_idf(self._model.size, sum(map(self._model.frequency, word.terms)))

    def of_passage(self, document: int, passage: int) -> Snippet:
        """The opening of a passage that matched by meaning. Any of the query's words in it are marked."""
        held = self._model.meaning.rows_of(document) if self._model.meaning else None
        assert held is not None
        segment, rows = held
        text, start, end = self._model.text(document), segment.starts[rows][passage], segment.ends[rows][passage]
        whole = " ".join(printable(text[start:end].replace("\n", " ")).split())
        shown = whole[: min(_next_blank(whole, _OF_A_PASSAGE), _LONGEST)]
        snippet = _BEFORE * bool(start) + shown + _AFTER * (shown != whole or bool(text[end:].strip()))
        sought = {term for word in self._words if not word.forms for term in word.terms}
        spans = token_spans(snippet, self._model.analysis_version) if sought else ()
        marked = [(first, last) for token, first, last in spans if sought & self._model.terms_of(token)]
        return Snippet(snippet, marked, self._section_at(document, start))

    def _section_at(self, document: int, offset: int) -> int | None:
        segment, number = self._model.locate(document)
        if not segment.sections or not (own := segment.sections.of(number)):
            return None
        begun = int(segment.sections.first_characters[own].searchsorted(offset, side="right"))
        return own.start + begun - 1 if begun else None


def _best_place(places: list[list[int]]) -> int:
    """The first match of the earliest window with the most distinct query words; repeats only break ties."""
    found = sorted([(place, word) for word, several in enumerate(places) for place in several])
    starts, words = [place for place, _ in found], [word for _, word in found]
    best = most = 0
    for at, start in enumerate(starts):
        within = words[at : bisect_left(starts, start + _WINDOW - _LEAD, at)]
        if (merit := len(set(within)) * _WINDOW + len(within)) > most:
            best, most = start, merit
    return best


def _passage(
    text: str, stretch: Stretch, first: int, length: int, version: int
) -> tuple[str, list[tuple[str, int, int]]]:
    """The window that starts at token number `first`, on one line, and its tokens with their spans."""
    size = _WINDOW if stretch.stop == length else min(_WINDOW, stretch.stop - first)
    offset, skipped, beyond = _approach(text, stretch, first, length, version)
    stop = _next_blank(text, beyond + _LONGEST)
    region = " ".join(printable(text[offset:stop].replace("\n", " ")).split())
    spans = list(islice(token_spans(region, version), first - skipped, first - skipped + size + 1))
    start = spans[0][1] if first and spans else 0
    end = spans.pop()[1] if len(spans) > size else len(region)
    passage = region[start:end].rstrip()
    is_cut = first + size < length or len(passage) > _LONGEST or end < len(region) or stop < len(text)
    while spans and spans[-1][2] > start + _LONGEST:
        spans.pop()
    return _BEFORE * (first > 0) + passage[:_LONGEST] + _AFTER * is_cut, spans


def _approach(text: str, stretch: Stretch, first: int, length: int, version: int) -> tuple[int, int, int]:
    """A place just before token number `first`, the number of tokens before that, and a place past the token."""
    # No token spans a blank, so the text can be counted quickly, a piece at a time.
    offset, skipped = stretch.offset, stretch.first
    pace = _CAUTION * len(text) / (length + 1)
    while True:
        stride = max(int(pace * (first - skipped)), _SHORTEST_STRIDE)
        stop = _next_blank(text, offset + stride)
        if first and stop < len(text) and skipped + (count := len(written_tokens(text[offset:stop], version))) <= first:
            offset, skipped = stop, skipped + count
        elif stride > _SHORTEST_STRIDE:
            pace /= 2
        else:
            return offset, skipped, stop


def _next_blank(text: str, offset: int) -> int:
    blank = _BLANK.search(text, offset)
    return blank.start() if blank else len(text)
