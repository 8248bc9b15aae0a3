"""Searching from Python."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from indexer.io.fields import NAMES
from indexer.io.location import DATABASE_NAME, MODEL_NAME
from indexer.io.postgres import VARIABLE
from indexer.io.when import When
from indexer.model.manifest import MANIFEST_NAME, DamagedModelError, OlderModelError
from indexer.model.mapped import Model, manifest_version
from indexer.model.options import FEEDBACK_DOCUMENTS, FEEDBACK_TERMS
from indexer.query.matching import Filter
from indexer.query.suggesting import Suggestion, suggestions
from indexer.query.words import QueryReader
from indexer.ranking.choices import check, check_meaning, switches
from indexer.ranking.highlighting import Highlighter, highlighter_for
from indexer.ranking.pipeline import Method
from indexer.ranking.results import Hit, SearchResult, StoredArticle
from indexer.ranking.search import Search

if TYPE_CHECKING:
    from indexer.model.vectorizer import VectorSpace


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
        check(ranking, sort, sklearn, min(limit, offset), (feedback_documents, feedback_terms))
        ranking = "cosine" if sklearn else ranking
        check_meaning(ranking, meaning)
        vector_scores = self._vector_space.scores if sklearn and self._reader.vectors.vocabulary else None
        on = switches(ranking, thesaurus, feedback, pagerank)
        method = Method(ranking, *on, feedback_documents, feedback_terms, explain, vector_scores)
        search = self._asking(query, filters, since, operators)
        with self._reading():
            found = search.by_words(method, meaning, sort)
            result = found.page(query, offset, limit, snippets, counts)
            return search.with_advice(result, found, suggests=operators and snippets)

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
        check("best", sort, False, min(limit, offset), ())
        search = self._asking(query, filters, since)
        with self._reading():
            return search.by_likeness(url, meaning, sort).page(query or url, offset, limit, True, counts)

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
        check(ranking, sort, False, 0, ())
        check_meaning("best" if similar else ranking, meaning)
        method = Method(ranking, *switches(ranking, thesaurus, feedback, pagerank))
        search = self._asking(query, filters, since)
        with self._reading():
            found = search.by_likeness(similar, meaning, sort) if similar else search.by_words(method, meaning, sort)
            yield from found.every_hit()

    def article(self, url: str) -> StoredArticle | None:
        """The indexed article at `url`, or the one that it is a copy of."""
        document = self._model.document_at(url)
        if document is None:
            return None
        record = self._model.record(document)
        known = {"title": "", "site": "", "also_at": [], "topics": []} | record
        known["fields"] = {name: record[name] for name in NAMES if name in record}
        known |= {"text": self._model.text(document), "language": self._model.language(document)}
        known["outline"] = self._model.outline(document)
        return StoredArticle._make(known.get(name) for name in StoredArticle._fields)

    def suggest(
        self, prefix: str, *, limit: int = 10, filters: str = "", since: When | None = None
    ) -> list[Suggestion]:
        """For a query that is being typed: itself with the last word completed, and titles that hold its words."""
        if limit < 0:
            raise ValueError("limit must not be negative")
        search = self._asking("", filters, since)
        with self._reading():
            return suggestions(self._reader, prefix, search.allowed(), limit)

    # The methods below serve the reader and alerts. They are not in the manual, and may change.

    def highlighter(
        self,
        url: str,
        query: str,
        *,
        ranking: str = "best",
        thesaurus: bool | None = None,
        feedback: bool | None = None,
    ) -> Highlighter:
        """Finds what that search matches in any text of the article at `url`."""
        search, document = self._asking(query, "", None), self._model.document_at(url)
        if document is None or not search.query.tokens:
            return Highlighter([], self._model.analysis_version)
        with self._reading():
            found = search.by_words(Method(ranking, *switches(ranking, thesaurus, feedback, False)), False, "score")
            return highlighter_for(self._model, document, search.query, found.ranked)

    def built_from(self) -> tuple[str, int]:
        """The id of the model's collection, and the change count that the model has caught up with."""
        return self._model.manifest.collection, self._model.manifest.changes

    def matching(self, query: str, ids: Sequence[int]) -> list[int]:
        """Those of these articles that meet the query's operators, and hold one of its own words in some form."""
        from indexer.ranking.own_words import own_matches

        if not ids:
            return []
        search, every_id = self._asking(query, "", None), self._model.column("id")
        with self._reading():
            found = own_matches(self._reader, search.query, np.isin(every_id, ids) & search.allowed())
        return list(every_id[found].tolist())

    def _asking(self, query: str, filters: str, since: When | None, operators: bool = True) -> Search:
        return Search(self._reader, self._filter, query, filters, since, operators)

    @cached_property
    def _vector_space(self) -> "VectorSpace":
        from indexer.model.vectorizer import VectorSpace

        return VectorSpace(self._model, self._reader.vectors)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """Opening checks only the ends of each file; damage further in shows as an impossible number or string."""
        try:
            yield
        except (LookupError, ValueError) as error:
            raise DamagedModelError(self._model.root, error) from error
