"""A model as something to import, for when its database is lost."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from indexer.model.manifest import MANIFEST_NAME
from smartspider.base.keywords import is_many
from smartspider.exchange.entries import KNOWN, bare_name

_MODEL_FILES = ("*.pack", "build-*/texts.utf8")  # in either format


def with_models_read(source: Any) -> Any:
    """The sources of an import, with the records of each model in its place."""
    sources = source if is_many(source) else [source]
    if not isinstance(sources, list | tuple) or not any(map(_is_model, sources)):
        return source
    return (record for one in sources for record in (_records(Path(one).expanduser()) if _is_model(one) else [one]))


def _is_model(source: Any) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    folder = Path(source).expanduser()
    return os.path.isfile(folder / MANIFEST_NAME) and any(any(folder.glob(one)) for one in _MODEL_FILES)  # noqa: PTH113 - no OSError


def _records(root: Path) -> Iterator[dict[str, Any]]:
    from indexer.model.mapped import Model

    model = Model.open(root)
    for document in range(model.size):
        said = {name: value for name, value in model.record(document).items() if bare_name(name) in KNOWN}
        yield said | {"text": model.text(document), "language": model.language(document)}
