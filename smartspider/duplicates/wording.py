"""The words that fingerprints are made of.

Fingerprints are stored, so they do not use the search tokeniser, which is free to change between releases.
"""

import re
import unicodedata

from smartspider.base.article import Article

# In a shorter text one changed word makes another statement, so only the same words are a copy.
MIN_WORDS_FOR_NEAR_COPY = 20
# A shorter text ("See the attachment") does not say which article it is without its title.
_MIN_WORDS_WITHOUT_TITLE = 8

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# A number with its separators; a run of letters (with Indic vowel signs); a character of a script without spaces.
_WORD = re.compile(rf"\d+(?:[.,]\d+)*|(?:[^\W\d_{_UNSPACED}]+|[\u0900-\u0963\u0980-\u0dff])+|[{_UNSPACED}]")


def split_words(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


class _Spacing(dict[int, str]):
    """A table for str.translate that leaves spaces between words, filled as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if re.match(f"[{_UNSPACED}]", character):
            self[code] = f" {character} "
        else:
            self[code] = character if unicodedata.category(character)[0] in "LMN" else " "
        return self[code]


_SPACING = _Spacing()
_ASCII_SPACING = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_NON_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # with + the search for a start is slower


def split_quickly(text: str) -> list[bytes]:
    """Several times as fast as `split_words`, but it cuts numbers at their separators."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # str.translate is slow unless the whole text is ASCII, so it gets only the rest.
    spaced = folded if folded.isascii() else _NON_ASCII.sub(lambda run: run[0].translate(_SPACING), folded)
    return spaced.encode().translate(_ASCII_SPACING).split()


def exact_wording(article: Article, words: list[str]) -> str:
    """A string that is equal for articles that differ only in case, spacing and punctuation."""
    if len(words) >= _MIN_WORDS_WITHOUT_TITLE:
        return " ".join(words)
    # Symbols count here: "C" is not "C++".
    return ascii([text.casefold().rstrip(". \n").split() for text in (article.title, article.text)])
