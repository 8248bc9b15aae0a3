"""Articles in, a saved model out, and searching that model."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from indexer.searcher import Searcher

__all__ = ["Searcher"]


def __getattr__(name: str) -> "type[Searcher]":
    # The crawler imports indexer.analysis, and should not pay for numpy.
    if name == "Searcher":
        from indexer.searcher import Searcher

        return Searcher
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
