"""Picks the passage of a hit that shows most of the query, and finds the matches in it."""

import re
from itertools import islice
from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.analysis.tokens import token_spans, tokenize
from indexer.io.printing import printable
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.segment import Segment
from indexer.query.words import QueryWord

_WINDOW = 32  # tokens
_LEAD = 6  # tokens shown before the first match
_STRIDES = (400, 80)  # characters
_LONGEST = 400  # characters
_BLANK = re.compile(r"[\s。、，](?!(?<=\. )\w\.)")  # but for one between initials, which are one token


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]


def make_snippet(model: Model, document: int, words: list[QueryWord], related: list[QueryWord]) -> Snippet:
    """`related` words are looked for only where none of `words` is found."""
    segment, number = model.locate(document)
    tokens = segment.tokens(number)[segment.arrays["documents.title_length"].item(number) :]
    terms = segment.word_terms[ANALYSES[segment.arrays["documents.analysis"].item(number)]][tokens]
    places = _places(segment, terms, words)
    wanted = ((word.text, list(map(segment.words.find, word.forms))) for word in words if word.forms)
    phrases = {text: found for text, numbers in wanted if len(found := _phrase_places(tokens, numbers))}
    if not places and not phrases:
        places = _places(segment, terms, related)
    first = _best_start([*places, *phrases.values()], len(tokens))
    passage = _passage(segment.texts[number], first, len(tokens), model.analysis_version)
    shown = {word for found in places for word in tokens[found].tolist()}
    matches = {segment.words[word] for word in shown}
    spans = list(token_spans(passage, model.analysis_version))
    marked = {span[1:] for span in spans if span[0] in matches}
    for phrase in map(str.split, phrases):
        for run in zip(*(spans[step:] for step in range(len(phrase))), strict=False):
            if run[0][0] == phrase[0] and [token for token, _, _ in run] == phrase:
                marked.update((start, end) for _, start, end in run)
    return Snippet(passage, sorted(marked))


def _places(segment: Segment, terms: Array, words: list[QueryWord]) -> list[Array]:
    wanted = (segment.terms.find(term) for word in words if not word.forms for term in word.terms)
    return [found for term in wanted if term is not None and len(found := (terms == term).nonzero()[0])]


def _phrase_places(tokens: Array, numbers: list[int | None]) -> Array:
    """None is a word that the segment lacks, and equals no token."""
    places: Array = (tokens[: max(0, len(tokens) + 1 - len(numbers))] == numbers[0]).nonzero()[0]
    for step, number in enumerate(numbers[1:], 1):
        places = places[tokens[places + step] == number]
    return places


def _best_start(places: list[Array], length: int) -> int:
    """The earliest window with the most distinct query words; repeats only break ties."""
    if not places:
        return 0
    starts = np.sort(np.concatenate(places))
    ends = starts + (_WINDOW - _LEAD)
    merit = (starts.searchsorted(ends) - np.arange(len(starts))) / _WINDOW
    for found in places:
        merit += found.searchsorted(ends) > found.searchsorted(starts)
    return max(0, min(int(starts[merit.argmax()]) - _LEAD, length - _WINDOW))


def _passage(text: str, first: int, length: int, version: int) -> str:
    """The text of the window that starts at token number `first`, on one line."""
    # No token spans a blank, so the text before the window can be counted quickly, a piece at a time.
    offset = skipped = 0
    for stride in _STRIDES:
        while (stop := _next_blank(text, offset + stride)) < len(text) and first:
            count = len(tokenize(text[offset:stop], version))
            if skipped + count > first:
                break
            offset, skipped = stop, skipped + count
    region = text[offset : _next_blank(text, stop + _LONGEST)]
    spans = token_spans(region, version)
    starts = [start for _, start, _ in islice(spans, first - skipped, first - skipped + _WINDOW + 1)]
    start = starts[0] if first and starts else 0
    end = starts[_WINDOW] if len(starts) > _WINDOW else len(region)
    passage = " ".join(printable(region[start:end]).split())
    is_cut = first + _WINDOW < length or len(passage) > _LONGEST or offset + end < len(text)
    return "… " * (first > 0) + passage[:_LONGEST] + " …" * is_cut


def _next_blank(text: str, offset: int) -> int:
    blank = _BLANK.search(text, offset)
    return blank.start() if blank else len(text)
