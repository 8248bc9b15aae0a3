"""Gives a build a new folder, and makes that folder current by one atomic rename."""

import json
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from indexer.errors import IndexerError
from indexer.model.manifest import FOLDER_PATTERN, MANIFEST_NAME, VECTORIZER_NAME, Manifest, read_fields

_LOCK_NAME = "build.lock"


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
def new_folder(root: Path) -> Iterator[Path]:
    """Needs the build lock. Whatever is not current is removed before and after, a failed build included."""
    _remove_unused(root)
    folder = root / f"build-{secrets.token_hex(6)}"
    folder.mkdir()
    try:
        yield folder
    finally:
        _remove_unused(root)


def publish(root: Path, manifest: Manifest) -> None:
    folder = root / manifest.folder
    with (folder / MANIFEST_NAME).open("w", encoding="utf-8") as file:
        json.dump(manifest._asdict(), file)
        file.flush()
        os.fsync(file.fileno())
    _sync(folder)
    _replace(folder / MANIFEST_NAME, root / MANIFEST_NAME)
    _sync(root)
    _share_vectorizer(folder, root)


def _share_vectorizer(folder: Path, root: Path) -> None:
    """Notebooks get a path that stays the same from build to build. Searching never reads this one."""
    source, spare = folder / VECTORIZER_NAME, folder / "spare.joblib"
    if not source.exists():
        (root / VECTORIZER_NAME).unlink(missing_ok=True)
        return
    shutil.copyfile(source, spare)
    _replace(spare, root / VECTORIZER_NAME)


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
    current = None
    if (root / MANIFEST_NAME).exists():
        try:
            current = read_fields(root).get("folder")
        except IndexerError:
            return
    for path in root.iterdir():
        if FOLDER_PATTERN.fullmatch(path.name) and path.name != current:
            # Windows keeps files that a reader has mapped; the next build tries again.
            shutil.rmtree(path, ignore_errors=True)
