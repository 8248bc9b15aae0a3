"""Tells a damaged SQLite file from a whole one, and says how to recover."""

import os
import shlex
import sqlite3
import struct
from contextlib import closing, suppress
from pathlib import Path

from indexer.errors import IndexerError
from indexer.io.location import MODEL_NAME

_CAUSES = {"SQLITE_CORRUPT": "parts of it are missing or garbled", "SQLITE_NOTADB": "it is not a SQLite database"}
# sqlite.org/fileformat2.html, 4.1: of the log's header its salt, and of a frame's header its page and its salt.
_LOG_HEADER, _FRAME_HEADER = struct.Struct(">16x8s8x"), struct.Struct(">I4x8s8x")
# The last page of a long text has no structure to check. No stored text holds a NUL, so zeros there are damage.
_ZEROED_TEXT = "SELECT 1 FROM index_articles WHERE instr(CAST(text AS BLOB), zeroblob(8)) LIMIT 1"
_LOCK_BYTE = 2**30  # its page is never written


class DamagedDatabaseError(IndexerError):
    def __init__(self, path: Path, cause: str) -> None:
        data, model = shlex.quote(str(path.parent)), shlex.quote(str(path.with_name(MODEL_NAME)))
        otherwise = (
            f"get the indexed articles back from the model: `smartspider import {model} --data {data}`, "
            f"then `smartspider index --force --data {data}`"
            if has_model(path.parent)
            else "crawl again"
        )
        super().__init__(
            f"{path} is damaged ({cause}). Move {path.name}* to another folder; then restore a backup, or {otherwise}."
        )


def has_model(data: Path) -> bool:
    return os.path.isfile(data / MODEL_NAME / "manifest.json")  # noqa: PTH113 - no OSError


def damage_behind(error: BaseException) -> str | None:
    """The cause in words, if a driver's error means damage."""
    if isinstance(error, sqlite3.OperationalError) and str(error).startswith("Could not decode"):
        return "a text in it is garbled"
    return _CAUSES.get("_".join((getattr(error, "sqlite_errorname", None) or "").split("_")[:2]))


def check_file(path: Path, *, every_page: bool = False, timeout: float = 5.0) -> None:
    """Raises DamagedDatabaseError, and changes nothing. It reads only headers, unless `every_page` is set.

    A file that is locked or may not be read passes: whoever opens it next explains that.
    """
    try:
        cause = _damage(path, every_page, timeout)
    except (sqlite3.Error, OSError) as error:
        cause = damage_behind(error)
    except UnicodeDecodeError:  # SQLite's complaint quotes the garbled schema
        cause = _CAUSES["SQLITE_CORRUPT"]
    if cause:
        raise DamagedDatabaseError(path, cause)


def _damage(path: Path, every_page: bool, timeout: float) -> str | None:
    # The file is read only through SQLite: closing it here would drop the locks of this process's other connections.
    if path.stat().st_size < 512:  # SQLite would take the shortest for a new database
        return "it is cut short" if path.stat().st_size else "it is empty"
    log = Path(f"{path}-wal")
    # A writable connection would fold the log into the damaged file. A read-only one would leave a new log behind.
    mode = "mode=ro" if log.exists() else "mode=rw" if os.access(path.parent, os.W_OK) else "immutable=1"
    address = f"{path.absolute().as_uri()}?{mode}"
    with closing(sqlite3.connect(address, timeout, isolation_level=None, uri=True)) as connection:
        connection.execute("BEGIN")  # no checkpoint takes away the pages of this snapshot
        pages, size, free = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("page_count", "page_size", "freelist_count")
        )
        if beyond := set(range(path.stat().st_size // size + 1, pages + 1)) - {_LOCK_BYTE // size + 1}:
            logged = _logged_pages(log, size)
            if not logged or len(beyond - logged) > free:
                return "it is cut short"
        if every_page and connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            return _CAUSES["SQLITE_CORRUPT"]
        if every_page and connection.execute(_ZEROED_TEXT).fetchall():
            return "a text in it is garbled"
    return None


def _logged_pages(log: Path, page_size: int) -> set[int]:
    pages = set()
    with suppress(FileNotFoundError, struct.error), log.open("rb", buffering=0) as file:
        (salt,) = _LOG_HEADER.unpack(file.read(_LOG_HEADER.size))
        while (frame := _FRAME_HEADER.unpack(file.read(_FRAME_HEADER.size)))[1] == salt:
            pages.add(frame[0])
            file.seek(page_size, os.SEEK_CUR)
    return pages
