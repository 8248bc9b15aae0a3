"""The step that weighs each hit's meaning, and brings in the articles that are near the query in other words."""

from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.encoding import Encoded
from indexer.ranking import fusion
from indexer.ranking.feedback import CANDIDATES, FIRST_PAGE
from indexer.ranking.nearest import background, nearest
from indexer.ranking.scores import Scores

MOST_BY_MEANING = 100
_NEAREST_OF_A_LANGUAGE, _MOST_LANGUAGES = 3, 3
_LEAST_GAIN = 1e-6  # A cosine may be negative, but only a positive score is a hit.


class Compared(NamedTuple):
    """The articles nearest to a vector and the best by words, as far as they have vectors."""

    documents: Array
    cosines: Array  # of each one's best passage, the greatest first
    passages: Array
    background: tuple[float, float]

    def near(self, known: float) -> dict[int, int]:
        """The best passage of each article that clears the floor, the nearest first."""
        places = np.flatnonzero(fusion.clear_floor(self.cosines, self.background, known))[:MOST_BY_MEANING]
        return dict(zip(self.documents[places].tolist(), self.passages[places].tolist(), strict=True))

    def hits(self, scores: Scores, leaders: Array, near: dict[int, int]) -> tuple[Array, Array]:
        """The leaders by words and the others that are hits, with their cosines.

        A leader that has no vector yet gets the cosine that keeps it at about its place.
        """
        by_place = self.cosines.take(np.arange(len(leaders)), mode="clip")
        found = dict(zip(leaders.tolist(), by_place.tolist(), strict=True))
        measured = zip(self.documents.tolist(), self.cosines.tolist(), strict=True)
        found |= {one: cosine for one, cosine in measured if one in near or scores.values.item(one)}
        return np.array(list(found), np.intp), np.array(list(found.values()), np.float32)


def add_meaning(
    scores: Scores, model: Model, query: Encoded, allowed: Array | None, known: float, is_foreign: bool, exact: Array
) -> tuple[dict[int, int], bool]:
    """Returns the best passage of each near article, and whether they are only the nearest.

    `exact` have the whole query as it was typed.
    """
    leaders = scores.top(CANDIDATES)
    if fusion.is_gibberish(known, query.token_length) or not (
        compared := _compare(model, query.vector, allowed, leaders)
    ):
        return {}, False
    near, is_far = compared.near(known), False
    if not near and is_foreign and fusion.is_plain_language(query.token_length):
        near = _nearest_of_each_language(model, query.vector, allowed, compared.background, known)
        if is_far := bool(near):
            compared = _compare(model, query.vector, allowed, np.union1d(leaders, list(near))) or compared
    documents, cosines = compared.hits(scores, leaders, near)
    if not len(documents):
        return {}, False
    # The last place stands for all the weaker matches, whose cosine is taken to be the usual one.
    cosines = np.append(cosines, compared.background[0])
    factor, gains = fusion.fuse(np.append(scores.values[documents], 0), cosines, compared.background, known)
    gains = np.maximum(gains, _LEAST_GAIN)
    amounts = (scores.values > 0) * np.float32(gains[-1])
    amounts[documents] = gains[:-1]
    scores.scale(factor)
    scores.add_to_all("meaning", amounts)
    if 0 < len(exact) <= FIRST_PAGE:
        _keep_ahead(scores, amounts, exact)
    return near, is_far


def _nearest_of_each_language(
    model: Model, vector: Array, allowed: Array | None, usual: tuple[float, float], known: float
) -> dict[int, int]:
    """Each language apart, since an encoder puts any page in the query's language before a translation.

    They are chosen before the operators, so that leaving out a near article brings no far ones in its place.
    """
    languages = model.column("language")
    commonest = np.argsort(-np.bincount(languages), kind="stable")[:_MOST_LANGUAGES]
    found = [nearest(model, vector, _NEAREST_OF_A_LANGUAGE, languages == one) for one in commonest]
    documents, cosines, passages = map(np.concatenate, zip(*found, strict=True))
    if fusion.clear_floor(cosines, usual, known).any():
        return {}
    pairs = zip(documents.tolist(), passages.tolist(), strict=True)
    return {document: passage for document, passage in pairs if allowed is None or allowed[document]}


def _keep_ahead(scores: Scores, gains: Array, exact: Array) -> None:
    """An encoder blurs names and codes, so no other article may pass the few that hold one."""
    others = gains.copy()
    others[exact] = 0
    if (lift := others.max() - gains[exact].min()) > 0:
        scores.add("exact", exact, np.full(len(exact), lift))


def add_likeness(scores: Scores, model: Model, document: int, allowed: Array) -> dict[int, int]:
    """Makes each score the mean of two cosines with an article: over key terms, and between vectors."""
    if model.meaning is None or (held := model.meaning.rows_of(document)) is None:
        return {}
    segment, rows = held
    vector, leaders = segment.floats(rows).sum(axis=0), scores.top(CANDIDATES)
    if (compared := _compare(model, vector / (np.linalg.norm(vector) or 1), allowed, leaders)) is None:
        return {}
    near = compared.near(1.0)
    documents, cosines = compared.hits(scores, leaders, near)
    scores.scale(0.5)
    scores.add("meaning", documents, 0.5 * np.maximum(cosines, _LEAST_GAIN))
    return near


def _compare(model: Model, vector: Array, allowed: Array | None, leaders: Array) -> Compared | None:
    found = nearest(model, vector, MOST_BY_MEANING, allowed, leaders)
    return Compared(*found, background(model, vector)) if len(found.documents) else None
