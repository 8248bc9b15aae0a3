"""What an article gains by a heading with the query's words, and which of its sections answers best."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array, firsts_of_runs
from indexer.model.mapped import Model, bm25_saturation
from indexer.model.sections import Sections
from indexer.query.words import QueryWord
from indexer.ranking.scores import Scores
from indexer.ranking.textbook import idf_of

HEADING = 0.2  # a little less than a title
# In tokens. A word says less of a longer heading, such as a function with all its parameters.
_USUAL_HEADING, _USUAL_SECTION = 4, 150
# Lower than BM25's k1, so that a section with more of the words beats one that repeats a few.
_REPEATS = 0.5
_IN_ITS_HEADING = 0.7


class Found(NamedTuple):
    """One of the query's words in one article."""

    places: list[int]  # among the tokens of the text
    weight: float
    is_in_title: bool


class Stretch(NamedTuple):
    section: int | None  # None for what stands before the first
    offset: int  # in characters
    first: int  # token
    stop: int


def add_headings(scores: Scores, model: Model, words: Sequence[QueryWord]) -> None:
    """Only an article's best heading counts, so many headings are no advantage."""
    for segment in model.segments:
        if (sections := segment.sections) is None:
            continue
        numbers = [(word, number) for word in words for number in segment.terms.numbers_of(word.terms)]
        lists = [sections.headed_by(number) for _, number in numbers]
        if not any(map(len, lists)):
            continue
        weights = np.repeat([word.weight * idf_of(model, word) for word, _ in numbers], list(map(len, lists)))
        matching, which = np.unique(np.concatenate(lists), return_inverse=True)
        amounts = HEADING * np.bincount(which, weights) * _brevity(sections.heading_lengths.take(matching))
        firsts = firsts_of_runs(documents := sections.documents.take(matching))
        scores.add("headings", *model.numbered(segment, documents.take(firsts), np.maximum.reduceat(amounts, firsts)))


def _brevity(lengths: Array) -> Array:
    return bm25_saturation(np.ones(1), np.maximum(lengths / _USUAL_HEADING, 1))


def best_stretch(sections: Sections, own: slice, found: Sequence[Found], length: int) -> Stretch:
    """Of an article's `own` sections and its opening, whose heading is the title. The earliest wins a tie."""
    edges = np.concatenate([[0], sections.first_tokens[own], [length]], dtype=np.int64)
    headings = np.concatenate([[0], sections.heading_lengths[own]], dtype=np.int64)
    places = np.array([place for one in found for place in one.places])
    stretches, shape = edges.searchsorted(places, side="right") - 1, (len(found), len(headings))
    cells = np.arange(len(found)).repeat([len(one.places) for one in found]) * len(headings) + stretches
    counts = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    is_in_heading = np.zeros(shape)
    is_in_heading.flat[cells[places < (edges[:-1] + headings).take(stretches)]] = 1
    is_in_heading[:, 0] = [one.is_in_title for one in found]
    norms = _REPEATS * (1 + (edges[1:] - edges[:-1]) / _USUAL_SECTION) / 2
    merits = counts * (1 + _REPEATS) / (counts + norms) + _IN_ITS_HEADING * is_in_heading * _brevity(headings)
    best = int(np.argmax(np.array([one.weight for one in found]) @ merits * counts.any(axis=0)))
    # A heading with nothing under it but the next one is shown with that one's text.
    stop = edges.item(best + 1)
    return Stretch(
        own.start + best - 1 if best else None,
        sections.first_characters.item(own.start + best - 1) if best else 0,
        edges.item(best),
        stop if stop - edges.item(best) > headings.item(best) else length,
    )
