"""Articles like a given one."""

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.words import QueryWord
from indexer.ranking.feedback import CANDIDATES, similarities, term_scores
from indexer.ranking.pipeline import Ranked
from indexer.ranking.results import Term
from indexer.ranking.scores import Scores, top_documents

_TERMS = 25


def rank_similar(model: Model, document: int, allowed: Array | None, expired: Array) -> Ranked:
    """Its key terms find the candidates, and the score is the cosine over all key terms."""
    weights = model.key_weights[document, :_TERMS].astype(float)
    terms, weights = model.key_terms[document, :_TERMS][weights > 0], weights[weights > 0]
    found, _ = term_scores(model, terms, weights)
    found[document] = found[expired] = 0
    candidates = top_documents(found if allowed is None else found * allowed, CANDIDATES)
    scores = Scores(model.size)
    scores.add("cosine", candidates, similarities(model, np.append(document, candidates))[0, 1:])
    pairs = zip(terms.tolist(), weights.tolist(), strict=True)
    words = [QueryWord(model.word_of(term), weight, (), (term,)) for term, weight in pairs]
    return Ranked(scores, [Term(word.text, word.weight, "feedback") for word in words], words, [])
