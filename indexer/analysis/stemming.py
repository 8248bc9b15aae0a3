"""How a word becomes a stem (PySastrawi, Snowball) and a term. The build and the query must agree on this."""

import re
import threading
from collections.abc import Callable, Container, Mapping
from functools import cache, lru_cache
from typing import Any

from indexer.analysis.own_stems import own_stem
from indexer.analysis.versions import ANALYSIS_VERSION, FIRST_VERSION

STEMMED_LANGUAGES = ("en", "id")
_LONGEST_WORD = 40
_PREFIX_OR_INFIX = re.compile(r"di|[bkmpst]e|ka?u|.(?:e[lmr]|in)[aiueo]")
# The numbers of PySastrawi's rules, by how a word must begin for them to apply.
_RULES_FOR = {
    "be": range(1, 6),
    "te": (6, 7, 8, 9, 35),
    "me": range(10, 20),
    "pe": (*range(20, 35), 36),
    "k": (41, 42),
}
_REDUPLICATED = re.compile(r"([a-z]{4,})2(?:nya)?")

# An analysis is a way to stem: one for each language that has a stemmer, and one for all the rest.
AS_WRITTEN = "xx"
ANALYSES = (*STEMMED_LANGUAGES, AS_WRITTEN)


def stem(word: str, language: str | None, version: int = ANALYSIS_VERSION) -> str:
    """The stem of one token from `tokenize`; the token itself in a language that has no stemmer."""
    if language not in STEMMED_LANGUAGES or len(word) > _LONGEST_WORD:
        return word
    return _stem(word, language, version)


@lru_cache(maxsize=100_000)
def _stem(word: str, language: str, version: int) -> str:
    if version > FIRST_VERSION and language == "id" and (own := own_stem(word)):
        return own
    return (_indonesian() if language == "id" else _english())(word) or word


@cache
def _english() -> Callable[[str], str]:
    import Stemmer

    stemmer = Stemmer.Stemmer("english", 0)
    lock = threading.Lock()  # A Snowball stemmer keeps its state between calls.

    def stem_english(word: str) -> str:
        with lock:
            return str(stemmer.stemWord(word))

    return stem_english


class _PrefixRules:
    """PySastrawi tries its sixty prefix rules up to a dozen times a word. This skips them where none can apply."""

    def __init__(self, visitors: list[Any]) -> None:
        self._visitors = visitors
        self._by_beginning: dict[str, list[Any]] = {}

    def visit(self, context: Any) -> None:
        if _PREFIX_OR_INFIX.match(context.current_word):
            if (beginning := context.current_word[:2]) not in self._by_beginning:
                self._by_beginning[beginning] = [one for one in self._visitors if _may_apply(one, beginning)]
            context.accept_prefix_visitors(self._by_beginning[beginning])


def _may_apply(visitor: Any, beginning: str) -> bool:
    names = " ".join(type(rule).__name__ for rule in getattr(visitor, "disambiguators", ()))
    numbers = set(map(int, re.findall(r"\d+", names)))
    return all(beginning.startswith(start) for start, rules in _RULES_FOR.items() if numbers.intersection(rules))


@cache
def _indonesian() -> Callable[[str], str]:
    from Sastrawi.Dictionary.ArrayDictionary import ArrayDictionary
    from Sastrawi.Stemmer.Stemmer import Stemmer
    from Sastrawi.Stemmer.StemmerFactory import StemmerFactory

    # The factory's own stemmer has a cache without a bound, and its stem() would tokenise again.
    roots = ArrayDictionary(StemmerFactory().get_words())
    stemmer = Stemmer(roots)
    provider = stemmer.visitor_provider
    provider.prefix_visitors = [_PrefixRules(provider.prefix_visitors)]

    def stem_indonesian(word: str) -> str:
        word = word.removesuffix("'s").replace("'", "")
        if doubled := _REDUPLICATED.fullmatch(word):  # anak2 is anak-anak, but apache2 is a name
            root = str(stemmer.stem_singular_word(doubled[1]))
            return root if roots.contains(root) else word
        return str(stemmer.stem_singular_word(word)) if word.isascii() and word.isalpha() else word

    return stem_indonesian


def analysis_of(language: str | None) -> str:
    return language if language in STEMMED_LANGUAGES else AS_WRITTEN


def term_of(
    word: str, analysis: str, stop_words: Container[str], stems: Mapping[str, str], version: int = ANALYSIS_VERSION
) -> str:
    """`id:pasang` for a stem, `id!yang` for a stop word.

    Languages do not share terms, so a query word is stemmed once for each, and each article is matched in its own.
    Stop words stand apart from stems so that "ada" does not make "keadaan" look common. `stems` are the user's own.
    """
    if word in stop_words:
        return f"{analysis}!{word}"
    return f"{analysis}:{stems.get(word) or stem(word, analysis, version)}"


def stem_in(term: str) -> str:
    return term[3:]
