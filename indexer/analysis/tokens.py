"""Text to tokens: lower-cased, folded, in order, with stop words kept."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from indexer.analysis.spellings import ABBREVIATION_TAIL, CURRENCIES, one_spelling
from indexer.analysis.versions import ANALYSIS_VERSION, FIRST_VERSION

# Chinese and Japanese are written without spaces, so each character is a token.
_UNSPACED = "\u3041-\u30fa\u3400-\u4dbf\u4e00-\u9fff"
# Accents, Hebrew and Arabic vowel points, soft hyphens, joiners and variation selectors.
_DROPPED = "\u0300-\u036f\u05b0-\u05bd\u064b-\u0652\u00ad\u200c\u200d\u2060\ufe00-\ufe0f\ufeff"
# Letters that Unicode does not decompose, and the look-alikes of the apostrophe.
_REPLACED = str.maketrans(
    {"ø": "o", "đ": "d", "ð": "d", "ł": "l", "ı": "i", "æ": "ae", "œ": "oe", "‘": "'", "’": "'", "ʼ": "'", "´": "'"}
)
_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with + the search for a start is slower
# Exponents, indices and fractions, which must not run into a number before them: 10³ is not 103, nor 1½ 11/2.
_SMALL_DIGITS = "²³¹⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
_BEFORE_SMALL_DIGITS = re.compile(f"(?<=[0-9])(?=[{_SMALL_DIGITS}])")


@cache
def _token_pattern(is_ascii: bool, version: int) -> re.Pattern[str]:
    """Its one group is the token."""
    character, unspaced = "[a-z0-9]", ""
    if not is_ascii:
        # The vowel signs of Indic and South-East Asian scripts are parts of words, though \w leaves them out.
        marks = "".join(c for c in map(chr, range(0x0483, 0x1C00)) if unicodedata.category(c) in ("Mn", "Mc"))
        character = rf"(?:[^\W_{_UNSPACED}]++|[{marks}](?<=\S.))"
        unspaced = f"|[{_UNSPACED}]"
    currency, abbreviation, dot_net = "", "", r"\.(?<![\w.)\]/].)net\b"  # .net, but not example.net
    if version > FIRST_VERSION:
        currency, abbreviation = f"(?:{CURRENCIES})(?=[0-9]) |", f"{ABBREVIATION_TAIL} |"
        dot_net = r"\. (?: (?<![\w.)\]/].) | (?<=\b(?:asp|ado).) | (?<=\b(?:vb|ml).) ) net(?![^\W\d])"
    pattern = rf"""
        \ ?+                                                      # quicker than a failed match at each blank
        ( [a-z]++(?=\ )                                           # a short cut for most words
        | {currency}
          {character}++
          (?: (?=['.,+\#])                                        # most others end here
              (?: {abbreviation}
                  (?: (?: '(?<!\b[cdjlmnst]')(?<!\bqu')(?=[a-z])  # don't, jum'at; but l'homme is two words
                        | [.,](?<=[0-9].)(?=[0-9])                # 3.11, 10,000
                      ) {character}++ )*+
                  (?: (?: \+\+ | \#(?<=\b[a-z]\#) ) (?![a-z]) )?  # c++, c#
              )
          )?
        | {dot_net} {unspaced}
        )
    """
    return re.compile(pattern, re.VERBOSE)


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


def _fold_run(run: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", run[0]).translate(_FOLDED)


def _fold_run_apart(run: re.Match[str]) -> str:
    return " " + _fold_run(run) if _BEFORE_SMALL_DIGITS.match(run.string, run.start()) else _fold_run(run)


def tokenize(text: str, version: int = ANALYSIS_VERSION) -> list[str]:
    """The words of `text` in order. Hyphens and underscores part words; c++, c#, .net and 3.11 stay whole."""
    tokens = written_tokens(text, version)
    return tokens if version == FIRST_VERSION else respelled(tokens)


def written_tokens(text: str, version: int = ANALYSIS_VERSION) -> list[str]:
    """The first step of `tokenize`. A build takes the second only once for each distinct token."""
    fold = _fold_run if version == FIRST_VERSION else _fold_run_apart
    folded = (text if text.isascii() else _NON_ASCII.sub(fold, text)).lower()
    return _token_pattern(folded.isascii(), version).findall(folded)


def respelled(tokens: list[str]) -> list[str]:
    return [token if token.isalnum() else one_spelling(token) for token in tokens]


def token_spans(text: str, version: int = ANALYSIS_VERSION) -> Iterator[tuple[str, int, int]]:
    """Each token with its start and end in `text` as written, which should be in normal form C."""
    if version == FIRST_VERSION:
        yield from _written_spans(text, version)
        return
    offset = 0
    for part in [text] if text.isascii() else _BEFORE_SMALL_DIGITS.split(text):
        for token, start, end in _written_spans(part, version):
            yield token if token.isalnum() else one_spelling(token), offset + start, offset + end
        offset += len(part)


def _written_spans(text: str, version: int) -> Iterator[tuple[str, int, int]]:
    folded = text if text.isascii() else _NON_ASCII.sub(lambda run: run[0].translate(_FOLDED), text)
    matches = _token_pattern(folded.isascii(), version).finditer(folded.lower())
    # Usually each character folds to exactly one, so offsets carry over.
    if text.isascii() or all(len(_FOLDED[ord(character)]) == 1 for character in "".join(_NON_ASCII.findall(text))):
        return ((match[1], match.start(1), match.end()) for match in matches)
    origins = [offset for offset, character in enumerate(text) for _ in _FOLDED[ord(character)]]
    return ((match[1], origins[match.start(1)], origins[match.end() - 1] + 1) for match in matches)
