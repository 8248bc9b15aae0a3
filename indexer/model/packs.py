"""A pack: named arrays in one file, which is written once and then mapped into memory."""

import json
import mmap
import os
import re
import sys
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indexer.model.arrays import Array, Arrays

NAME_PATTERN = re.compile(r"[a-z]+-[0-9a-f]{12}\.pack")
_ALIGNMENT = 8
_END_BYTES = 4096
_LENGTH_BYTES = 4


class Pack(NamedTuple):
    """How the manifest knows a pack."""

    name: str
    size: int
    ends: int  # a search sums only the two ends, which finds a cut, swapped or zeroed file at once
    checksum: int  # a build sums all of it, so that damage is not handed on


def write_pack(root: Path, kind: str, arrays: Mapping[str, Array]) -> Pack:
    path, contents = root / f"{kind}-{os.urandom(6).hex()}.pack", {}
    with path.open("x+b") as file:
        for name, array in arrays.items():
            little = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).ravel()
            file.write(bytes(-file.tell() % _ALIGNMENT))
            contents[name] = [little.dtype.str, file.tell(), len(little)]
            file.write(little.data)
        table = json.dumps(contents, separators=(",", ":")).encode()
        file.write(table + len(table).to_bytes(_LENGTH_BYTES, "little"))
        file.flush()
        os.fsync(file.fileno())
    return Pack(path.name, *size_and_ends(path), checksum_of(path))


def open_pack(root: Path, pack: Pack) -> Arrays:
    """Raises OSError, or ValueError for a file that has changed."""
    if not NAME_PATTERN.fullmatch(pack.name):
        raise ValueError(f"{pack.name} is not the name of a pack")
    content = map_file(root / pack.name, pack.size, pack.ends)
    length = int.from_bytes(content[-_LENGTH_BYTES:], "little")
    contents = json.loads(content[-_LENGTH_BYTES - length : -_LENGTH_BYTES])
    return {name: np.frombuffer(content, dtype, count, offset) for name, (dtype, offset, count) in contents.items()}


def let_go(arrays: Arrays) -> None:
    """Takes a pack's pages out of this process's memory. They come back from the system's cache when they are read."""
    owner: object = next(iter(arrays.values())).base
    mapped = owner.obj if isinstance(owner, memoryview) else owner
    if isinstance(mapped, mmap.mmap) and sys.platform != "win32":
        mapped.madvise(mmap.MADV_DONTNEED)


def map_file(path: Path, size: int, ends: int) -> mmap.mmap | bytes:
    if size_and_ends(path) != (size, ends):
        raise ValueError(f"{path.name} has changed")
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if size else b""


def size_and_ends(path: Path) -> tuple[int, int]:
    with path.open("rb") as file:
        size, start = os.fstat(file.fileno()).st_size, zlib.crc32(file.read(_END_BYTES))
        file.seek(max(0, size - _END_BYTES))
        return size, zlib.crc32(file.read(), start)


def is_sound(root: Path, pack: Pack) -> bool:
    return checksum_of(root / pack.name) == pack.checksum


def checksum_of(path: Path) -> int:
    import xxhash  # a search has no need of it

    checksum = xxhash.xxh3_64()
    with path.open("rb") as file:
        while some := file.read(2**20):
            checksum.update(some)
    return checksum.intdigest()
