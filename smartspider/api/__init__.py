"""All that a face can do with a collection."""

from smartspider.api.collection import Collection

__all__ = ["Collection"]
