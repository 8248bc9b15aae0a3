"""The file in which a user overrides stems and stop words."""

import re
from collections.abc import Iterable

from indexer.analysis import stem, tokenize
from indexer.analysis.stemming import ANALYSES, STEMMED_LANGUAGES
from indexer.errors import IndexerError
from indexer.io.decoding import decode_text

_COMMENT = re.compile(r"(?:^|\s)#.*")
_SECTION = re.compile(r"\[\s*(.*?)\s*\]")
_RULE = re.compile(r"(stem|keep|stop|unstop)\s*[:,;\t](.*)")


class Overrides:
    """Each table is by analysis. Where two lines disagree on a word, the later one holds."""

    def __init__(self) -> None:
        self._is_stop_word: dict[str, dict[str, bool]] = {analysis: {} for analysis in ANALYSES}
        self._same_as: dict[str, dict[str, str]] = {analysis: {} for analysis in ANALYSES}

    @classmethod
    def read(cls, content: bytes, name: str) -> "Overrides":
        overrides, analyses = cls(), _analyses_of("all")
        for number, written in enumerate(decode_text(content).split("\n"), 1):
            line = _COMMENT.sub("", written.replace('"', "")).strip().strip(",;\t ").lower()
            try:
                if section := _SECTION.fullmatch(line):
                    analyses = _analyses_of(section[1])
                elif rule := _RULE.fullmatch(line):
                    overrides._add(rule[1], rule[2], analyses)
                elif line:
                    raise ValueError("begin the line with `stem:`, `keep:`, `stop:` or `unstop:`")
            except ValueError as error:
                raise IndexerError(f"{name}, line {number}: {error}.") from None
        return overrides

    def stop_words(self, analysis: str, usual: frozenset[str]) -> frozenset[str]:
        changed = self._is_stop_word[analysis]
        return frozenset(word for word in usual.union(changed) if changed.get(word, True))

    def stems(self) -> dict[str, dict[str, str]]:
        return {
            analysis: {word: self._stem(word, analysis) for word in words}
            for analysis, words in self._same_as.items()
            if words
        }

    def _stem(self, word: str, analysis: str) -> str:
        """`mice => mouse` gives mice whatever stem mouse has. A kept word points at itself."""
        same_as = self._same_as[analysis]
        passed: list[str] = []
        while word in same_as:
            if word in passed:
                return min(passed[passed.index(word) :])
            passed.append(word)
            word = same_as[word]
        return stem(word, analysis)

    def _add(self, kind: str, text: str, analyses: Iterable[str]) -> None:
        words, *targets = map(_words, text.split("=>"))
        if kind == "stem" and (not words or [len(target) for target in targets] != [1]):
            raise ValueError("write words, `=>` and one word, as in `stem: mice => mouse`")
        if kind != "stem" and targets:
            raise ValueError("only a `stem:` line takes `=>`")
        for analysis in analyses:
            self._is_stop_word[analysis] |= dict.fromkeys(words, kind == "stop")
            if kind in ("stem", "keep"):
                self._same_as[analysis] |= {word: targets[0][0] if targets else word for word in words}


def _analyses_of(section: str) -> tuple[str, ...]:
    if section not in (*STEMMED_LANGUAGES, "all"):
        raise ValueError(f"[{section}] is not a section. Use [id], [en] or [all]")
    return ANALYSES if section == "all" else (section,)


def _words(text: str) -> list[str]:
    words = []
    for item in re.split(r"[,;\t]", text):
        tokens = list(dict.fromkeys(tokenize(item)))  # anak-anak is anak
        if len(tokens) > 1:
            raise ValueError(f"`{item.strip()}` is more than one word. Put commas between words")
        words += tokens
    return words
