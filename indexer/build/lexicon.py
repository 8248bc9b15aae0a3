"""Gives each word of a segment its term, once for each language that uses it."""

import unicodedata
import zlib
from collections.abc import Sequence
from importlib.metadata import version
from itertools import chain
from typing import NamedTuple

import numpy as np
import xxhash

from indexer.analysis import ANALYSIS_VERSION, stop_words
from indexer.analysis.stemming import ANALYSES, term_of
from indexer.build.overrides import Overrides
from indexer.build.parallel import map_on_cores
from indexer.model.arrays import Array, Arrays, narrowest
from indexer.model.segment import Segment
from indexer.model.strings import Vocabulary

WORDS_PER_TASK = 5_000


class TermRules:
    """How words become terms, with the user's overrides."""

    def __init__(self, overrides: Overrides) -> None:
        self.stop_words = {analysis: overrides.stop_words(analysis, stop_words(analysis)) for analysis in ANALYSES}
        self.stems = overrides.stems()

    def term(self, word: str, analysis: str) -> str:
        return term_of(word, analysis, self.stop_words[analysis], self.stems.get(analysis, {}))

    def digest(self) -> str:
        """Of these rules, and of the code that applies them."""
        code = ANALYSIS_VERSION, unicodedata.unidata_version, version("PySastrawi"), version("PyStemmer")
        stems = sorted((analysis, sorted(own.items())) for analysis, own in self.stems.items())
        return xxhash.xxh3_64_hexdigest(
            repr([code, stems, [sorted(words) for words in self.stop_words.values()]]).encode()
        )


class Lexicon(NamedTuple):
    word_terms: Array  # a row for each of ANALYSES; the number of terms stands for none
    is_content: Array  # for each term, false for a stop word
    keys: Array
    arrays: Arrays


def make_lexicon(words: list[str], used_in: Array, rules: TermRules, earlier: Sequence[Segment]) -> Lexicon:
    """`words` are sorted, and `used_in` has a row of them for each of ANALYSES. `earlier` segments know some stems."""
    found = {}
    for row, analysis in enumerate(ANALYSES):
        if len(numbers := np.flatnonzero(used_in[row])):
            found[row] = numbers, _terms_of([words[number] for number in numbers.tolist()], analysis, rules, earlier)
    terms = sorted({term for _, several in found.values() for term in several})
    place_of = {term: place for place, term in enumerate(terms)}
    word_terms = np.full(used_in.shape, len(terms), np.int32)
    for row, (numbers, several) in found.items():
        word_terms[row, numbers] = list(map(place_of.__getitem__, several))
    keys = np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint32, len(terms))
    arrays = {f"word_terms.{ANALYSES[row]}": narrowest(word_terms[row]) for row in found}
    arrays |= Vocabulary.packed("words", words) | Vocabulary.packed("terms", terms) | {"terms.key": keys}
    return Lexicon(word_terms, np.array([term[2] == ":" for term in terms], bool), keys, arrays)


def _terms_of(words: list[str], analysis: str, rules: TermRules, earlier: Sequence[Segment]) -> list[str]:
    known: dict[str, str] = {}
    new = words
    for segment in (one for one in earlier if analysis in one.word_terms):
        numbers = np.array([-1 if number is None else number for number in segment.words.find_all(new)], np.int64)
        terms = segment.word_terms[analysis][numbers]
        held = np.flatnonzero((numbers >= 0) & (terms < len(segment.terms)))
        known.update(zip(map(new.__getitem__, held.tolist()), segment.terms.at(terms[held].tolist()), strict=True))
        new = [word for word in new if word not in known]
    tasks = ((new[start : start + WORDS_PER_TASK], analysis, rules) for start in range(0, len(new), WORDS_PER_TASK))
    stemmed = map_on_cores(_stemmed, tasks, lambda task: len(task[0]) / WORDS_PER_TASK)
    known.update(zip(new, chain.from_iterable(stemmed), strict=True))
    return list(map(known.__getitem__, words))


def _stemmed(task: tuple[list[str], str, TermRules]) -> list[str]:
    words, analysis, rules = task
    return [rules.term(word, analysis) for word in words]
