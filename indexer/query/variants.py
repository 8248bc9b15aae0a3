"""Other ways to write the same word: covid19 and COVID-19, anak2 and anak-anak, gaji and gajinya."""

import re

from indexer.model.mapped import Model

Words = tuple[str, ...]

_INDONESIAN_ENDINGS = ("nya", "lah", "kah", "ku", "mu", "2")
_DOUBLED = re.compile(r"([a-z]{3,})2(nya|ku|mu)?")
_LETTERS_AND_NUMBER = re.compile(r"([a-z]+)(\d+)")
# Not any two words: a therapist is not the rapist.
_PREFIXED = re.compile(r"(e|non|anti|pre|pra|post|pasca|multi|semi)([a-z]{4,})")
# The dot is lost between two words, and only the name tells ASP.NET from example.net.
_DOT_NET = (("dotnet",), *((name, "net") for name in ("asp", "vb", "ado", "ml", "dot")))


def spellings(model: Model, words: Words) -> list[Words]:
    """The other spellings of which the collection has every word."""
    guesses = _parted(words[0]) if len(words) == 1 else _joined(words)
    if words == ("net",) and not model.word_frequency("net"):
        guesses = [(".net",)]
    return [guess for guess in guesses if all(map(model.word_frequency, guess))]


def _parted(word: str) -> list[Words]:
    if word in (".net", "dotnet"):
        return [one for one in ((".net",), *_DOT_NET) if one != (word,)]
    if doubled := _DOUBLED.fullmatch(word):
        return [(doubled[1], doubled[1] + (doubled[2] or ""))]
    parts = _LETTERS_AND_NUMBER.fullmatch(word) or _PREFIXED.fullmatch(word)
    return [parts.groups()] if parts else []


def _joined(words: Words) -> list[Words]:
    if is_reduplication(words):
        return [(f"{words[0]}2{words[1].removeprefix(words[0])}",), ("".join(words),)]
    return [] if "".join(words).isdecimal() else [("".join(words),)]  # 1-0 is not 10


def is_reduplication(words: Words) -> bool:
    return len(words) == 2 and words[0].isalpha() and words[1] in (words[0], *with_endings(words[0]))


def with_endings(word: str) -> list[str]:
    """An Indonesian stem would be too wide: Bekasi is not a form of bekas."""
    return [word + ending for ending in _INDONESIAN_ENDINGS] if len(word) > 2 and word.isalpha() else []


def inflections(model: Model, word: str) -> list[str]:
    """The word first."""
    forms = [word, *(with_endings(word) if "id" in model.stop_words else ())]
    if "en" in model.stop_words:
        forms += model.words_of(model.term(word, "en"))
    return list(dict.fromkeys(forms))
