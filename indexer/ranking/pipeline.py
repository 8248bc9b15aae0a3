"""The steps of a ranking, in order: for a query, or for an article to find the like of."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.options import FEEDBACK_DOCUMENTS, FEEDBACK_TERMS
from indexer.query.encoding import Encoded
from indexer.query.expansion import StandIn, stand_ins
from indexer.query.parsing import Query
from indexer.query.words import QueryReader, QueryWord, is_foreign, is_telling, known_share
from indexer.ranking import compounds, feedback, lexical, textbook
from indexer.ranking.results import Term
from indexer.ranking.scores import Scores, top_documents

# The most that links can add to a score: enough for a near-tie, never enough to pass a better match.
PAGERANK = 0.04
_WORDS_OF_AN_AMBIGUOUS_QUERY = 2
_TERMS_FOR_SIMILAR = 25
_LETTERS_OF_A_SAFE_GUESS = 8  # So long a word has few neighbours, and any real match will do.
_LEAST_SCORE = 1e-6
_MOST_LOOSE_HITS = 2 * feedback.FIRST_PAGE  # by a guess at a spelling, and to fill the page


class Method(NamedTuple):
    ranking: str
    thesaurus: bool
    feedback: bool
    pagerank: bool
    feedback_documents: int = FEEDBACK_DOCUMENTS
    feedback_terms: int = FEEDBACK_TERMS
    explain: bool = False
    vector_scores: Callable[[str], Array] | None = None  # scikit-learn's own cosine
    by_score: bool = True  # In another order, a loose match would stand level with real ones.
    encoded: Encoded | None = None  # the query, to rank by meaning too


class Ranked(NamedTuple):
    scores: Scores
    terms: list[Term]
    words: list[QueryWord]  # to look for in a snippet
    related_words: list[QueryWord]  # for a hit that has none of those
    matching: Array | None = None  # a mask of the real matches, before the operators; None if they alone decide
    is_loose: bool = False  # None of the hits is a real match.
    near: Mapping[int, int] = {}  # the best passage of each article that is near in meaning, the nearest first
    is_foreign: bool = False  # The collection lacks most of the query's words, and meaning has to answer it.
    is_far: bool = False  # None of `near` clears the floor: they are only the nearest.

    def is_by_meaning(self, document: int) -> bool:
        return document in self.near and self.matching is not None and not self.matching[document]


def rank(reader: QueryReader, query: Query, method: Method, allowed: Array | None, expired: Array) -> Ranked:
    model = reader.model
    if len(expired):
        allowed = np.ones(model.size, bool) if allowed is None else allowed.copy()
        allowed[expired] = False
    words = reader.read_as_vector(query.tokens) if method.ranking == "cosine" else reader.read(query.tokens)
    others = stand_ins(reader, query.tokens, words) if method.thesaurus else []
    # The few words that a query in another language matches are no ground for guesses or for feedback.
    if foreign := method.encoded is not None and is_foreign(words):
        others, method = [one for one in others if not one.is_guess], method._replace(feedback=False)
    scores, firm = _first_scores(reader, query, method, words, others)
    terms = [Term(word.text, word.weight, "query") for word in words]
    if allowed is None and not (method.ranking == "best" or others or method.feedback or method.pagerank):
        return Ranked(scores, terms, words, [])
    matches = scores.values > 0 if firm is None else firm
    real = matches if allowed is None else matches & allowed
    has_real = bool(real.any())
    if unfounded := [one for one in others if one.is_guess and not _is_borne_out(reader, one, real)]:
        others = [one for one in others if one not in unfounded]
        scores, _ = _first_scores(reader, query, method, words, others)
    if allowed is not None:
        scores.keep(allowed)
    if firm is not None:
        kept = real.copy()
        if method.by_score and any(one.is_guess for one in others):
            kept[scores.top(feedback.FIRST_PAGE)] = True  # The misspelt word may be the one that matters.
        _limit_loose_matches(scores, kept, method.by_score)
    in_order = exact_matches = np.zeros(0, np.int64)
    if method.ranking == "best":
        in_order = lexical.add_places(scores, model, query.tokens, words, scores.top(feedback.CANDIDATES))
        exact_matches = feedback.exact_matches(model, words, in_order)

    terms += [Term(" ".join(one.words), one.weight, "thesaurus") for one in others]
    related = []
    # Behind a loose match, the real ones are too weak to learn from.
    if method.feedback and has_real and (firm is None or real[scores.top(1)].all()):
        best = scores.top(method.feedback_documents + _MOST_LOOSE_HITS)
        sources = best[real[best]][: method.feedback_documents]
        related = _feed_back(scores, reader, method, words, allowed, exact_matches, sources)
        terms += [Term(word.text, word.weight, "feedback") for word in related]
    if method.pagerank and model.pagerank is not None:
        scores.add_to_all("pagerank", PAGERANK * scores.values * model.pagerank)
    marked = words + [lexical.as_matched(reader, one) for one in others]
    is_boolean = query.is_boolean and allowed is not None
    if is_boolean:
        # An article may meet `a OR NOT b` with no word to score.
        unscored = np.flatnonzero(allowed & (scores.values == 0))
        scores.add("operators", unscored, np.full(len(unscored), _LEAST_SCORE))
    near, is_far = dict[int, int](), False
    if method.encoded is not None:
        from indexer.ranking.meaning import add_meaning

        exact = in_order if len(words) > feedback.MOST_EXACT_WORDS and known_share(words) == 1 else exact_matches
        near, is_far = add_meaning(scores, model, method.encoded, words, allowed, exact[real[exact]])
    is_loose = not (is_boolean or has_real or near)
    return Ranked(scores, terms, marked, related, None if is_boolean else matches, is_loose, near, foreign, is_far)


def _is_borne_out(reader: QueryReader, guess: StandIn, real: Array) -> bool:
    """A guess at a spelling is only a suggestion, unless an article has it with another of the query's words."""
    if len(guess.words[0]) >= _LETTERS_OF_A_SAFE_GUESS:
        return bool(real.any())
    return any(real[reader.model.term_postings(term)[0]].any() for term in reader.terms_of(guess.words[0]))


def _first_scores(
    reader: QueryReader, query: Query, method: Method, words: list[QueryWord], others: list[StandIn]
) -> tuple[Scores, Array | None]:
    """By the words and their stand-ins, with a mask of the real matches if there may be others."""
    is_cosine = method.ranking == "cosine"
    scores = Scores(reader.model.size, method.explain, np.float64 if is_cosine else np.float32)
    return scores, (_match_by_cosine if is_cosine else _match)(scores, reader, query, method, words, others)


def _match_by_cosine(
    scores: Scores, reader: QueryReader, query: Query, method: Method, words: list[QueryWord], others: list[StandIn]
) -> Array | None:
    def cosine(some: list[StandIn]) -> Array:
        added = [word._replace(weight=one.weight / len(one.words)) for one in some for word in reader.read(one.words)]
        if method.vector_scores and not added:
            return method.vector_scores(" ".join(query.tokens))
        return textbook.cosine(reader.model, reader.vectors, words + added)

    scores.add_to_all("cosine", cosine(others))
    firm = [one for one in others if not one.is_loose]
    return cosine(firm) > 0 if len(firm) < len(others) else None


def _match(
    scores: Scores, reader: QueryReader, query: Query, method: Method, words: list[QueryWord], others: list[StandIn]
) -> Array | None:
    """Returns a mask of the real matches, if there may be others: by a loose stand-in, or by a part of a word."""
    model = reader.model
    joined = compounds.find_compounds(model, query) if method.ranking == "best" else []
    parts = compounds.only_parts(query, joined) if joined else set()

    def add(some: list[QueryWord], share: float) -> None:
        weighted = some if share == 1 else [word._replace(weight=share * word.weight) for word in some]
        (textbook.add_bm25 if method.ranking == "bm25" else lexical.add_words)(scores, model, weighted)
        if method.pagerank:
            lexical.add_anchors(scores, model, some)

    add([word for word in words if word.text not in parts], 1)
    compounds.add_compounds(scores, model, joined, words)
    if not parts and not others:
        return None
    if not parts and not any(one.is_loose for one in others):
        lexical.add_stand_ins(scores, reader, others)
        return None
    real: Array = scores.values > 0
    fragments = set(filter(compounds.is_fragment, parts))
    of_parts = [one for one in others if len(one.original) == 1 and one.original[0].text in parts]
    others = [one._replace(is_loose=True) if one in of_parts else one for one in others]
    for documents in lexical.add_stand_ins(scores, reader, others):
        real[documents] = True
    add([word for word in words if word.text in parts - fragments], compounds.APART)
    if fragments:
        matching = scores.values > 0
        add([word for word in words if word.text in fragments], compounds.APART)
        scores.keep(matching)
    return real


def _limit_loose_matches(scores: Scores, real: Array, by_score: bool) -> None:
    """They only fill what real matches leave of the first page."""
    count = np.count_nonzero(real & (scores.values > 0))
    if count < feedback.FIRST_PAGE and (by_score or not count):
        real[top_documents(scores.values * ~real, feedback.FIRST_PAGE - int(count))] = True
    scores.keep(real)


def _feed_back(
    scores: Scores,
    reader: QueryReader,
    method: Method,
    words: list[QueryWord],
    allowed: Array | None,
    exact_matches: Array,
    sources: Array,
) -> list[QueryWord]:
    """Returns the words that it added. `sources` are the articles that it learns from, best first."""
    model = reader.model
    own = [term for word in words for term in word.terms]
    strong = feedback.strong_matches(scores) if len(words) <= _WORDS_OF_AN_AMBIGUOUS_QUERY else None
    terms, weights = feedback.feedback_terms(model, scores.values, sources, method.feedback_terms)
    strength, before = (feedback.LEFT_BY_EXACT_MATCHES, scores.values.copy()) if len(exact_matches) else (1.0, None)
    feedback.add_feedback(scores, model, terms, weights, allowed, strength)
    if method.ranking == "best":
        feedback.add_neighbours(scores, model, strength)
    if before is not None:
        feedback.keep_ahead(scores, before, exact_matches)
        strong = None if strong is None else strong[(strong[:, None] == exact_matches).any(axis=1)]
    if strong is not None:
        feedback.make_room_for_other_meanings(scores, model, strong, own)
    shares = weights / weights.sum() * strength * feedback.FEEDBACK
    pairs = zip(terms, shares.tolist(), strict=True)
    return [QueryWord(model.word_of(term), share, (), (term,)) for term, share in pairs]


def rank_similar(model: Model, document: int, allowed: Array | None, expired: Array, meaning: bool = False) -> Ranked:
    """The article's key terms find the candidates, and the score is the cosine over all key terms."""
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
    return ranked._replace(matching=found > 0, near=add_likeness(scores, model, document, others))
