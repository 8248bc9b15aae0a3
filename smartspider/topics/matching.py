"""Finding a topic's terms in a list of words, at a cost that does not grow with the number of terms."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from smartspider.topics.words import CLAUSE_END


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
