"""The steps of a ranking, in order. A query is expanded once, whatever its filters and the order of its hits."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.model.options import FEEDBACK_DOCUMENTS, FEEDBACK_TERMS
from indexer.query.encoding import Encoded
from indexer.query.expansion import StandIn, stand_ins
from indexer.query.parsing import Query
from indexer.query.scope import Scope, in_all
from indexer.query.words import QueryReader, QueryWord, is_foreign, known_share
from indexer.ranking import compounds, feedback, lexical, sections, textbook
from indexer.ranking.fields import add_fields
from indexer.ranking.holders import holders
from indexer.ranking.results import Term
from indexer.ranking.scores import Scores, top_documents

# The most that links can add to a score: enough for a near-tie, never enough to pass a better match.
PAGERANK = 0.04
_WORDS_OF_AN_AMBIGUOUS_QUERY = 2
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
    encoded: Encoded | None = None  # the query, to rank by meaning too


class Ranked(NamedTuple):
    scores: Scores
    terms: list[Term]
    words: list[QueryWord]  # to look for in a snippet
    related_words: list[QueryWord]  # for a hit that has none of those
    matching: Array | None = None  # a mask of the real matches, before the operators; None if they alone decide
    own: Array | None = None  # a mask of those with the query's own words, so not by a synonym; None if all hits count
    near: Mapping[int, int] = {}  # the best passage of each article that is near in meaning, the nearest first
    is_foreign: bool = False  # The collection lacks most of the query's words, and meaning has to answer it.
    is_far: bool = False  # None of `near` clears the floor: they are only the nearest.
    places: "Places | None" = None

    def is_by_meaning(self, document: int) -> bool:
        return document in self.near and self.matching is not None and not self.matching[document]

    def is_match(self, document: int) -> bool:
        return self.own is None or bool(self.own[document])

    def narrowed(self, mask: Array | None) -> "Ranked":
        """Takes hits away, in `scores` itself, and never adds one."""
        if mask is None:
            return self
        self.scores.keep(mask)
        if self.places:
            self.places.add(self.scores)
        near = {document: passage for document, passage in self.near.items() if mask[document]}
        return self._replace(near=near, is_far=self.is_far and bool(near))


class Places:
    """Rewards the places of words in the best hits. Those that a filter brings to the front get their turn then."""

    def __init__(self, model: Model, query: Query, words: list[QueryWord]) -> None:
        self._model, self._tokens, self._words = model, query.tokens, words
        self._is_read = np.zeros(model.size, bool)
        self.in_order = np.zeros(0, np.int64)  # those that have the words side by side

    def add(self, scores: Scores) -> None:
        top = scores.top(feedback.CANDIDATES)
        top = top[~self._is_read[top]]
        self._is_read[top] = True
        self.in_order = np.append(
            self.in_order, lexical.add_places(scores, self._model, self._tokens, self._words, top)
        )


def rank(reader: QueryReader, query: Query, method: Method, scope: Scope, expired: Array) -> Ranked:
    """The hits before `scope.chosen`, which the caller narrows them by."""
    model, allowed = reader.model, scope.worded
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
        own = holders(model, query, words, []) if query.joined else None
        return Ranked(scores, terms, words, [], own=own).narrowed(scope.typed)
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
        if any(one.is_guess for one in others):
            kept[scores.top(feedback.FIRST_PAGE)] = True  # The misspelt word may be the one that matters.
        _limit_loose_matches(scores, kept)
    places, exact_matches = None, np.zeros(0, np.int64)
    if method.ranking == "best":
        places = Places(model, query, words)
        places.add(scores)
        exact_matches = feedback.exact_matches(model, words, places.in_order)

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
    ranked = Ranked(scores, terms, marked, related, is_foreign=foreign, places=places)
    if query.is_boolean and allowed is not None:
        # An article may meet `a OR NOT b` with no word to score.
        unscored = np.flatnonzero(allowed & (scores.values == 0))
        scores.add("operators", unscored, np.full(len(unscored), _LEAST_SCORE))
    else:
        ranked = ranked._replace(matching=matches, own=holders(model, query, words, others))
    ranked = ranked.narrowed(scope.typed)
    if method.encoded is None or places is None:
        return ranked
    from indexer.ranking.meaning import add_meaning

    # Only so many come in by meaning, so they are sought within a typed filter, lest others crowd them out.
    exact = places.in_order
    if len(words) <= feedback.MOST_EXACT_WORDS or known_share(words) < 1:
        exact = exact_matches if scope.typed is None else feedback.exact_matches(model, words, exact)
    exact = exact[real[exact] & (scores.values[exact] > 0)]
    near, is_far = add_meaning(scores, model, method.encoded, words, in_all(allowed, scope.typed), exact)
    return ranked._replace(near=near, is_far=is_far)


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
    parts = compounds.only_parts(query, [one.parts for one in joined]) if joined else set()

    def add(some: list[QueryWord], share: float) -> None:
        weighted = some if share == 1 else [word._replace(weight=share * word.weight) for word in some]
        (textbook.add_bm25 if method.ranking == "bm25" else lexical.add_words)(scores, model, weighted)
        if method.ranking == "best":
            sections.add_headings(scores, model, weighted)
        if method.pagerank:
            lexical.add_anchors(scores, model, some)

    add([word for word in words if word.text not in parts], 1)
    compounds.add_compounds(scores, model, joined, words)
    add_fields(scores, model, query, words, parts)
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


def _limit_loose_matches(scores: Scores, real: Array) -> None:
    """They only fill what real matches leave of the first page."""
    count = np.count_nonzero(real & (scores.values > 0))
    if count < feedback.FIRST_PAGE:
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
