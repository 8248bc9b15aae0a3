"""The step that weighs each hit's meaning, and brings in the articles that are near the query in other words."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from indexer.analysis.stemming import ANALYSES
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.memory import remembered
from indexer.query.encoding import Encoded
from indexer.query.words import QueryWord, is_foreign, known_share
from indexer.ranking import fusion
from indexer.ranking.feedback import CANDIDATES, FIRST_PAGE
from indexer.ranking.nearest import Nearest, Probe, background, nearest
from indexer.ranking.scores import Scores

MOST_BY_MEANING = 100
_LEAST_GAIN = 1e-6  # A standing may be negative, but only a positive score is a hit.
_RARER = 0.1  # A word that is this much rarer in one language than in another is a stray there.
# Below the floor, a language that lacks the query's words still offers its nearest articles:
_TRANSLATIONS, _SHORT_OF_THE_FLOOR = 3, 1.0  # beside the hits of the query's own language,
_SHORT_OF_THE_NEAREST = 2.0  # or for a whole page, where it has none.


class _Standings(NamedTuple):
    """Compares cosines across languages, which are the model's analyses."""

    languages: Array  # of each document
    usual: Array  # the cosine in each language
    spread: float

    def of(self, documents: Array, cosines: Array) -> Array:
        return np.asarray((cosines - self.usual[self.languages[documents]]) / self.spread)


def add_meaning(
    scores: Scores, model: Model, query: Encoded, words: Sequence[QueryWord], allowed: Array | None, exact: Array
) -> tuple[dict[int, int], bool]:
    """Returns the best passage of each near article, the nearest first, and whether they are only the nearest.

    `exact` have the whole query as it was typed.
    """
    known = known_share(words)
    if fusion.is_gibberish(known, query.token_length) or not (model.meaning and model.meaning.covered):
        return {}, False
    probe, standings = Probe(query.vector), _standings(model, query.vector)
    known_in = _known_in_each_language(model, words)
    floors = fusion.floors(_passages(model), known, query.token_length)
    offered, is_far = np.zeros(0, np.intp), False
    if fusion.is_plain_language(known, query.token_length):
        offered, is_far = _offered(model, probe, standings, floors, known_in, is_foreign(words))
    if allowed is not None:
        offered = offered[allowed[offered]]
    leaders = scores.top(CANDIDATES)
    found = nearest(model, probe, MOST_BY_MEANING, allowed, np.union1d(leaders, offered))
    standing, languages = standings.of(found.documents, found.cosines), standings.languages[found.documents]
    is_near = (standing >= floors[languages]) | np.isin(found.documents, offered)
    near = _best_passages(found, standing, is_near)

    blend = standings.of(found.documents, found.cosines + fusion.OPENING * (found.openings - found.cosines))
    gains = fusion.gains(blend, standing - floors[languages], fusion.lacking(known_in)[languages])
    documents, gains = _hits(scores, leaders, near, found, gains)
    if len(leaders):
        scores.scale(fusion.weight_of_words(known, len(words)) / scores.values.item(leaders[0]))
    scores.add("meaning", documents, gains)
    if 0 < len(exact) <= FIRST_PAGE:
        _keep_ahead(scores, documents, gains, exact)
    return near, is_far and bool(near)


def add_likeness(scores: Scores, model: Model, document: int, allowed: Array) -> dict[int, int]:
    """Makes each score the mean of two cosines with an article: over key terms, and between vectors."""
    if model.meaning is None or (held := model.meaning.rows_of(document)) is None:
        return {}
    segment, rows = held
    vector, leaders = segment.floats(rows).sum(axis=0), scores.top(CANDIDATES)
    vector /= np.linalg.norm(vector) or 1
    probe, standings = Probe(vector), _standings(model, vector)
    each = [nearest(model, probe, FIRST_PAGE, mask & allowed).documents for mask in _languages(model).values()]
    found = nearest(model, probe, MOST_BY_MEANING, allowed, np.unique(np.concatenate([leaders, *each])))
    standing = standings.of(found.documents, found.cosines)
    floors = fusion.floors(_passages(model), 1.0, np.inf)[standings.languages[found.documents]]
    near = _best_passages(found, standing, standing >= floors - _SHORT_OF_THE_FLOOR)
    documents, cosines = _hits(scores, leaders, near, found, found.cosines)
    scores.scale(0.5)
    scores.add("meaning", documents, 0.5 * cosines)
    return near


def _standings(model: Model, vector: Array) -> _Standings:
    return _Standings(model.column("analysis"), *background(model, vector))


@remembered(16)
def _languages(model: Model) -> dict[int, Array]:
    """A mask of the documents of each language that there is."""
    languages = model.column("analysis")
    return {number: languages == number for number in np.unique(languages).tolist()}


@remembered()
def _sizes(model: Model) -> Array:
    return np.bincount(model.column("analysis"), minlength=len(ANALYSES))


def _passages(model: Model) -> Array:
    """About how many each language has."""
    return np.asarray(_sizes(model) / model.size * (model.meaning.passages if model.meaning else 0))


def _known_in_each_language(model: Model, words: Sequence[QueryWord]) -> Array:
    """The share of the query's words, stop words aside, that each language uses."""
    telling = [word for word in words if not any(one.is_stop_word for one in word.readings)] or words
    shares = np.zeros((max(len(telling), 1), len(ANALYSES)))
    for row, word in enumerate(telling):
        for term in word.terms:
            shares[row, ANALYSES.index(term[:2])] = model.frequency(term)
    shares /= np.maximum(_sizes(model), 1)
    return np.asarray((shares > _RARER * shares.max(axis=1, keepdims=True)).mean(axis=0))


def _offered(
    model: Model, probe: Probe, standings: _Standings, floors: Array, known_in: Array, is_foreign_to_all: bool
) -> tuple[Array, bool]:
    """The nearest articles of the languages that lack the query's words, and whether they are only the nearest.

    They are chosen before the operators, so that leaving out a near article brings no far ones in its place.
    """
    offered, is_far = [np.zeros(0, np.intp)], is_foreign_to_all
    for language, mask in _languages(model).items():
        if is_foreign_to_all or known_in[language] < 0.5:
            found = nearest(model, probe, FIRST_PAGE if is_foreign_to_all else _TRANSLATIONS, mask)
            standing, least = standings.of(found.documents, found.cosines), floors[language] - _SHORT_OF_THE_FLOOR
            is_far &= not (standing >= least).any()
            if is_foreign_to_all and len(standing):
                least = min(least, standing[0] - _SHORT_OF_THE_NEAREST)
            offered.append(found.documents[standing >= least])
    return np.concatenate(offered), is_far


def _best_passages(found: Nearest, standing: Array, is_near: Array) -> dict[int, int]:
    places = np.flatnonzero(is_near)
    places = places[np.argsort(-standing[places], kind="stable")[:MOST_BY_MEANING]]
    return dict(zip(found.documents[places].tolist(), found.passages[places].tolist(), strict=True))


def _hits(scores: Scores, leaders: Array, near: dict[int, int], found: Nearest, gains: Array) -> tuple[Array, Array]:
    """The hits among those found, and what each gains.

    A leader by words that has no vector yet gains what keeps it at about its place.
    """
    if not len(gains):
        return found.documents, gains
    gains = np.maximum(gains, _LEAST_GAIN)
    is_hit = (scores.values[found.documents] > 0) | np.isin(found.documents, list(near))
    places = np.flatnonzero(~np.isin(leaders, found.documents))
    by_place = np.sort(gains)[::-1].take(places, mode="clip")
    return np.concatenate([found.documents[is_hit], leaders[places]]), np.concatenate([gains[is_hit], by_place])


def _keep_ahead(scores: Scores, documents: Array, gains: Array, exact: Array) -> None:
    """An encoder blurs names and codes, so no other article may pass the few that hold one."""
    is_exact = np.isin(documents, exact)
    least = gains[is_exact].min() if is_exact.sum() == len(exact) else 0.0
    if (lift := gains[~is_exact].max(initial=0) - least) > 0:
        scores.add("exact", exact, np.full(len(exact), lift))
