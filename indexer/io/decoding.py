"""Bytes to text, for files as people save them and pages as servers send them."""

from collections.abc import Sequence

WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A typed file is too short to tell one legacy encoding from another.
_SAVED = ("utf-8", "utf-8-sig", *WIDE, "cp1252")
_SERVED = (
    *_SAVED,
    *("cp1250", "iso8859-2", "iso8859-13", "iso8859-15", "cp1254", "cp1257", "cp1258"),
    *("cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "cp1253", "iso8859-7"),
    *("cp1255", "iso8859-8", "cp1256", "iso8859-6"),
    *("cp874", "cp932", "euc_jp", "iso2022_jp", "gb18030", "big5", "cp949"),
)


def encoding_of(data: bytes, among: Sequence[str] = _SAVED) -> str:
    import chardet  # slow to import, and a search reads no file

    found = chardet.detect(data, include_encodings=among, max_bytes=len(data) + 1, compat_names=False)
    return found["encoding"] or "utf-8"  # it names none for what is not text


def decode_text(data: bytes) -> str:
    """A saved file, with "\\n" line ends."""
    return data.decode(encoding_of(data), "replace").replace("\r\n", "\n").replace("\r", "\n")


def decode_page(data: bytes) -> str:
    encoding = encoding_of(data, _SERVED)
    text = data.decode(encoding, "replace")
    return text if encoding.startswith("utf") else undoubled(text)  # one letter cut in half makes UTF-8 look legacy


def undoubled(text: str) -> str:
    """Mends UTF-8 that was read as Windows-1252 and saved again: "cafÃ©"."""
    if text.isascii():
        return text
    from ftfy.fixes import decode_inconsistent_utf8  # slow to import

    return decode_inconsistent_utf8(text)
