"""The ways in which a file may be packed: gzip, xz and Zstandard."""

import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, NamedTuple

from smartspider.base.errors import UsageError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FAULTS = (gzip.BadGzipFile, zlib.error, lzma.LZMAError, zstd.ZstdError)
_NOT_WRITTEN = re.compile(r"\.(?:7z|br|bz2?|bzip2|gzip|lz[4o]?|lzma|rar|snappy|sz|tar|t[gx]z|tbz2?|tzst|z|zip|zstd)")
# Large dumps are made with `zstd --long`, which the library refuses unless it is told.
_ANY_WINDOW: dict[int, int] = {
    zstd.DecompressionParameter.window_log_max: zstd.DecompressionParameter.window_log_max.bounds()[1]
}


class Packing(NamedTuple):
    name: str
    start: bytes  # a pattern
    reader: Callable[[IO[bytes]], io.BufferedIOBase]
    writer: Callable[[IO[bytes]], Any]


PACKINGS = {
    ".gz": Packing(
        "gzip",
        rb"\x1f\x8b",
        lambda file: gzip.GzipFile(fileobj=file),
        lambda file: gzip.GzipFile("", "wb", 6, file, mtime=0),  # no time, so the same records give the same bytes
    ),
    ".xz": Packing("xz", rb"\xfd7zXZ\0", lzma.LZMAFile, lambda file: lzma.LZMAFile(file, "wb")),  # noqa: SIM115
    ".zst": Packing(
        "Zstandard",
        rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18",  # a frame, or one that is to be skipped (RFC 8878, 3.1)
        lambda file: zstd.ZstdFile(file, options=_ANY_WINDOW),
        lambda file: zstd.ZstdFile(file, "wb", options={zstd.CompressionParameter.checksum_flag: 1}),
    ),
}


def packing_of(start: bytes) -> Packing | None:
    return next((packing for packing in PACKINGS.values() if re.match(packing.start, start)), None)


def plain_name(path: Path) -> str:
    """In lower case, and without the ending of its packing."""
    return (path.stem if path.suffix.lower() in PACKINGS else path.name).lower()


def names_a_packing(path: Path) -> bool:
    return path.suffix.lower() in PACKINGS or bool(_NOT_WRITTEN.fullmatch(path.suffix.lower()))


def packing_for(path: Path) -> Packing | None:
    """The one that its name asks for. Raises UsageError for one that is not written."""
    if names_a_packing(inner := Path(plain_name(path))):
        raise UsageError(f"export does not write {inner.suffix}; end the name in one of {', '.join(PACKINGS)}, or none")
    return PACKINGS.get(path.suffix.lower())
