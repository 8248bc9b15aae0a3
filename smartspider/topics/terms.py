"""Terms, weights and languages as people type them, in any of the hand-typed forms."""

import re
import unicodedata

from indexer.analysis import tokenize

MAX_CONCEPTS = 100_000
MAX_TERM_LENGTH = 200
MAX_WEIGHT = 1e6
EXCLUDE_HEADINGS = ("exclude", "excludes", "excluded", "exclusions", "except", "kecuali", "kecualikan")

_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_INVISIBLE = re.compile("[\u200b\ufeff\u00ad\x1a]")
_CODE_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
# "-5" is a number, and "not for profit" a phrase.
_EXCLUSION = re.compile(r"""(?:[-–—−](?=[^\W\d]|\d+[^\W\d]|["'“‘.#])|! *(?=\S)|NOT +)""")
_LANGUAGE_NAMES = {
    **dict.fromkeys(["english", "eng", "inggris", "bahasa inggris"], "en"),
    **dict.fromkeys(["indonesian", "ind", "in", "indonesia", "bahasa", "bahasa indonesia"], "id"),
}
_YES = {"true", "yes", "y", "x", "1", "on", "ya", "benar"}
_NO = {"false", "no", "n", "", "0", "off", "tidak", "salah"}


class Mistake(Exception):
    """Something to mend in a topic, at a line counted from 1 where that is known."""

    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


def without_editor_marks(text: str) -> str:
    """Undo what word processors and chat windows do to text, keeping every line in its place."""
    return _ODD_SPACES.sub(" ", _CODE_FENCE.sub("", _INVISIBLE.sub("", text)))


def clean(text: str) -> str:
    """One printable line with single spaces."""
    if not text.isprintable():
        # The two joiners are part of Persian and Indic spelling.
        text = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)
    return " ".join(unicodedata.normalize("NFC", text).split())


def has_word(term: str) -> bool:
    return bool(tokenize(term))


def checked(term: str, line: int | None) -> str:
    if not has_word(term):
        raise Mistake(line, f"the term '{term[:60]}' holds no word to look for: remove it")
    return term


def without_exclusion_mark(typed: str) -> tuple[str, bool]:
    """The term in `-casino`, `!casino` or `NOT casino`, and whether there was such a mark."""
    mark = _EXCLUSION.match(typed)
    return (typed[mark.end() :], True) if mark else (typed, False)


def weight_of(typed: str, term: str, line: int | None) -> float:
    number = unicodedata.normalize("NFKC", typed).strip().replace(",", ".")
    try:
        weight = float(number[:-1]) / 100 if number.endswith("%") else float(number)
        if 0 <= weight <= MAX_WEIGHT:
            return weight
    except ValueError:
        pass
    raise Mistake(line, f"the weight of '{term[:60]}' must be a number from 0 to a million, such as 0.5")


def is_yes(typed: str, what: str, line: int | None) -> bool:
    word = typed.strip().casefold()
    if word not in _YES | _NO:
        raise Mistake(line, f"'{word[:60]}' under '{what}' is neither yes nor no: write one of the two")
    return word in _YES


def language_code(typed: str) -> str | None:
    """The two-letter code in `en`, `en-GB`, `id_ID` or `English`."""
    words = " ".join(re.findall(r"[^\W_]+", typed.lower()))
    code = re.sub(r"(?: (?:[a-z]{2}|\d{3}|hans|hant|latn|cyrl))+$", "", words)
    code = _LANGUAGE_NAMES.get(code, code)
    return code if re.fullmatch("[a-z]{2}", code) else None


def checked_language(typed: str, line: int | None) -> str:
    if code := language_code(typed):
        return code
    raise Mistake(line, f"'{typed[:60]}' is not a language code: write one two-letter code, such as en or id")


def check_size(concepts: int, line: int | None) -> None:
    if concepts > MAX_CONCEPTS:
        raise Mistake(line, f"the topic has over {MAX_CONCEPTS:,} concepts: keep the part that you need")
