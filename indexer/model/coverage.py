"""How much of a model has vectors, for `status`."""

from pathlib import Path
from typing import Any

from indexer.errors import IndexerError
from indexer.model.manifest import read_fields


def vector_coverage(root: Path) -> dict[str, Any] | None:
    """None unless there is a sound model that was indexed with meaning."""
    try:
        if not read_fields(root).get("meaning"):
            return None
        from indexer.model.mapped import Model  # NumPy is slow to import

        model = Model.open(root)
    except IndexerError:
        return None
    if not (stored := model.manifest.meaning):
        return None
    coming = model.manifest.spare_meaning
    return {
        "model": stored["model"]["name"],
        "revision": stored["model"]["revision"],
        "encoded": model.meaning.covered if model.meaning else 0,
        "indexed": model.size,
        "changing_to": coming["model"]["name"] if coming else None,
    }
