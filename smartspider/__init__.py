"""A topical search engine: seeds and a topic in, a searchable collection of articles out."""

from typing import TYPE_CHECKING

from smartspider.base.errors import UserError

if TYPE_CHECKING:
    from smartspider.api import Collection

__all__ = ["Collection", "UserError"]


def __getattr__(name: str) -> "type[Collection]":
    # Every module of the package runs this file, and most lie below the API.
    if name == "Collection":
        from smartspider.api import Collection

        return Collection
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
