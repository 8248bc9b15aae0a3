"""Makes a build's packs current by one atomic rename, and removes those that are not."""

import json
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.locks import BUILDING, holding
from indexer.model.first_format import FOLDER_PATTERN
from indexer.model.manifest import MANIFEST_NAME, VECTORIZER_NAME, Manifest, read_fields
from indexer.model.packs import NAME_PATTERN

_DRAFT = ".draft"


def build_lock(root: Path, report: Callable[[str], None]) -> AbstractContextManager[None]:
    """One build at a time."""
    return holding(root / BUILDING, lambda: report("Waiting for another build of this model to finish"))


@contextmanager
def clearing_up(root: Path) -> Iterator[None]:
    """Needs the build lock. Whatever is not current is removed before and after, a failed build included."""
    _remove_unused(root)
    try:
        yield
    finally:
        _remove_unused(root)


def publish(root: Path, manifest: Manifest, vectorizer: bytes | None) -> None:
    """Everything is on disk before anything is replaced, so a full disk changes nothing."""
    contents = {MANIFEST_NAME: json.dumps(manifest._asdict()).encode(), VECTORIZER_NAME: vectorizer}
    drafts = {name: _drafted(root / name, content) for name, content in contents.items() if content}
    _sync(root)
    for name, draft in drafts.items():
        _replace(draft, root / name)
    _sync(root)
    if manifest.vectorizer is None and "norms" in manifest.packs:  # a finished build found no features
        (root / VECTORIZER_NAME).unlink(missing_ok=True)


def _drafted(path: Path, content: bytes) -> Path:
    draft = path.with_name(path.name + _DRAFT)
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return draft


def _replace(source: Path, target: Path) -> None:
    # Windows refuses for the moment in which a reader has the target open.
    for _ in range(50):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(0.1)
    source.replace(target)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_unused(root: Path) -> None:
    try:
        fields = read_fields(root) if (root / MANIFEST_NAME).exists() else {}
        packs = [*fields.get("segments", ()), *fields.get("packs", {}).values()]
        packs += [pack for key in ("meaning", "spare_meaning") for pack in (fields.get(key) or {}).get("packs", ())]
        current = {fields.get("folder"), *(pack[0] for pack in packs)}
    except (IndexerError, LookupError, TypeError, AttributeError):
        return  # Nobody knows what a damaged or newer manifest needs.
    for path in (path for path in root.iterdir() if path.name not in current):
        # Windows keeps files that a reader has mapped; the next build tries again.
        with suppress(OSError):
            if FOLDER_PATTERN.fullmatch(path.name):
                shutil.rmtree(path)
            elif NAME_PATTERN.fullmatch(path.name) or path.suffix == _DRAFT:
                path.unlink()
