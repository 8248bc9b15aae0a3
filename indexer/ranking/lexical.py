"""What `best` adds to BM25 from an article's own words: their forms, their place, and their standing together."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.model.arrays import Array
from indexer.model.mapped import Model, bm25_saturation
from indexer.model.memory import remembered
from indexer.query.expansion import StandIn
from indexer.query.words import QueryReader, QueryWord
from indexer.ranking.scores import Scores
from indexer.ranking.textbook import bm25_idf, idf_of, phrase_postings

# The share of a word's score that needs the word as written. Indonesian stems join far more, names included.
AS_WRITTEN = {"id": 0.4}
AS_WRITTEN_OTHERWISE = 0.08
# A word that articles repeat once they use it is more likely their subject.
BURSTINESS = 0.35
TITLE = 0.25
# Two words alone are most likely a phrase; the more words, the less any pair of them is.
ADJACENT = 10.0
ANCHORS = 0.3
_OPENING_TOKENS = 10
_TOKENS_READ = 3000


def add_words(scores: Scores, model: Model, words: Sequence[QueryWord]) -> None:
    for word in words:
        if not word.terms:
            continue
        idf, main = idf_of(model, word), max(word.terms, key=model.frequency)
        weight = word.weight * (1 + BURSTINESS * (model.burstiness(main) - 1))
        written = model.word_postings(word.text)
        share = AS_WRITTEN.get(main[:2], AS_WRITTEN_OTHERWISE) if len(written.documents) else 0.0
        for term in word.terms:
            documents, saturation = model.term_postings(term)
            scores.add("stems", documents, saturation * np.float32((1 - share) * weight * idf))
        if share:
            documents, saturation = written
            written_idf = bm25_idf(model.size, len(documents))
            if len(word.terms) < sum(one.term is not None for one in word.readings):
                # It is a stop word in another of the collection's languages, whose articles it must not match.
                wanted = [ANALYSES.index(one.analysis) for one in word.readings if one.term in word.terms]
                saturation = saturation * np.isin(model.column("analysis")[documents], wanted)
            scores.add("as written", documents, saturation * np.float32(share * weight * written_idf))


def add_stand_ins(scores: Scores, reader: QueryReader, stand_ins: Sequence[StandIn]) -> list[Array]:
    """Returns lists of the articles with a stand-in that is not loose."""
    groups: dict[tuple[QueryWord, ...], list[StandIn]] = {}
    for one in stand_ins:
        groups.setdefault(one.original, []).append(one)
    found = [_gains(reader, *group) for group in groups.values()]
    for documents, amounts, _ in found:
        scores.add("thesaurus", documents, amounts)
    return [firm for _, _, firm in found]


@remembered(32)
def _gains(reader: QueryReader, *stand_ins: StandIn) -> tuple[Array, Array, Array]:
    """For one of the user's words only its best stand-in counts, and only by what it beats the word itself by.

    Returns the articles that gain, how much, and those with a stand-in that is not loose.
    """
    model, original = reader.model, stand_ins[0].original
    ceiling = sum(idf_of(model, word) for word in original)
    best, firm = np.zeros(model.size, np.float32), [np.zeros(0, np.intp)]
    for one in stand_ins:
        documents, amounts = _postings(reader, one, ceiling)
        np.maximum.at(best, documents, amounts.astype(np.float32, copy=False))
        if not one.is_loose:
            firm.append(documents)
    for word in original:
        for term in word.terms:
            documents, saturation = model.term_postings(term)
            np.subtract.at(best, documents, saturation * np.float32(idf_of(model, word)))
    gaining = np.flatnonzero(best > 0).copy()  # Only an array that owns its content tells its size.
    return gaining, min(word.weight for word in original) * best.take(gaining), np.concatenate(firm)


def _postings(reader: QueryReader, stand_in: StandIn, ceiling: float) -> tuple[Array, Array]:
    model = reader.model
    if len(stand_in.words) > 1:
        documents, saturation = phrase_postings(model, stand_in.words)
    else:
        postings = [_forms_of(model, stand_in.words[0], term) for term in reader.terms_of(stand_in.words[0])]
        documents = np.concatenate([np.zeros(0, np.int32), *(having for having, _ in postings)])
        saturation = np.concatenate([np.zeros(0, np.float32), *(weights for _, weights in postings)])
    # A rare synonym must not outweigh the word that was typed.
    return documents, saturation * stand_in.weight * min(bm25_idf(model.size, len(documents)), ceiling)


def _forms_of(model: Model, word: str, term: str) -> tuple[Array, Array]:
    return model.word_postings(word) if _is_derived(model, word, term) else model.term_postings(term)


def _is_derived(model: Model, word: str, term: str) -> bool:
    """A derived Indonesian synonym has a meaning of its own, so penduduk must not bring in all of duduk."""
    return term.startswith("id:") and term != f"id:{word}" and model.word_frequency(word) > 0


@remembered()
def as_matched(reader: QueryReader, stand_in: StandIn) -> QueryWord:
    """What a snippet may mark of a stand-in: what was scored, and so a phrase only as a whole."""
    model, terms = reader.model, tuple(reader.terms_of(stand_in.words[0]))
    text = " ".join(stand_in.words)
    if len(stand_in.words) == 1 and not any(_is_derived(model, text, term) for term in terms):
        return QueryWord(text, stand_in.weight, (), terms)
    return QueryWord(text, stand_in.weight, (), terms, stand_in.words)


def add_anchors(scores: Scores, model: Model, words: Sequence[QueryWord]) -> None:
    """What other pages call an article."""
    for word in words if model.has_anchors else ():
        for reading in word.readings:
            if not reading.is_stop_word:
                documents, saturation = model.anchor_postings(f"{reading.analysis}:{reading.stem}")
                idf = min(idf_of(model, word), bm25_idf(model.size, len(documents)))
                scores.add("anchors", documents, saturation * np.float32(ANCHORS * word.weight * idf))


def add_places(scores: Scores, model: Model, tokens: Sequence[str], words: Sequence[QueryWord], top: Array) -> Array:
    """Reads only the best articles' tokens. Returns those of them that have the known words side by side as typed."""
    words = [word for word in words if word.terms]
    if not words or not len(top):
        return top[:0]
    slots, rows, offsets = _occurrences(model, words, top)
    idfs = np.array([idf_of(model, word) for word in words])
    opening = offsets < np.maximum(model.column("title_length")[top], _OPENING_TOKENS)[rows]
    in_title = np.zeros((len(top), len(words)))
    in_title[rows[opening], slots[opening]] = 1
    scores.promote("title", top, TITLE * in_title @ (idfs * [word.weight for word in words]))

    slot_of = {word.text: slot for slot, word in enumerate(words)}
    typed = [(place, slot_of[token]) for place, token in enumerate(tokens) if token in slot_of]
    # Apart in this numbering, so that no pair reaches from one article into the next.
    places = rows * (2 * _TOKENS_READ) + offsets
    places_of = [places[slots == slot] for slot in range(len(words))]
    weight, lengths = ADJACENT / len(words) ** 3, model.relative_lengths(top)
    bonus = np.zeros(len(top))
    in_order = np.bincount(rows, minlength=len(top)) > 0
    for (first_place, first), (second_place, second) in pairwise(typed):
        before, after = places_of[first], places_of[second]
        # The stop words that were typed between the two may stand there, or fewer.
        furthest = before + (second_place - first_place)
        together = before[after.searchsorted(furthest, side="right") > after.searchsorted(before + 1)]
        counts = np.bincount(together // (2 * _TOKENS_READ), minlength=len(top))
        bonus += weight * min(idfs[first], idfs[second]) * bm25_saturation(counts, lengths + 1e-6)
        in_order &= counts > 0
    scores.promote("proximity", top, bonus)
    found: Array = top[in_order]
    return found


def _occurrences(model: Model, words: Sequence[QueryWord], top: Array) -> tuple[Array, Array, Array]:
    """For each token of `top` that matches a word: the word's number, the article's place in `top`, and its offset."""
    slot_of = {term: slot for slot, word in enumerate(words) for term in word.terms}
    found = [(top[:0], top[:0], top[:0])]
    for segment, rows, documents in model.by_segment(top):
        if known := sorted((n, slot) for term, slot in slot_of.items() if (n := segment.terms.find(term)) is not None):
            terms, slots = zip(*known, strict=True)
            which, places, offsets = segment.occurrences(terms, documents, _TOKENS_READ)
            found.append((np.array(slots).take(which), rows.take(places), offsets))
    slots_found, rows, offsets = map(np.concatenate, zip(*found, strict=True))
    order = rows.argsort(kind="stable")
    return slots_found.take(order), rows.take(order), offsets.take(order)
