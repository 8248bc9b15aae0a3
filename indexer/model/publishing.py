"""Makes a build's packs current by one atomic rename, and removes those that are not."""

import json
import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from indexer.errors import IndexerError
from indexer.model.first_format import FOLDER_PATTERN
from indexer.model.manifest import MANIFEST_NAME, VECTORIZER_NAME, Manifest, read_fields
from indexer.model.packs import NAME_PATTERN

_LOCK_NAME = "build.lock"
_DRAFT = ".draft"


@contextmanager
def build_lock(root: Path, report: Callable[[str], None]) -> Iterator[None]:
    """One build at a time. SQLite's file lock works on every system and dies with its process."""
    path = root / _LOCK_NAME
    try:
        connection = sqlite3.connect(path, timeout=0.2, isolation_level=None)
    except sqlite3.Error as error:
        raise IndexerError(f"Cannot write to {root}. Check its permissions, or give another --data DIR.") from error
    with closing(connection):
        waiting = False
        while True:
            try:
                connection.execute("BEGIN EXCLUSIVE")
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise IndexerError(
                        f"Cannot lock {path} ({error}). Check that its folder is writable, or delete that file."
                    ) from error
            if not waiting:
                report("Waiting for another build of this model to finish")
                waiting = True
        yield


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
    if not vectorizer and "norms" in manifest.packs:  # a finished build found no features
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
