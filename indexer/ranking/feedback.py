"""Steps that draw on other articles (feedback, neighbours), and what keeps them from misleading a short query."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from indexer.model.arrays import Array, firsts_of_runs, ranges
from indexer.model.mapped import Model
from indexer.query.variants import with_endings
from indexer.query.words import QueryWord, is_telling, main_analysis
from indexer.ranking.scores import Scores, top_documents
from indexer.ranking.textbook import bm25_idf

CANDIDATES = 200
FEEDBACK = 0.65  # of the best score
NEIGHBOURS = 0.65
# How fast an article's say in the feedback falls with its score.
TEMPERATURE = 0.05
# Or a far weaker match would speak for a best one whose words no other article shares.
_LEAST_SAY = 1e-5
IDF_POWER = 1.5
_NEAREST = 12
# A column of a matrix costs as much to multiply as the pairs among this many articles.
_HOLDERS_FOR_A_COLUMN = 10
_LONELINESS = 0.1
# An article with none of the query's words needs this share of the best feedback score, and two of its terms.
_RELATED = 0.15
FIRST_PAGE = 10
_PLACES_FOR_OTHER_MEANINGS = (2, 5, 8)
_STRONG_MATCH = 0.6
_UNLIKE = 0.25
# A name or a short phrase that articles hold as typed needs little help from feedback, and must not lose by it.
MOST_EXACT_WORDS = 3
LEFT_BY_EXACT_MATCHES = 0.25


def feedback_terms(model: Model, values: Array, top: Array, count: int) -> tuple[list[str], Array]:
    """The key terms of the best articles, with weights of which the largest is 1."""
    if not len(top):
        return [], top
    say = np.exp((values[top] / values[top[0]] - 1) / TEMPERATURE)
    say[say < _LEAST_SAY] = 0
    keys, their_weights = model.key_terms(top)
    _, firsts, places = np.unique(keys.ravel(), return_index=True, return_inverse=True)
    weights = np.bincount(places, (their_weights * say[:, None]).ravel())
    rows, columns = np.divmod(firsts, keys.shape[1])
    order = top_documents(weights, len(weights))
    terms = map(model.key_term, top[rows[order]].tolist(), columns[order].tolist())
    best = zip(terms, weights[order].tolist(), strict=True)
    chosen = dict(islice((one for one in best if is_telling(model.word_of(one[0]))), count))
    return list(chosen), np.array(list(chosen.values())) / max(chosen.values(), default=1.0)


def term_scores(model: Model, terms: Sequence[str], weights: Array) -> tuple[Array, Array]:
    """Each article's score for weighted terms, and how many of them it holds."""
    found, held = np.zeros(model.size, np.float32), np.zeros(model.size, np.uint8)
    for term, weight in zip(terms, weights.tolist(), strict=True):
        documents, saturation = model.term_postings(term)
        np.add.at(found, documents, saturation * np.float32(weight * bm25_idf(model.size, len(documents)) ** IDF_POWER))
        np.add.at(held, documents, np.uint8(1))
    return found, held


def add_feedback(
    scores: Scores, model: Model, terms: Sequence[str], weights: Array, allowed: Array | None, strength: float
) -> None:
    found, held = term_scores(model, terms, weights)
    if allowed is not None:
        found *= allowed
    if not (most := found.max(initial=0)):
        return
    # Most of a collection holds one of the terms. Only those that would be among the best come in without a match.
    gaining = scores.values > 0
    related = ((found >= _RELATED * most) & (held > 1) & ~gaining).nonzero()[0]
    gaining[related] = True
    found *= np.float32(strength * FEEDBACK * scores.values[scores.top(1)].sum() / most)
    found *= gaining
    scores.add_to_all("feedback", found)
    scores.drop_unless_best(related, CANDIDATES)


def similarities(model: Model, documents: Array, without: Sequence[str] = ()) -> Array:
    """Cosines between articles over their key terms; zero between an article and itself."""
    keys, weights = model.key_terms(documents)
    for key in model.keys_of(without):
        weights[keys == key] = 0
    # The place rides in the low bits, as sorting is faster than an argsort.
    places = (weights.ravel() > 0).nonzero()[0]
    entries = np.sort((keys.take(places).astype(np.int64) << 31) | places)
    firsts, places = firsts_of_runs(entries >> 31), entries & (2**31 - 1)
    holders, size = np.concatenate([firsts[1:], [len(entries)]]) - firsts, len(documents)
    rows, weights = places // keys.shape[1], weights.take(places)

    is_common = holders >= _HOLDERS_FOR_A_COLUMN
    common, counts = ranges(firsts[is_common], holders[is_common]), holders[is_common]
    vectors = np.zeros((size, len(counts)), np.float32)
    vectors[rows.take(common), np.arange(len(counts)).repeat(counts)] = weights.take(common)

    # Each holder of a rarer term is paired with those after it.
    rare = np.flatnonzero((holders > 1) & ~is_common)
    firsts, counts = firsts.take(rare), holders.take(rare) - 1
    earlier = ranges(firsts, counts)
    partners = (firsts + counts).repeat(counts) - earlier
    one, other = earlier.repeat(partners), ranges(earlier + 1, partners)
    products, one, other = weights.take(one) * weights.take(other), rows.take(one), rows.take(other)

    cosines: Array = vectors @ vectors.T
    np.add.at(cosines.ravel(), one * size + other, products)
    np.add.at(cosines.ravel(), other * size + one, products)
    np.fill_diagonal(cosines, 0)
    return cosines


def add_neighbours(scores: Scores, model: Model, strength: float) -> None:
    """Articles that resemble each other tend to answer the same queries."""
    top = scores.top(CANDIDATES)
    if len(top) < 2:
        return
    cosines = similarities(model, top)
    if len(top) > _NEAREST:
        cosines *= cosines >= np.sort(cosines, axis=1)[:, -_NEAREST, None]
    around = (cosines @ scores.values[top]) / (cosines.sum(axis=1) + _LONELINESS)
    scores.promote("neighbours", top, strength * NEIGHBOURS * around)


def strong_matches(scores: Scores) -> Array:
    top = scores.top(CANDIDATES)
    strong: Array = top[scores.values[top] >= _STRONG_MATCH * scores.values[top[:1]].sum()]
    return strong


def make_room_for_other_meanings(scores: Scores, model: Model, strong: Array, query_terms: Sequence[str]) -> None:
    """Feedback follows the meaning that happens to lead. `strong` matched well before it did."""
    page = scores.top(FIRST_PAGE)
    left_out = strong[(strong[:, None] != page).all(axis=1)]
    if not len(left_out):
        return
    candidates = np.concatenate([page, left_out])
    likeness = similarities(model, candidates, query_terms)[:, : len(page)].mean(axis=1)
    usual = np.sort(likeness[: len(page)])[[(len(page) - 1) // 2, len(page) // 2]].mean()  # np.median loads numpy.ma
    others = candidates[likeness < _UNLIKE * usual][: len(_PLACES_FOR_OTHER_MEANINGS)]
    if not (others[:, None] == left_out).any():
        return
    # Those on the page already take the first places, or a newcomer would pass them and push them off it.
    for place, document in zip(_PLACES_FOR_OTHER_MEANINGS, others.tolist(), strict=False):
        leading = scores.top(place + 1)
        if document in leading or document not in strong:
            continue
        above, below = scores.values[leading[-2:]]
        lift = max((above + below) / 2, below * 1.0001) - scores.values[document]
        scores.add("other meaning", np.array([document]), np.array([lift]))


def exact_matches(model: Model, words: Sequence[QueryWord], in_order: Array) -> Array:
    """Of the articles that have a short query's words side by side, those where no Indonesian stem stands in."""
    # In a mixed collection, one language's stop word is another's unknown word.
    words = [word for word in words if word.terms or not any(one.is_stop_word for one in word.readings)]
    if len(words) > MOST_EXACT_WORDS or not all(word.terms for word in words):
        return in_order[:0]
    for word in words:
        if len(in_order) and main_analysis(model, word.terms) == "id":
            holds = np.zeros(model.size, bool)
            for form in (word.text, *with_endings(word.text)):
                holds[model.word_postings(form).documents] = True
                if holds[in_order].all():
                    break
            in_order = in_order[holds[in_order]]
    return in_order


def keep_ahead(scores: Scores, before: Array, exact: Array) -> None:
    """Exact matches get the most that any other article gained, so that none of those passes them."""
    gains = scores.values - before
    gains[exact] = 0
    scores.add("exact", exact, np.full(len(exact), gains.max()))
