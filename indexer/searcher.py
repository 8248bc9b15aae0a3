"""Searching from Python."""

import os
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from indexer.errors import IndexerError
from indexer.io.location import DATABASE_NAME, MODEL_NAME
from indexer.io.postgres import VARIABLE
from indexer.io.when import When
from indexer.model.arrays import Array
from indexer.model.manifest import MANIFEST_NAME, DamagedModelError, OlderModelError
from indexer.model.mapped import Model, manifest_version
from indexer.model.options import FEEDBACK_DOCUMENTS, FEEDBACK_TERMS, MOST_FEEDBACK, RANKINGS, SORTS
from indexer.query.encoding import Meaning, meaning_for
from indexer.query.exclusions import exclusions, left_out_notice
from indexer.query.labels import unknown_labels
from indexer.query.matching import Filter, Masks, seen_since
from indexer.query.notices import Notice
from indexer.query.parsing import Query, parse_query
from indexer.query.suggesting import Suggestion, suggestions
from indexer.query.words import QueryReader
from indexer.ranking import advice
from indexer.ranking.counting import count_hits
from indexer.ranking.order import in_order
from indexer.ranking.pipeline import Method, Ranked, rank, rank_similar
from indexer.ranking.results import Hit, SearchResult, StoredArticle
from indexer.ranking.scores import Scores
from indexer.ranking.snippets import Snippets

if TYPE_CHECKING:
    from indexer.model.vectorizer import VectorSpace

_HITS_AT_ONCE = 50


class Searcher:
    """Searches the model that was current when it was opened. Threads may share one."""

    def __init__(self, model: Model, database: str | None = None) -> None:
        self._model = model
        self._database = database
        self._reader = QueryReader(model)
        self._filter = Filter(model)

    @classmethod
    def open(cls, path: str | os.PathLike[str], *, database: str | None = None) -> "Searcher":
        """`path` is a data folder, or a model folder by itself. Raises IndexerError without a usable model.

        `database` names the collection's server, by default $SMARTSPIDER_DATABASE; "" means the folder's own file.
        It is read only by `is_stale`, and to rebuild the model of an older release.
        """
        folder = Path(path)
        # os.path's tests answer False for a folder that cannot be read, which Model.open then explains.
        is_model = os.path.isfile(folder / MANIFEST_NAME) and not os.path.isdir(folder / MODEL_NAME)  # noqa: PTH112, PTH113
        root = folder if is_model else folder / MODEL_NAME
        try:
            return cls(Model.open(root), database)
        except OlderModelError:
            server = os.environ.get(VARIABLE) if database is None else database
            if root.name != MODEL_NAME or not (server or (root.parent / DATABASE_NAME).is_file()):
                raise
        from indexer.build import build_model

        build_model(root.parent, database=database)
        return cls(Model.open(root), database)

    def __len__(self) -> int:
        """The number of articles in the model."""
        return self._model.size

    def has_vectors(self) -> bool:
        """Whether the model was indexed with `--meaning`."""
        return self._model.meaning is not None

    def knows_first_sight(self) -> bool:
        """False for the model of an earlier release, until its next build."""
        return self._model.has_column("first_seen")

    def fetch_encoder(self) -> None:
        """Downloads the encoder that made the model's vectors, if this machine lacks it. `search` never does."""
        if self._model.meaning is not None:
            from indexer.meaning import resolve

            encoder = self._model.meaning.model
            resolve(encoder.name, encoder.revision)

    def is_current(self) -> bool:
        """False once a newer build has taken this model's place."""
        return manifest_version(self._model.root) == self._model.version

    def is_stale(self) -> bool:
        """Whether the collection, beside the model or on its server, has changed since the model was built."""
        from indexer.io.views import read_state

        state = read_state(self._model.root.parent, self._database)
        return state not in (None, (self._model.manifest.collection, self._model.manifest.changes))

    def is_followed(self) -> bool:
        """Whether a `run` is keeping the model up to date, so that nobody need be told that it is stale."""
        from indexer.io.locks import is_followed

        return is_followed(self._model.root)

    def search(
        self,
        query: str,
        *,
        ranking: str = "best",
        limit: int = 10,
        offset: int = 0,
        sort: str = "score",
        thesaurus: bool | None = None,
        feedback: bool | None = None,
        pagerank: bool | None = None,
        feedback_documents: int = FEEDBACK_DOCUMENTS,
        feedback_terms: int = FEEDBACK_TERMS,
        operators: bool = True,
        sklearn: bool = False,
        snippets: bool = True,
        explain: bool = False,
        counts: bool = False,
        filters: str = "",
        meaning: bool | None = None,
        since: When | None = None,
    ) -> SearchResult:
        """docs/searching.md describes each option. A switch left at None is on for `best` and off for the others."""
        _check(ranking, sort, sklearn, min(limit, offset), (feedback_documents, feedback_terms))
        ranking = "cosine" if sklearn else ranking
        vector_scores = self._vector_space.scores if sklearn and self._reader.vectors.vocabulary else None
        switches = _switches(ranking, sort, thesaurus, feedback, pagerank)
        method = Method(ranking, *switches, feedback_documents, feedback_terms, explain, vector_scores, sort == "score")
        parsed = self._parse(query, operators, filters, since)
        sense = self._meaning(parsed, ranking, meaning)
        try:
            masks: Masks = {}
            allowed = self._filter.allowed(parsed.conditions, masks)
            ranked = self._rank(parsed, method._replace(encoded=sense.encode(parsed)), allowed)
            result = self._page(query, ranked, _order(parsed, sort, since), offset, limit, snippets, counts)
            typed = [word for word in ranked.words if word.readings and word.text in parsed.tokens]
            suggestion = advice.suggestion(self._model, query, ranked, typed) if operators and snippets else None
            notices = [
                *parsed.notices,
                *unknown_labels(self._model, parsed.conditions),
                *self._left_out(query, parsed, ranked, masks),
                *advice.unmatched(ranked, typed, result.total),
                *sense.notices,
            ]
        except (LookupError, ValueError) as error:
            # Opening checks only the ends of each file; damage further in shows as an impossible number or string.
            raise DamagedModelError(self._model.root, error) from error
        return result._replace(did_you_mean=suggestion, notices=tuple(notices)) if suggestion or notices else result

    def similar(
        self,
        url: str,
        *,
        query: str = "",
        limit: int = 10,
        offset: int = 0,
        sort: str = "score",
        counts: bool = False,
        filters: str = "",
        meaning: bool | None = None,
        since: When | None = None,
    ) -> SearchResult:
        """The articles most like the one at `url`. Of `query`, only the operators are used."""
        _check("best", sort, False, min(limit, offset), (1,))
        conditions = self._parse(query, True, filters, since).conditions
        sense = meaning_for(self._model, meaning, encodes=False)
        ranked = self._rank_similar(url, self._filter.allowed(conditions), sense.is_on)
        notices = (*unknown_labels(self._model, conditions), *sense.notices)
        return self._page(query or url, ranked, sort, offset, limit, True, counts)._replace(notices=notices)

    def every_hit(
        self,
        query: str,
        *,
        similar: str = "",
        ranking: str = "best",
        sort: str = "score",
        thesaurus: bool | None = None,
        feedback: bool | None = None,
        pagerank: bool | None = None,
        filters: str = "",
        meaning: bool | None = None,
        since: When | None = None,
    ) -> Iterator[Hit]:
        """All the hits of `search`, or of `similar` if that address is given. Each is made only when it is taken."""
        _check(ranking, sort, False, 0, ())
        parsed = self._parse(query, True, filters, since)
        sense = meaning_for(self._model, meaning, encodes=False) if similar else self._meaning(parsed, ranking, meaning)
        try:
            allowed = self._filter.allowed(parsed.conditions)
            method = Method(ranking, *_switches(ranking, sort, thesaurus, feedback, pagerank), by_score=sort == "score")
            if similar:
                ranked = self._rank_similar(similar, allowed, sense.is_on)
            else:
                ranked = self._rank(parsed, method._replace(encoded=sense.encode(parsed)), allowed)
            documents = in_order(
                self._model, ranked.scores, sort if similar else _order(parsed, sort, since), len(self)
            )
            for first in range(0, len(documents), _HITS_AT_ONCE):
                yield from self._hits(documents[first : first + _HITS_AT_ONCE], ranked, True)
        except (LookupError, ValueError) as error:
            raise DamagedModelError(self._model.root, error) from error

    def article(self, url: str) -> StoredArticle | None:
        """The indexed article at `url`, or the one that it is a copy of."""
        document = self._model.document_at(url)
        if document is None:
            return None
        known = {"title": "", "site": "", "also_at": [], "topics": []} | self._model.record(document)
        known |= {"text": self._model.text(document), "language": self._model.language(document)}
        known["outline"] = self._model.outline(document)
        return StoredArticle._make(known.get(name) for name in StoredArticle._fields)

    def suggest(
        self, prefix: str, *, limit: int = 10, filters: str = "", since: When | None = None
    ) -> list[Suggestion]:
        """For a query that is being typed: itself with the last word completed, and titles that hold its words."""
        if limit < 0:
            raise ValueError("limit must not be negative")
        conditions = self._parse("", True, filters, since).conditions
        try:
            allowed = np.ones(len(self), bool)
            allowed[self._model.expired(time.time())] = False
            meeting = self._filter.allowed(conditions)
            return suggestions(self._reader, prefix, allowed if meeting is None else allowed & meeting, limit)
        except (LookupError, ValueError) as error:
            raise DamagedModelError(self._model.root, error) from error

    # The two methods below serve alerts. They are not in the manual, and may change.

    def built_from(self) -> tuple[str, int]:
        """The id of the model's collection, and the change count that the model has caught up with."""
        return self._model.manifest.collection, self._model.manifest.changes

    def matching(self, query: str, ids: Sequence[int]) -> list[int]:
        """Those of these articles that meet the query's operators, and hold one of its own words in some form."""
        from indexer.ranking.own_words import own_matches

        if not ids:
            return []
        parsed, every_id = self._parse(query, True, "", None), self._model.column("id")
        try:
            among, allowed = np.isin(every_id, ids), self._filter.allowed(parsed.conditions)
            among[self._model.expired(time.time())] = False
            found = own_matches(self._reader, parsed, among if allowed is None else among & allowed)
        except (LookupError, ValueError) as error:
            raise DamagedModelError(self._model.root, error) from error
        return list(every_id[found].tolist())

    def _parse(self, text: str, operators: bool, filters: str, since: When | None) -> Query:
        query = parse_query(text, operators, self._model.analysis_version)
        if filters:
            query.conditions.extend(parse_query(filters, True, self._model.analysis_version).conditions)
        if since is not None:
            query.conditions.append(seen_since(self._model, since))
        return query

    def _meaning(self, query: Query, ranking: str, meaning: bool | None) -> Meaning:
        if meaning and ranking != "best":
            raise ValueError(f"meaning is a part of the ranking best, not of {ranking}")
        return meaning_for(self._model, meaning if ranking == "best" and query.tokens else False)

    def _rank(self, query: Query, method: Method, allowed: Array | None) -> Ranked:
        expired = self._model.expired(time.time())
        if query.tokens or allowed is None:
            return rank(self._reader, query, method, allowed, expired)
        scores = Scores(self._model.size)
        hits = allowed.astype(np.float32)
        hits[expired] = 0
        scores.add_to_all("operators", hits)
        return Ranked(scores, [], [], [])

    def _rank_similar(self, url: str, allowed: Array | None, meaning: bool) -> Ranked:
        document = self._model.document_at(url)
        if document is None:
            raise IndexerError(f"The model has no article at {url}. Give an address as a search shows it.")
        return rank_similar(self._model, document, allowed, self._model.expired(time.time()), meaning)

    def _left_out(self, text: str, query: Query, ranked: Ranked, masks: Masks) -> list[Notice]:
        """Counts the real matches that only a minus keeps from being hits."""
        if not query.conditions or not (causes := exclusions(self._model, text, query)):
            return []
        lifted = masks | dict.fromkeys(causes, np.ones(self._model.size, bool))
        hidden = (ranked.scores.values == 0) & self._filter.allowed(query.conditions, lifted)
        if ranked.matching is not None:
            hidden &= ranked.matching
        hidden[self._model.expired(time.time())] = False
        causes = [one for one in causes if (hidden & ~masks[one]).any()]
        return [left_out_notice(text, causes, int(np.count_nonzero(hidden)))] if causes else []

    def _page(
        self, query: str, ranked: Ranked, sort: str, offset: int, limit: int, snippets: bool, counts: bool
    ) -> SearchResult:
        values = ranked.scores.values
        shown = in_order(self._model, ranked.scores, sort, offset + limit)[offset:]
        hits = list(self._hits(shown, ranked, snippets))
        tallies = count_hits(self._model, np.flatnonzero(values > 0)) if counts else None
        return SearchResult(query, int(np.count_nonzero(values > 0)), ranked.terms, hits, offset, counts=tallies)

    @cached_property
    def _vector_space(self) -> "VectorSpace":
        from indexer.model.vectorizer import VectorSpace

        return VectorSpace(self._model, self._reader.vectors)

    def _hits(self, documents: Array, ranked: Ranked, with_snippets: bool) -> Iterator[Hit]:
        model, scores = self._model, ranked.scores
        snippets = Snippets(model, ranked.words, ranked.related_words) if with_snippets else None
        names, languages = model.names("language"), model.column("language").take(documents).tolist()
        numbers, values = documents.tolist(), scores.values.take(documents).tolist()
        for document, record, score, language in zip(numbers, model.records(numbers), values, languages, strict=True):
            by_meaning = ranked.is_by_meaning(document)
            if snippets and (by_meaning or (ranked.is_foreign and document in ranked.near)):
                snippet, highlights = snippets.of_passage(document, ranked.near[document])
            else:
                snippet, highlights = snippets.of(document) if snippets else ("", [])
            yield Hit(
                record["url"],
                record.get("title", ""),
                snippet,
                highlights,
                score,
                record.get("site", ""),
                record.get("published"),
                record.get("also_at", []),
                names[language] or None,
                scores.parts_of(document),
                by_meaning,
                record.get("first_seen"),
                record.get("topics", []),
                record.get("first_url"),
            )


def _order(query: Query, sort: str, since: When | None) -> str:
    """Without words, there are no scores to go by."""
    if query.tokens or sort != "score":
        return sort
    return "date" if since is None else "seen"


def _switches(
    ranking: str, sort: str, thesaurus: bool | None, feedback: bool | None, pagerank: bool | None
) -> tuple[bool, bool, bool]:
    is_best = ranking == "best"
    return (
        is_best if thesaurus is None else thesaurus,
        # In order of date, an article that is merely related would stand level with real matches.
        is_best and sort == "score" if feedback is None else feedback,
        is_best if pagerank is None else pagerank,
    )


def _check(ranking: str, sort: str, sklearn: bool, least_place: int, feedback_sizes: tuple[int, ...]) -> None:
    if ranking not in RANKINGS:
        raise ValueError(f"ranking must be one of {', '.join(RANKINGS)}, not {ranking!r}")
    if sort not in SORTS:
        raise ValueError(f"sort must be one of {', '.join(SORTS)}, not {sort!r}")
    if sklearn and ranking == "bm25":
        raise ValueError("sklearn gives the cosine ranking, not bm25")
    if least_place < 0:
        raise ValueError("limit and offset must not be negative")
    if not all(1 <= size <= MOST_FEEDBACK for size in feedback_sizes):
        raise ValueError(f"feedback takes from 1 to {MOST_FEEDBACK} documents and terms")
