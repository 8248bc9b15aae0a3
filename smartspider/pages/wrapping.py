"""Paragraphs from text that was broken into lines to fit a page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from smartspider.pages.cleaning import one_line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_ITEM = re.compile(r"(?:[•◦▪●■*+–-]|\(?\d{1,2}[.)]|\(?[a-z]\)|#+) ")
_RULE = re.compile(r"[-=~_*#^+ ]*")
_SENTENCE_END = re.compile(r"[.!?:。][\"'”’)]?$")
_UNSPACED = re.compile("[\u3001-\u9fff\uff01-\uff60]")
_WIDEST_WRAP = 200
_LONGEST_WORD = 40


def paragraphs_of(lines: Sequence[str]) -> list[str]:
    lines = ["" if _RULE.fullmatch(line) else line for line in map(one_line, lines)]
    lengths = sorted(map(len, filter(None, lines)))
    if not lengths:
        return []
    width = lengths[len(lengths) * 4 // 5]
    if width > _WIDEST_WRAP:
        return list(filter(None, lines))
    words = Counter(_WORD.findall(" ".join(lines).lower()))
    return [_joined(run, words) for run in _runs(lines, width)]


def _runs(lines: list[str], width: int) -> Iterator[list[str]]:
    run: list[str] = []
    for line in [*lines, ""]:
        if run and not (line and _continues(run[-1], line, width)):
            yield run
            run = []
        if line:
            run.append(line)


def _continues(line: str, following: str, width: int) -> bool:
    if _ends_in_hyphen(line):
        return True
    if _ITEM.match(following):
        return False
    # A line was wrapped if the next word would not have fitted on it.
    filled = (len(line) + len(following.partition(" ")[0][:_LONGEST_WORD])) / width
    if _SENTENCE_END.search(line):
        return filled > 0.95
    return filled > (0.4 if following[0].islower() else 0.8)


def _ends_in_hyphen(line: str) -> bool:
    return line.endswith("-") and line[-2:-1].isalpha()


def _joined(run: list[str], words: Counter[str]) -> str:
    pieces = []
    for line, following in zip(run, [*run[1:], ""], strict=True):
        if following and _ends_in_hyphen(line):
            pieces.append(line if _hyphen_belongs(line, following, words) else line[:-1])
        else:
            pieces.append(line if _UNSPACED.match(line[-1]) else line + " ")
    return "".join(pieces).rstrip()


def _hyphen_belongs(line: str, following: str, words: Counter[str]) -> bool:
    """ "anak-anak" and "well-known" keep it, "pemerin-tah" does not. The text's own spelling decides first."""
    rest = _WORD.match(following)
    before = _WORD.findall(line[-_LONGEST_WORD:])
    if not rest or not before:
        return True
    first, second = before[-1].lower(), rest[0].lower()
    if (hyphened := words[f"{first}-{second}"]) != (solid := words[first + second]):
        return hyphened > solid
    repeated = min(len(first), len(second)) > 2 and (first.endswith(second) or second.startswith(first))
    # Each half was counted once, here.
    both_are_words = min(len(first), len(second)) > 3 and words[first] > 1 and words[second] > 1
    return repeated or both_are_words or (following[0].isupper() and not before[-1].isupper())
