"""Keeps a model, which may be the last copy of its texts, from being replaced by mistake."""

from pathlib import Path

from indexer.errors import IndexerError
from indexer.model.manifest import read_fields


class NothingToIndexError(IndexerError):
    """An update in passing found no article, and so left the model as it was."""


def check_replacing(root: Path, collection: str | None, is_empty: bool) -> None:
    """`collection` is the id of the one to be indexed, or None if that is still to be made."""
    try:
        fields = read_fields(root)
    except IndexerError:
        return  # There is no model yet, or a damaged one.
    is_same = fields.get("collection") == collection
    if (held := fields.get("documents")) and (is_empty or not is_same):
        remedy = "If they are rightly gone, add --force" if is_same else "Check --data and --database, or add --force"
        raise IndexerError(
            f"The model in {root} holds {held} article{'s' * (held != 1)}, and "
            f"{'this database has none' if is_empty else 'was built from a different database'}. "
            f"{remedy} to replace it. To keep them, `import` that folder first."
        )
