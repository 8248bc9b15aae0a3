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
# Model-written: each script's commonest characters, and roughly the share of a text that they make up.
_CYRILLIC, _GREEK = ("оеаинтсрвліыя", 0.72), ("αοιετσνηυρπκάίςέό", 0.75)
_HEBREW, _ARABIC = ("יוהלארתבמשם", 0.72), ("اليمونرتبةع", 0.68)
_JAPANESE = ("のにはをたがでてとしれいるなかますっ、。ーンス", 0.35)
_FREQUENT = {
    **dict.fromkeys(("cp1251", "koi8-u", "koi8-r", "cp866", "iso8859-5"), _CYRILLIC),
    **dict.fromkeys(("cp1253", "iso8859-7"), _GREEK),
    **dict.fromkeys(("cp1255", "iso8859-8"), _HEBREW),
    **dict.fromkeys(("cp1256", "iso8859-6"), _ARABIC),
    **dict.fromkeys(("cp932", "euc_jp"), _JAPANESE),
    "cp874": ("านรอกเงมยลวดทสตะัี่้ิ", 0.75),
    "gb18030": ("的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也，。、", 0.3),
    "big5": ("的一是不了在人有我他這個們中來上大為和國地到以說時要就出會可也，。、", 0.3),
    "cp949": ("이다는의에을를하고가지로한서은기사도리어있니습대시", 0.35),
}
_LEAST_FIT = 0.4
_ASCII = re.compile(r"[\x00-\x7f]+")
_HIGH_RUN = re.compile(rb"[\x80-\xff]+")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_ESCAPED_RUN = re.compile("[\udc80-\udcff]{3}")
_ESCAPED_AS_CP1252 = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}


# UTF-8 that was read as Windows-1252 or Latin-1 and saved again: "cafÃ©", "donâ€™t".
_AS_BYTES = {ord(char): byte for byte in range(0x80, 0xA0) if (char := bytes([byte]).decode("cp1252", "ignore"))}
_TAIL = f"[\x80-\xbf{''.join(map(chr, _AS_BYTES))}]"
_DOUBLED = re.compile(f"(?:[\xc2-\xdf]{_TAIL}|[\xe0-\xef]{_TAIL}{{2}}|[\xf0-\xf4]{_TAIL}{{3}})+")
_DOUBLED_HINT = re.compile(
    rb"\xc3(?:[\x82-\x9f]|[\xa0-\xb4](?:[\xc2\xc5\xc6\xcb].|\xe2..))[\xc2\xc5\xc6\xcb\xe2]", re.S
)


def as_utf8(body: bytes, content_type: str | None = None) -> bytes:
    """The page as sound UTF-8, which most pages already are."""
    if b"\0" not in body[:200] and b"\x1b" not in body and not body.startswith(codecs.BOM_UTF8):
        try:
            if body.isascii() or (body.decode() and not _DOUBLED_HINT.search(body)):
                return body
        except UnicodeDecodeError:
            pass
    return decode(body, content_type).encode(errors="replace")


def decode(body: bytes, content_type: str | None = None) -> str:
    text = _decode(body, content_type)
    for _ in range(2):  # some pages went through it twice
        text, before = _DOUBLED.sub(_undoubled, text), text
        if text == before:
            break
    return text


def _undoubled(match: re.Match[str]) -> str:
    try:
        mended = match[0].translate(_AS_BYTES).encode("latin-1").decode()
    except UnicodeError:
        return match[0]
    # Sound text has such pairs too ("CAFÉ”", "Fuß…", "IRMÃ”"), so one alone must give a likely character.
    if len(mended) > 1 or match[0][0] in "Ââïð":
        return mended
    before = match.string[max(match.start() - 2, 0) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if match[0][0] in "ÃÄÅ":
        ends_capitals = before.isupper() and before.isalpha() and not after.isalpha()
        return match[0] if ends_capitals and match[0][1] in "”’»…\xa0®™" else mended
    return match[0] if before[-1:].isalpha() or match[0][0] not in "ÎÏÐÑØÙãäåæçèéêëìí" else mended


def _decode(body: bytes, content_type: str | None) -> str:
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
    # By chance, up to half of the characters of an Asian legacy encoding are sound UTF-8, but its strays come in runs.
    if sound >= stray and (sound >= 4 * stray or not _ESCAPED_RUN.search(text) or stray <= 3):
        return _with_strays_as_cp1252(text)
    encoding = _legacy_encoding(body, list(_claims(body, content_type)))
    return body.decode(encoding, "replace")


def _with_strays_as_cp1252(text: str) -> str:
    return _ESCAPED_BYTE.sub(lambda match: _ESCAPED_AS_CP1252[ord(match[0])], text)


def _claims(body: bytes, content_type: str | None) -> Iterator[str]:
    labels = _HEADER_CLAIM.findall(content_type or "") + [m.decode() for m in _MARKUP_CLAIM.findall(body[:8192])]
    for label in labels:
        try:
            name = codecs.lookup(_ALIASES.get(label.lower(), label)).name
        except LookupError:
            continue
        name = _SUPERSETS.get(name, name)
        if name in _LATIN or name in _FREQUENT:
            yield name


def _legacy_encoding(body: bytes, claims: list[str]) -> str:
    runs = _HIGH_RUN.findall(body[:500_000])
    # In Latin scripts accents and quotes stand alone among ASCII letters; other scripts fill whole words.
    latin = sum(len(run) for run in runs if len(run) > 2 and run.strip(b"\xa0")) <= 0.3 * sum(map(len, runs))
    # Big5 and Shift JIS use ASCII for the second half of many characters, which breaks their runs up.
    needed = {name: _LEAST_FIT / 4 if name in claims else _LEAST_FIT for name in ("big5", "cp932") if len(runs) > 5}
    if latin and not any(_fit(body[:100_000], name) >= least for name, least in needed.items()):
        # Servers say Latin-1 by default, so any other claim was made on purpose.
        return next((claim for claim in claims if claim in _LATIN and claim != "cp1252"), "cp1252")

    sample = b" ".join([piece for piece in re.split(rb"[<>]", body[:500_000]) if not piece.isascii()][:200])[:20_000]
    claims = [claim for claim in claims if claim in _FREQUENT]
    fits = {encoding: _fit(sample, encoding) for encoding in (*claims, *_FREQUENT)}
    best = max(fits, key=fits.__getitem__)
    # A claim stands unless the text reads much better in another encoding.
    for claim in claims:
        if fits[claim] >= max(0.7 * fits[best], 0):
            return claim
    return best if fits[best] >= _LEAST_FIT / 4 else next(iter(claims), "cp1252")


def _fit(sample: bytes, encoding: str) -> float:
    """How far the decoded text consists of its script's commonest letters: about 1 if right, near 0 if wrong."""
    text = _ASCII.sub("", sample.decode(encoding, "replace"))
    frequent, usual_share = _FREQUENT[encoding]
    return (sum(map(text.count, frequent)) / usual_share - 10 * text.count("\ufffd")) / max(len(text), 1)
