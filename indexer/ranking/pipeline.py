"""The steps of a ranking, in order."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.querying.expansion import StandIn, stand_ins
from indexer.querying.parsing import Query
from indexer.querying.words import QueryReader, QueryWord
from indexer.ranking import feedback, lexical, textbook
from indexer.ranking.scores import Scores
from indexer.results import Term

# The most that links can add to a score: enough for a near-tie, never enough to pass a better match.
PAGERANK = 0.04
_WORDS_OF_AN_AMBIGUOUS_QUERY = 2


class Method(NamedTuple):
    ranking: str
    thesaurus: bool
    feedback: bool
    pagerank: bool
    feedback_documents: int
    feedback_terms: int
    explain: bool
    vector_scores: Callable[[str], Array] | None = None  # scikit-learn's own cosine


class Ranked(NamedTuple):
    scores: Scores
    terms: list[Term]
    words: list[QueryWord]  # to look for in a snippet
    related_words: list[QueryWord]  # for a hit that has none of those


def rank(reader: QueryReader, query: Query, method: Method, allowed: Array | None, expired: Array) -> Ranked:
    model, is_cosine = reader.model, method.ranking == "cosine"
    scores = Scores(model.size, method.explain, np.float64 if is_cosine else np.float32)
    words = reader.read_as_vector(query.tokens) if is_cosine else reader.read(query.tokens)
    others = stand_ins(reader, query.tokens, words, mine=method.feedback) if method.thesaurus else []
    added = [word._replace(weight=one.weight / len(one.words)) for one in others for word in reader.read(one.words)]
    _match(scores, reader, query, method, words, others, added)
    if method.pagerank and not is_cosine:
        lexical.add_anchors(scores, model, words)
    if allowed is not None:
        scores.values *= allowed
    scores.values[expired] = 0
    if method.ranking == "best":
        lexical.add_places(scores, model, query.tokens, words, scores.top(feedback.CANDIDATES))

    terms = [Term(word.text, word.weight, "query") for word in words]
    terms += [Term(" ".join(one.words), one.weight, "thesaurus") for one in others]
    related = []
    if method.feedback:
        if len(expired):
            allowed = np.ones(model.size, bool) if allowed is None else allowed.copy()
            allowed[expired] = False
        related = _feed_back(scores, reader, method, words, allowed)
        terms += [Term(word.text, word.weight, "feedback") for word in related]
    if method.pagerank and model.has_links:
        matching = np.flatnonzero(scores.values)
        scores.add(
            "pagerank", matching, PAGERANK * scores.values[matching] * model.arrays["documents.pagerank"][matching]
        )
    return Ranked(scores, terms, words + added, related)


def _match(
    scores: Scores,
    reader: QueryReader,
    query: Query,
    method: Method,
    words: list[QueryWord],
    others: list[StandIn],
    added: list[QueryWord],
) -> None:
    model = reader.model
    if method.ranking == "cosine":
        by_sklearn = method.vector_scores and not added and len(model.features)
        found = (
            method.vector_scores(" ".join(query.tokens))
            if method.vector_scores and by_sklearn
            else textbook.cosine(model, words + added)
        )
        matching = np.flatnonzero(found)
        scores.add("cosine", matching, found[matching])
        return
    (textbook.add_bm25 if method.ranking == "bm25" else lexical.add_words)(scores, model, words)
    lexical.add_stand_ins(scores, reader, others)


def _feed_back(
    scores: Scores, reader: QueryReader, method: Method, words: list[QueryWord], allowed: Array | None
) -> list[QueryWord]:
    """Returns the words that it added."""
    model = reader.model
    own = [term for word in words for term in word.terms]
    strong = feedback.strong_matches(scores) if len(words) <= _WORDS_OF_AN_AMBIGUOUS_QUERY else None
    terms, weights = feedback.feedback_terms(model, scores, method.feedback_documents, method.feedback_terms)
    feedback.add_feedback(scores, model, terms, weights, allowed)
    if method.ranking == "best":
        feedback.add_neighbours(scores, model)
    if strong is not None:
        feedback.make_room_for_other_meanings(scores, model, strong, own)
    return [
        QueryWord(model.word_of(term), weight / float(weights.sum()) * feedback.FEEDBACK, (), (term,))
        for term, weight in zip(terms.tolist(), weights.tolist(), strict=True)
    ]
