"""Turning a page and a topic's terms into words that can be compared."""

import re
from collections.abc import Iterable
from itertools import accumulate, chain

from indexer.analysis import stem, stop_words, tokenize

# A full stop after one or two letters is more likely an abbreviation's: St. Louis, John F. Kennedy.
CLAUSE_END = re.compile(r"""[.,;:!?\n](?:(?<=\n)\s*\n|(?<!\n)(?<!\b\w\.)(?<!\b\w\w\.)["'”’)]*\s)""")
_CAPITALS = re.compile(r"\b[A-Z]{2,}\b")
_CACHED_WORDS = 200_000
_CLUE_LENGTH = 4


def words_and_breaks(text: str) -> tuple[list[str], set[int]]:
    """The words of a text, and the positions of those that begin a new clause."""
    clauses = [tokenize(clause) for clause in CLAUSE_END.split(text)]
    return list(chain.from_iterable(clauses)), set(accumulate(map(len, clauses)))


class Acronyms:
    """Tells a topic's IT, US or WHO from the everyday words that have the same letters."""

    def __init__(self, labels: Iterable[str], language: str) -> None:
        found = {word for label in labels for word in _CAPITALS.findall(label)}
        ambiguous = sorted(word for word in found if word.lower() in stop_words(language))
        self._pattern = re.compile(rf"\b(?:{'|'.join(ambiguous)})\b") if ambiguous else None

    def mark(self, text: str) -> str:
        """The text with a digit on each such acronym, which outlasts the tokeniser's lower-casing."""
        return self._pattern.sub(r"\g<0>0", text) if self._pattern else text


class Stems(dict[str, str]):
    """Each word's stem, or the word itself where that stem cannot be a wanted one. Worked out when first asked."""

    def __init__(self, wanted: Iterable[str], language: str) -> None:
        self._language = language
        # Indonesian stemming is slow, and keeps all of a root but perhaps its first letter (pilih, memilih).
        # So a word that holds no such piece of a wanted root need not be stemmed.
        self._clues = {root[1 : 1 + _CLUE_LENGTH] if len(root) > 2 else root for root in wanted}
        self._lengths = sorted(set(map(len, self._clues)))

    def __missing__(self, word: str) -> str:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        found = stem(word, self._language) if self._language != "id" or self._holds_a_clue(word) else word
        self[word] = found
        return found

    def _holds_a_clue(self, word: str) -> bool:
        word = word.replace("'", "")
        return any(word[at : at + n] in self._clues for n in self._lengths for at in range(len(word) - n + 1))
