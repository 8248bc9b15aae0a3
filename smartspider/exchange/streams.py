"""A file as a stream whose start can be looked at, unpacked if it is packed, and as text however it was saved."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from indexer.io.decoding import WIDE, decode_text, encoding_of
from smartspider.base.errors import UserError
from smartspider.exchange.entries import MOST_RECORD_BYTES
from smartspider.exchange.packing import FAULTS, packing_of

START_BYTES = 2**16


class Damaged(Exception):
    """The rest of a file cannot be read. The message says why."""


class Source(io.RawIOBase):
    """Gives every byte before a fault in packed data, and only then raises Damaged."""

    def __init__(self, stream: io.BufferedIOBase, packing: str = "") -> None:
        self._packing = packing
        self._stream = stream
        self._fault: Damaged | None = None
        self.start = b""
        while len(self.start) < START_BYTES and (more := self._more(START_BYTES)):
            self.start += more
        self._unread = io.BytesIO(self.start)

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        """Stays open, as several readers may try it in turn. The file is closed by whoever opened it."""

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or self._more(len(buffer))
        if not data and self._fault:
            raise self._fault
        buffer[: len(data)] = data
        return len(data)

    def _more(self, size: int) -> bytes:
        try:
            # A small step, as zlib drops all of the step in which it meets a fault.
            return b"" if self._fault else self._stream.read1(min(size, io.DEFAULT_BUFFER_SIZE))
        except EOFError:
            self._fault = Damaged(f"the {self._packing} file is cut short; get it again for the rest")
        except FAULTS:
            self._fault = Damaged(f"the {self._packing} file is damaged; get it again for the rest")
        return b""


def open_input(path: Path) -> io.BufferedReader:
    try:
        return cast("io.BufferedReader", sys.stdin.buffer) if str(path) == "-" else path.open("rb")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}; check the path") from None


def unpacked(stream: io.BufferedReader) -> Source:
    source = Source(stream)
    packing = packing_of(source.start)
    return Source(packing.reader(io.BufferedReader(source)), packing.name) if packing else source


class Text:
    """Unless it is UTF-16 or UTF-32, it is read byte for byte, so that each record is decoded by itself."""

    def __init__(self, source: Source) -> None:
        self._encoding = found if (found := encoding_of(source.start)) in WIDE else "latin-1"
        self._stream = io.TextIOWrapper(io.BufferedReader(source), self._encoding, "replace")
        start = source.start.decode(self._encoding, "replace")
        self.first_lines = [self.decoded(line).rstrip("\n") for line in io.StringIO(start, newline=None)]

    def lines(self) -> Iterator[str | None]:
        """Decoded. None stands for a line that is too long."""
        while line := self._stream.readline(MOST_RECORD_BYTES):
            too_long = len(line) == MOST_RECORD_BYTES and not line.endswith("\n")
            yield None if too_long else self.decoded(line)
            while too_long and line and not line.endswith("\n"):
                line = self._stream.readline(MOST_RECORD_BYTES)

    def pieces(self) -> Iterator[str]:
        """Lines, or parts of long ones, still to be `decoded`."""
        return iter(lambda: self._stream.readline(START_BYTES), "")

    def decoded(self, text: str) -> str:
        if self._encoding == "latin-1" and not text.isascii():
            text = decode_text(text.encode("latin-1"))
        # Files that were joined carry a byte order mark in the middle, and DOS ended a file with Ctrl-Z.
        return text.lstrip("\ufeff").rstrip("\x1a")
