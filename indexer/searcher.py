"""Searching from Python."""

import os
import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from indexer.location import MODEL_NAME
from indexer.model.arrays import Array
from indexer.model.manifest import MANIFEST_NAME, DamagedModelError
from indexer.model.mapped import Model
from indexer.options import RANKINGS
from indexer.query import QueryReader, QueryWord
from indexer.ranking import bm25, cosine, top_documents
from indexer.results import Hit, SearchResult, Term
from indexer.snippets import Snippet, make_snippet

if TYPE_CHECKING:
    from indexer.vectorizer import VectorSpace


class Searcher:
    """Searches the model that was current when it was opened. Threads may share one."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._reader = QueryReader(model)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Searcher":
        """`path` is a data folder, or a model folder by itself. Raises IndexerError without a usable model."""
        folder = Path(path)
        # os.path's tests answer False for a folder that cannot be read, which Model.open then explains.
        is_model = os.path.isfile(folder / MANIFEST_NAME) and not os.path.isdir(folder / MODEL_NAME)  # noqa: PTH112, PTH113
        return cls(Model.open(folder if is_model else folder / MODEL_NAME))

    def __len__(self) -> int:
        """The number of articles in the model."""
        return self._model.size

    def search(
        self, query: str, *, ranking: str = "best", limit: int = 10, sklearn: bool = False, snippets: bool = True
    ) -> SearchResult:
        """The best `limit` articles that have not expired. `sklearn` is the cosine ranking, by scikit-learn itself."""
        if ranking not in RANKINGS:
            raise ValueError(f"ranking must be one of {', '.join(RANKINGS)}, not {ranking!r}")
        if sklearn and ranking == "bm25":
            raise ValueError("sklearn gives the cosine ranking, not bm25")
        if limit < 0:
            raise ValueError("limit must not be negative")
        try:
            words, scores = self._score(query, ranking, sklearn)
            scores[self._model.expired(time.time())] = 0
            best = top_documents(scores, limit)
            hits = [
                self._hit(document, score, words if snippets else None)
                for document, score in zip(best.tolist(), scores[best].tolist(), strict=True)
            ]
        except (LookupError, ValueError) as error:
            # Opening checks only the ends of each file; damage further in shows as an impossible number or string.
            raise DamagedModelError(self._model.root, error) from error
        terms = [Term(word.text, word.weight, word.source) for word in words]
        return SearchResult(query, int(np.count_nonzero(scores > 0)), terms, hits)

    def _score(self, query: str, ranking: str, sklearn: bool) -> tuple[list[QueryWord], Array]:
        if ranking != "cosine" and not sklearn:
            words = self._reader.read(query)
            return words, bm25(self._model, words)
        words = self._reader.read_as_vector(query)
        if sklearn and len(self._model.features):
            return words, self._vector_space.scores(query)
        return words, cosine(self._model, words)

    @cached_property
    def _vector_space(self) -> "VectorSpace":
        from indexer.vectorizer import VectorSpace

        return VectorSpace(self._model)

    def _hit(self, document: int, score: float, words: list[QueryWord] | None) -> Hit:
        record = self._model.record(document)
        snippet = Snippet("", []) if words is None else make_snippet(self._model, document, words)
        return Hit(
            url=record["url"],
            title=record.get("title", ""),
            snippet=snippet.text,
            highlights=snippet.highlights,
            score=score,
            site=record.get("site", ""),
            published=record.get("published"),
            also_at=record.get("also_at", []),
        )
