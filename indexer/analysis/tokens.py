"""Text to tokens: lower-cased, folded, in order, with stop words kept."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

# Chinese and Japanese are written without spaces, so each character is a token.
_UNSPACED = "\u3041-\u30fa\u3400-\u4dbf\u4e00-\u9fff"
# Accents, Hebrew and Arabic vowel points, soft hyphens, joiners and variation selectors.
_DROPPED = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u00ad\u200c\u200d\u2060\ufe00-\ufe0f\ufeff"
# Letters that Unicode does not decompose, and the look-alikes of the apostrophe.
_REPLACED = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "‘": "'", "’": "'", "ʼ": "'", "´": "'"}
)
_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with + the search for a start is slower


def _token_pattern(letter: str) -> str:
    return rf"""
        {letter}++
        (?: (?=['.,+\#])                                      # most words end here
            (?: (?: '(?<!\b[cdjlmnst]')(?<!\bqu')(?=[a-z])    # don't, jum'at; but l'homme is two words
                  | [.,](?<=[0-9].)(?=[0-9])                  # 3.11, 10,000
                ) {letter}++ )*+
            (?: (?: \+\+ | \#(?<=\b[a-z]\#) ) (?![a-z]) )?    # c++, c#
        )?
        | \.(?<![\w.)\]/].)net\b                              # .net, but not example.net
    """


_ASCII_TOKEN = re.compile(_token_pattern("[a-z0-9]"), re.VERBOSE)


@cache
def _any_token() -> re.Pattern[str]:
    # The vowel signs of Indic and South-East Asian scripts are parts of words, though \w leaves them out.
    marks = "".join(c for c in map(chr, range(0x0483, 0x1C00)) if unicodedata.category(c) in ("Mn", "Mc"))
    return re.compile(_token_pattern(rf"(?:[^\W_{_UNSPACED}]++|[{marks}](?<=\S.))") + f"|[{_UNSPACED}]", re.VERBOSE)


class _Folded(dict[int, str]):
    """A table for str.translate that works out each character when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if code in _REPLACED or re.match(f"[{_DROPPED}]", character) or unicodedata.category(character)[0] in "LMN":
            decomposed = unicodedata.normalize("NFKD", character.translate(_REPLACED)).casefold()
            folded = unicodedata.normalize("NFC", re.sub(f"[{_DROPPED}]", "", decomposed)).translate(_REPLACED)
        else:
            folded = {"＋": "+", "＃": "#"}.get(character, " ")
        if code <= 0xFFFF:
            self[code] = folded
        return folded


_FOLDED = _Folded()


def _fold(text: str) -> str:
    if not text.isascii():
        text = _NON_ASCII.sub(lambda run: unicodedata.normalize("NFC", run[0]).translate(_FOLDED), text)
    return text.lower()


def tokenize(text: str) -> list[str]:
    """The words of `text` in order. Hyphens and underscores part words; c++, c#, .net and 3.11 stay whole."""
    folded = _fold(text)
    return (_ASCII_TOKEN if folded.isascii() else _any_token()).findall(folded)


def token_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each token with its start and end in `text` as written, which should be in normal form C."""
    folded = text if text.isascii() else _NON_ASCII.sub(lambda run: run[0].translate(_FOLDED), text)
    matches = (_ASCII_TOKEN if folded.isascii() else _any_token()).finditer(folded.lower())
    # Usually each character folds to exactly one, so offsets carry over.
    if text.isascii() or all(len(_FOLDED[ord(character)]) == 1 for character in "".join(_NON_ASCII.findall(text))):
        return ((match[0], match.start(), match.end()) for match in matches)
    origins = [offset for offset, character in enumerate(text) for _ in _FOLDED[ord(character)]]
    return ((match[0], origins[match.start()], origins[match.end() - 1] + 1) for match in matches)
