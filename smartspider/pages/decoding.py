"""Bytes to text. Headers and meta tags are often wrong, so the bytes decide and the claims only break ties."""

import codecs
import re
from collections.abc import Iterator

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_HEADER_CLAIM = re.compile(r"charset\s*=\s*[\"']?([\w-]{1,40})", re.I)
_MARKUP_CLAIM = re.compile(rb"<(?:meta|\?xml)[^<>]{0,300}?(?:charset|encoding)\s*=\s*[\"']?([\w-]{1,40})", re.I)
# Browsers read these labels as their supersets, and pages rely on it.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "tis-620": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_ALIASES = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "x-gbk": "gbk"}
_LATIN = ("cp1252", "cp1250", "cp1254", "cp1257", "cp1258", "iso8859-2", "iso8859-4", "iso8859-13", "iso8859-15")
_OTHER_SCRIPTS = (
    *("cp1251", "koi8-r", "koi8-u", "cp866", "iso8859-5", "cp1253", "iso8859-7", "cp1255", "iso8859-8", "cp1256"),
    *("iso8859-6", "cp874", "gb18030", "big5", "cp932", "euc_jp", "cp949"),
)
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_ESCAPED_AS_CP1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


def decode(body: bytes, content_type: str | None = None) -> str:
    for bom, encoding in _BOMS:
        if body.startswith(bom):
            return body.decode(encoding, "replace")
    body = body.removeprefix(codecs.BOM_UTF8)
    head = body[:200]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > 0.8 * len(high_bytes) and b"<" in head:
            return body.decode(encoding, "replace")
    if b"\x1b$B" in body and body.isascii():
        return body.decode("iso2022_jp", "replace")
    try:
        return body.decode()
    except UnicodeDecodeError:
        pass

    # UTF-8 with a few stray bytes: a legacy snippet in the template, or a character cut in half.
    text = body.decode("utf-8", "surrogateescape")
    stray = len(_ESCAPED_BYTE.findall(text))
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if sound >= stray:
        return text.translate(_ESCAPED_AS_CP1252)
    return body.decode(_legacy_encoding(body, list(_claims(body, content_type))), "replace")


def _claims(body: bytes, content_type: str | None) -> Iterator[str]:
    labels = _HEADER_CLAIM.findall(content_type or "") + [m.decode() for m in _MARKUP_CLAIM.findall(body[:8192])]
    for label in labels:
        try:
            name = codecs.lookup(_ALIASES.get(label.lower(), label)).name
        except LookupError:
            continue
        name = _SUPERSETS.get(name, name)
        if name in _LATIN or name in _OTHER_SCRIPTS:
            yield name


def _legacy_encoding(body: bytes, claims: list[str]) -> str:
    runs = _HIGH_RUN.findall(body[:500_000])
    # In Latin scripts accents and quotes stand alone among ASCII letters; other scripts fill whole words.
    latin = sum(len(run) for run in runs if len(run) > 2 and run.strip(b"\xa0")) <= 0.3 * sum(map(len, runs))
    if latin:
        # Servers say Latin-1 by default, so any other claim was made on purpose.
        return next((claim for claim in claims if claim in _LATIN and claim != "cp1252"), "cp1252")

    claims = [claim for claim in claims if claim in _OTHER_SCRIPTS]
    for claim in claims:
        if body.decode(claim, "replace").count("\ufffd") <= len(runs) // 100:
            return claim

    from charset_normalizer import from_bytes

    sample = b" ".join([piece for piece in re.split(rb"[<>]", body[:500_000]) if not piece.isascii()][:200])
    guess = from_bytes(sample, cp_isolation=[*_OTHER_SCRIPTS, "cp1252"], preemptive_behaviour=False).best()
    return guess.encoding if guess else next(iter(claims), "cp1252")
