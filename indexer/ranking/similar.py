"""Ranks articles by their likeness to one of them."""

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.scope import Scope, in_all
from indexer.query.words import QueryWord, is_telling
from indexer.ranking import feedback
from indexer.ranking.pipeline import Ranked
from indexer.ranking.results import Term
from indexer.ranking.scores import Scores, top_documents

_TERMS_FOR_SIMILAR = 25


def rank_similar(model: Model, document: int, scope: Scope, expired: Array, meaning: bool = False) -> Ranked:
    """The article's key terms find the candidates, and the score is the cosine over all key terms."""
    allowed = in_all(scope.worded, scope.typed)
    weights = model.key_terms(np.array([document]))[1][0, :_TERMS_FOR_SIMILAR].astype(float)
    terms, weights = (
        [model.key_term(document, place) for place in np.flatnonzero(weights).tolist()],
        weights[weights > 0],
    )
    found, _ = feedback.term_scores(model, terms, weights)
    found[document] = found[expired] = 0
    candidates = top_documents(found if allowed is None else found * allowed, feedback.CANDIDATES)
    scores = Scores(model.size)
    scores.add("cosine", candidates, feedback.similarities(model, np.append(document, candidates))[0, 1:])
    pairs = zip(terms, weights.tolist(), strict=True)
    words = [QueryWord(model.word_of(term), weight, (), (term,)) for term, weight in pairs]
    words = [word for word in words if is_telling(word.text)]
    ranked = Ranked(scores, [Term(word.text, word.weight, "feedback") for word in words], words, [])
    if not meaning:
        return ranked
    from indexer.ranking.meaning import add_likeness

    others = np.ones(model.size, bool) if allowed is None else allowed.copy()
    others[document] = others[expired] = False
    alike = found > 0
    return ranked._replace(matching=alike, own=alike, near=add_likeness(scores, model, document, others))
