"""Flat little-endian arrays in files: appended to by the build, memory-mapped by a search."""

import mmap
import os
import zlib
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexer.model.manifest import FileEntry

Array = NDArray[Any]
_CHECKED_BYTES = 4096


def _describe(file: BinaryIO, dtype: str) -> FileEntry:
    """Only the two ends are summed: that finds a cut, swapped or zeroed file without reading gigabytes."""
    size = os.fstat(file.fileno()).st_size
    file.seek(0)
    checksum = zlib.crc32(file.read(_CHECKED_BYTES))
    file.seek(max(0, size - _CHECKED_BYTES))
    return FileEntry(dtype, size, zlib.crc32(file.read(), checksum))


def map_array(path: Path, entry: FileEntry) -> Array:
    with path.open("rb") as file:
        if _describe(file, entry.dtype) != entry:
            raise ValueError(f"{path.name} has changed")
        content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if entry.size else b""
    return np.frombuffer(content, dtype=entry.dtype)


class ArrayWriter:
    """Appends to the arrays of one folder. Plain writes, since mapped pages would count as the build's memory."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self.folder = folder
        self._dtypes: dict[str, str] = {}
        self._string_bytes: dict[str, int] = {}
        self._is_abandoned = False

    def append(self, name: str, values: ArrayLike, dtype: str) -> None:
        self._dtypes[name] = dtype
        with (self.folder / name).open("ab") as file:
            file.write(np.ascontiguousarray(values, dtype=dtype).data)

    def append_strings(self, name: str, strings: Sequence[bytes]) -> None:
        if name not in self._string_bytes:
            self._string_bytes[name] = 0
            self.append(f"{name}.starts", [0], "<i8")
        content = b"".join(strings)
        ends = np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings))) + self._string_bytes[name]
        self.append(f"{name}.starts", ends, "<i8")
        self.append(f"{name}.utf8", np.frombuffer(content, np.uint8), "u1")
        self._string_bytes[name] += len(content)

    def abandon(self) -> None:
        """Makes any thread that is still at work fail at its next read, so that Ctrl-C need not wait for it."""
        self._is_abandoned = True

    def read(self, name: str, start: int, stop: int) -> Array:
        if self._is_abandoned:
            raise InterruptedError
        dtype = np.dtype(self._dtypes[name])
        return np.fromfile(self.folder / name, dtype, count=stop - start, offset=start * dtype.itemsize)

    def seal(self) -> dict[str, FileEntry]:
        """Puts every file of the folder safely on disk and describes it for the manifest."""
        entries = {}
        for path in sorted(path for path in self.folder.iterdir() if path.is_file()):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
                entries[path.name] = _describe(file, self._dtypes.get(path.name, "u1"))
        return entries


class StringTable:
    """Strings by number. One that was written in sorted order is also a vocabulary, searched where it lies."""

    def __init__(self, arrays: dict[str, Array], name: str) -> None:
        # Indexing a memoryview is several times faster than indexing an array.
        self._starts = arrays[f"{name}.starts"].astype(np.int64, copy=False).data.cast("B").cast("q")
        self._content = arrays[f"{name}.utf8"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, number: int) -> str:
        return str(self._content[self._starts[number] : self._starts[number + 1]], "utf-8")

    def range_of(self, prefix: str) -> tuple[int, int]:
        return bisect_left(self, prefix), bisect_left(self, prefix + "\U0010ffff")

    def find(self, text: str) -> int | None:
        number = bisect_left(self, text)
        return number if number < len(self) and self[number] == text else None
