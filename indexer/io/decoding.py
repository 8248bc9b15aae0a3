"""Bytes to text, for files as people save them and pages as servers send them."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A typed file is too short to tell one legacy encoding from another.
_SAVED = frozenset({"utf-8", "utf-8-sig", *WIDE, "cp1252"})
_SERVED = _SAVED.union(
    ("ascii", "cp1250", "iso8859-2", "iso8859-13", "iso8859-15", "cp1254", "cp1257", "cp1258"),
    ("cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "cp1253", "iso8859-7"),
    ("cp1255", "iso8859-8", "cp1256", "iso8859-6"),
    ("cp874", "cp932", "euc_jis_2004", "iso2022_jp_2", "gb18030", "big5hkscs", "cp949"),
)
# Misread, the first byte of a character becomes a Latin, Greek or Cyrillic letter, never a quotation mark or dash.
_MISREAD_FIRST_BYTE = re.compile("[\xc2-\u04ff]")
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-", b"{\\rtf")
_ARCHIVES = (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf")


@contextmanager
def open_saved(path: Path, refusal: type[Exception]) -> Iterator[io.BufferedReader]:
    """A user's file, unpacked if it is gzip. A fault in opening or reading it is raised as `refusal`."""
    import gzip
    import zlib

    try:
        with path.open("rb") as file:
            yield (
                cast("io.BufferedReader", gzip.GzipFile(fileobj=file)) if file.peek(2).startswith(b"\x1f\x8b") else file
            )
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise refusal(f"Cannot read {path} ({cause}). Check the path and the file.") from error


def read_saved(path: Path, refusal: type[Exception], megabytes: int | None = None) -> bytes:
    """All of a file that should be text."""
    with open_saved(path, refusal) as file:
        content = file.read(megabytes and (megabytes << 20) + 1)
    if megabytes and len(content) > megabytes << 20:
        raise refusal(f"{path} is over {megabytes} MB, the limit for such a file: keep the part that you need.")
    if content.startswith(_DOCUMENTS):
        raise refusal(f"{path} is a workbook or document: save it as CSV or plain text.")
    if content.startswith(_ARCHIVES):
        raise refusal(f"{path} is compressed: unpack it first.")
    return content


def encoding_of(data: bytes, among: frozenset[str] = _SAVED) -> str:
    """`chardet.detect` without its last step, which names the language and takes most of its time."""
    from chardet import EncodingEra  # slow to import, and a search reads no file
    from chardet.pipeline.orchestrator import _run_pipeline_core

    found = _run_pipeline_core(data, EncodingEra.ALL, max_bytes=len(data) + 1, include_encodings=among)
    return found[0].encoding or "utf-8"  # it names none for what is not text


def decode_text(data: bytes) -> str:
    """A saved file, with "\\n" line ends."""
    return data.decode(encoding_of(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def decode_page(data: bytes) -> str:
    encoding = encoding_of(data, _SERVED)
    text = data.decode(encoding, "replace")
    return text if encoding.startswith("utf") else undoubled(text)  # one letter cut in half makes UTF-8 look legacy


def undoubled(text: str) -> str:
    """Mends UTF-8 that was read as Windows-1252 and saved again: "cafÃ©"."""
    if text.isascii() or not _MISREAD_FIRST_BYTE.search(text):
        return text
    from ftfy.fixes import decode_inconsistent_utf8  # slow to import

    return decode_inconsistent_utf8(text)
