"""Finding a topic's terms in a text, at a cost that does not grow with the number of terms."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import NamedTuple

from indexer.analysis import stem, stop_words, tokenize

# A full stop after one or two letters is more likely an abbreviation's: St. Louis, John F. Kennedy.
CLAUSE_END = re.compile(r"""[.,;:!?\n](?:(?<=\n)\s*\n|(?<!\n)(?<!\b\w\.)(?<!\b\w\w\.)["'”’)]*\s)""")
_CAPITALS = re.compile(r"\b[A-Z](?:[A-Z]+|(?:\.[A-Z])+)\b")
_CACHED_WORDS = 200_000
_CLUE_LENGTH = 4
_AFFIX_ENDS = "mngylr"  # of mem-, men-, meng- and meny-, and of the infixes -el-, -er-, -em- and -in-


class Term(NamedTuple):
    concept: int  # its position in the topic
    label: str


class Match(NamedTuple):
    start: int
    end: int
    term: Term


@dataclass(slots=True)
class _Branch:
    term: Term | None = None
    following: dict[str, "_Branch"] = field(default_factory=dict)


class TermTrie:
    """Terms by their words. Where two terms have the same words, the first given stands for both."""

    def __init__(self, terms: Iterable[tuple[Sequence[str], Term]]) -> None:
        self._root = _Branch()
        self.concepts: set[int] = set()  # those that can be found
        for words, term in terms:
            branch = self._root
            for word in words:
                branch = branch.following.setdefault(word, _Branch())
            branch.term = branch.term or term
            self.concepts.add(branch.term.concept)

    def may_be_in(self, words: Set[str]) -> bool:
        return not self._root.following.keys().isdisjoint(words)

    def find(self, words: Sequence[str], breaks: Set[int]) -> list[Match]:
        """Every occurrence of every term, overlapping ones too, in order of their first word.

        A phrase runs across one of the `breaks` only if it has such punctuation itself.
        """
        first_words = self._root.following
        matches = []
        for start in [position for position, word in enumerate(words) if word in first_words]:
            branch: _Branch | None = first_words[words[start]]
            end = start + 1
            while branch:
                if branch.term and (breaks.isdisjoint(range(start + 1, end)) or CLAUSE_END.search(branch.term.label)):
                    matches.append(Match(start, end, branch.term))
                branch = branch.following.get(words[end]) if end < len(words) else None
                end += 1
        return matches


def longest_first(matches: Iterable[Match]) -> list[Match]:
    """The matches that remain when each word counts once and longer terms choose first."""
    taken: set[int] = set()
    chosen = []
    for match in sorted(matches, key=lambda match: (match.start - match.end, match.start)):
        span = range(match.start, match.end)
        if taken.isdisjoint(span):
            taken.update(span)
            chosen.append(match)
    return chosen


def words_and_breaks(text: str) -> tuple[list[str], set[int]]:
    """The words of a text, and the positions of those that begin a new clause."""
    clauses = [tokenize(clause) for clause in CLAUSE_END.split(text)]
    return list(chain.from_iterable(clauses)), set(accumulate(map(len, clauses)))


class Acronyms:
    """Tells a topic's IT, U.S. or WHO from the everyday words that have the same letters."""

    def __init__(self, labels: Iterable[str], language: str) -> None:
        found = {word.replace(".", "") for label in labels for word in _CAPITALS.findall(label)}
        ambiguous = sorted(word for word in found if word.lower() in stop_words(language))
        forms = "|".join([*ambiguous, *map(r"\.".join, ambiguous)])
        self._pattern = re.compile(rf"\b(?<!\b\w\.)(?:{forms})\b(?!\.\w\b)") if ambiguous else None

    def mark(self, text: str) -> str:
        """The text with a digit on each such acronym, which outlasts the tokeniser's lower-casing."""
        return self._pattern.sub(lambda found: found[0].replace(".", "") + "0", text) if self._pattern else text


def _clues_to(root: str) -> list[str]:
    """The rest of a short root is in too many words, so it counts only after its own first letter or an affix."""
    if len(root) <= 2:
        return [root]
    rest = root[1 : 1 + _CLUE_LENGTH]
    return [rest] if len(rest) == _CLUE_LENGTH else [first + rest for first in root[0] + _AFFIX_ENDS]


class Stems(dict[str, str]):
    """Each word's stem, or the word itself where that stem cannot be a wanted one. Worked out when first asked."""

    def __init__(self, wanted: Iterable[str], language: str) -> None:
        self._language = language
        # Indonesian stemming is slow, and keeps all of a root but perhaps its first letter (pilih, memilih).
        # So a word that holds no such piece of a wanted root need not be stemmed.
        roots = wanted if language == "id" else ()
        self._clues = {clue for root in roots for clue in _clues_to(root)}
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
