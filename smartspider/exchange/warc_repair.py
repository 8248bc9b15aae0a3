"""Finds where a WARC file's last whole record ends. Records added after a torn one could never be read."""

import re
import zlib
from pathlib import Path
from typing import BinaryIO

_BLOCK = 2**16
_MAGIC = b"WARC/"
_END = b"\r\n\r\n"
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class NotAnArchive(Exception):
    """Cutting the file would lose more than one torn record."""


def whole_length(path: Path, packed: bool) -> int:
    size, start = path.stat().st_size, 0
    with path.open("rb") as file:
        while start < size:
            file.seek(start)
            length = _member_length(file) if packed else _record_length(file.read(_BLOCK))
            if length is None or start + length > size:
                break
            start += length
    return start


def _record_length(beginning: bytes) -> int | None:
    """None if it breaks off within its header."""
    head, ended, _ = beginning.partition(_END)
    length = _LENGTH.search(head)
    if not _MAGIC.startswith(beginning[: len(_MAGIC)]) or (ended and not length):
        raise NotAnArchive
    if not ended and len(beginning) == _BLOCK:
        raise NotAnArchive
    return len(head) + int(length[1]) + 2 * len(_END) if ended and length else None


def _member_length(file: BinaryIO) -> int | None:
    """Of one gzip member, which holds one record. None if it breaks off."""
    unpacker, beginning, read, unpacked = zlib.decompressobj(wbits=31), b"", 0, 0
    while not unpacker.eof and (block := file.read(_BLOCK)):
        try:
            piece = unpacker.decompress(block)
        except zlib.error:
            raise NotAnArchive from None
        beginning += piece[: _BLOCK - len(beginning)]
        read, unpacked = read + len(block), unpacked + len(piece)
    length = _record_length(beginning)
    if length is not None and unpacked > length:
        raise NotAnArchive
    return read - len(unpacker.unused_data) if unpacker.eof else None
