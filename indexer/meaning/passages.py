"""Splits an article into the passages that are encoded, at its headings and paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

PASSAGE_WORDS = 170
MOST_PASSAGES = 32
MOST_TOKENS = 512  # of a passage with its title and heading; the encoder reads no further
HEADING_WORDS = 12
TITLE_CHARACTERS = 200
# A heading begins a new passage once the one before it is this full.
_SHARE_BEFORE_A_HEADING = 0.35
# Text without spaces, such as code or Chinese, counts as a word for each so many characters.
_CHARACTERS_OF_A_WORD = 8
# Vectors are kept only while this stays the same. Raise the first number when the code splits in another way.
RULES = f"1-{PASSAGE_WORDS}-{MOST_PASSAGES}-{MOST_TOKENS}-{HEADING_WORDS}-{TITLE_CHARACTERS}-{_SHARE_BEFORE_A_HEADING}"

_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_SENTENCE = re.compile(r"\S.*?(?:[.!?…][\"'”\u2019)]*(?=\s)|[。\uff01\uff1f]|$)")
_WORD = re.compile(r"\S{1,80}")
_CLOSING = tuple('.!?,;:…。\uff01\uff1f"”){}')

Span = tuple[int, int]


class Passage(NamedTuple):
    start: int  # in characters of the text
    end: int
    heading: str  # the nearest at or before its start, or ""
    encoded: str  # what the encoder reads: the title, the heading and the passage, a line each


class _Piece(NamedTuple):
    start: int
    end: int
    words: float


def split(
    title: str, text: str, headings: Sequence[Span] | None = None, most: int | None = MOST_PASSAGES
) -> list[Passage]:
    """In order, without overlap. Of more than `most`, that many are taken at even steps, the first included.

    `headings` has the start and end of each, in order. Without it, a short line with no closing punctuation is one.
    An article with only a title has one empty passage.
    """
    lines = [_piece(text, *line.span()) for line in _LINE.finditer(text)]
    headings = _likely_headings(text, lines) if headings is None else headings
    starts = [start for start, _ in headings]
    spans = list(_gathered([piece for line in lines for piece in _fitting(text, line)], set(starts)))
    if most is not None and len(spans) > most:
        spans = [spans[step * len(spans) // most] for step in range(most)]
    title = title.strip()[:TITLE_CHARACTERS]
    passages = []
    for start, end in spans or [(0, 0)] * bool(title):
        place = bisect_right(starts, start) - 1
        heading = text[slice(*headings[place])][:TITLE_CHARACTERS] if place >= 0 else ""
        body = text[start:end]
        context = (line for line in dict.fromkeys((title, heading)) if line != body.partition("\n")[0])
        passages.append(Passage(start, end, heading, "\n".join(filter(None, (*context, body)))))
    return passages


def _piece(text: str, start: int, end: int) -> _Piece:
    return _Piece(start, end, max(len(text[start:end].split()), (end - start) / _CHARACTERS_OF_A_WORD))


def _likely_headings(text: str, lines: Sequence[_Piece]) -> list[Span]:
    """Items of a list and cells of a table are short too, so a heading must have prose after it."""
    is_short = [one.words <= HEADING_WORDS and not text.endswith(_CLOSING, one.start, one.end) for one in lines]
    return [
        (line.start, line.end)
        for line, short, next_is_short in zip(lines, is_short, is_short[1:], strict=False)
        if short and not next_is_short and text[line.start].isalnum()
    ]


def _fitting(text: str, piece: _Piece, cuts: Sequence[re.Pattern[str]] = (_SENTENCE, _WORD)) -> Iterator[_Piece]:
    """A paragraph that is too long for a passage falls into sentences, and such a sentence into words."""
    if piece.words <= PASSAGE_WORDS or not cuts:
        yield piece
        return
    for part in cuts[0].finditer(text, piece.start, piece.end):
        yield from _fitting(text, _piece(text, *part.span()), cuts[1:])


def _gathered(pieces: Sequence[_Piece], heading_starts: set[int]) -> Iterator[Span]:
    """A section's passages are of about one size, so that its last is no scrap."""
    for section in _sections(list(_with_headings(pieces, heading_starts)), heading_starts):
        left = sum(piece.words for piece in section)
        start, end, words = section[0].start, section[0].start, 0.0
        for piece in section:
            even_share = left / ceil(left / PASSAGE_WORDS)
            if words > HEADING_WORDS and (words >= even_share or words + piece.words > PASSAGE_WORDS):
                yield start, end
                start, left, words = piece.start, left - words, 0.0
            end, words = piece.end, words + piece.words
        yield start, end


def _with_headings(pieces: Sequence[_Piece], heading_starts: set[int]) -> Iterator[_Piece]:
    """A heading is joined to what follows it, so that no passage ends on one."""
    heading: _Piece | None = None
    for piece in pieces:
        if heading:
            yield _Piece(heading.start, piece.end, heading.words + piece.words)
            heading = None
        elif piece.start in heading_starts and piece.words <= HEADING_WORDS:
            heading = piece
        else:
            yield piece
    if heading:
        yield heading


def _sections(pieces: Sequence[_Piece], heading_starts: set[int]) -> Iterator[Sequence[_Piece]]:
    """A short section stays with the next."""
    first, words = 0, 0.0
    for number, piece in enumerate(pieces):
        if piece.start in heading_starts and words >= _SHARE_BEFORE_A_HEADING * PASSAGE_WORDS:
            yield pieces[first:number]
            first, words = number, 0.0
        words += piece.words
    if pieces:
        yield pieces[first:]
