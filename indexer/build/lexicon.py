"""Sorts the vocabulary and stems each distinct word once for each language that uses it."""

from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import numpy as np

from indexer.analysis import stop_words
from indexer.analysis.stemming import ANALYSES, analysis_of, stem_in, term_of
from indexer.build.overrides import Overrides
from indexer.build.parallel import map_on_cores
from indexer.build.reuse import Earlier
from indexer.build.scanning import Scan
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import ABSENT
from indexer.query.spelling import letter_bits
from indexer.text_analyzer import vector_stop_words

WORDS_PER_TASK = 5_000
_Rules = tuple[str, frozenset[str], dict[str, str]]  # an analysis, its stop words and the user's stems


class Lexicon(NamedTuple):
    """The three tables have a row for each of ANALYSES and a column for each word."""

    words: list[str]
    renumbering: Array  # from the scan's word numbers to the sorted ones
    word_terms: Array
    word_features: Array
    is_content: Array  # false for stop words
    term_count: int
    features: dict[str, int]  # the vectorizer's vocabulary
    stop_words: dict[str, frozenset[str]]
    vector_stop_words: dict[str, frozenset[str]]
    own_stems: dict[str, dict[str, str]]

    def term_of(self, word: str, analysis: str) -> str:
        return term_of(word, analysis, self.stop_words[analysis], self.own_stems.get(analysis, {}))


def write_lexicon(
    scan: Scan, overrides: Overrides, earlier: Earlier, output: ArrayWriter, report: Callable[[str], None]
) -> Lexicon:
    order = sorted(np.flatnonzero(scan.used_in.any(axis=0)).tolist(), key=scan.words.__getitem__)
    words = [scan.words[number] for number in order]
    used_in = scan.used_in[:, order]
    renumbering = np.full(len(scan.words), ABSENT, np.int32)
    renumbering[order] = np.arange(len(words))
    output.append_strings("words", [word.encode() for word in words])
    starts = output.read("words.starts", 0, len(words) + 1)
    output.append("words.letters", letter_bits(output.read("words.utf8", 0, int(starts[-1])), starts), "<u4")

    analyses = list(dict.fromkeys(map(analysis_of, scan.languages)))
    stops = {analysis: overrides.stop_words(analysis, stop_words(analysis)) for analysis in analyses}
    vector_stops = {analysis: overrides.stop_words(analysis, vector_stop_words(analysis)) for analysis in analyses}
    own_stems = overrides.stems()
    shape = (len(ANALYSES), len(words))
    word_terms, word_features = np.full(shape, ABSENT, np.int32), np.full(shape, ABSENT, np.int32)
    is_content = np.zeros(shape, bool)
    term_count = 0
    stems: dict[int, tuple[Array, list[str]]] = {}
    output.append_strings("terms", [])
    # A term starts with its analysis, so taking these in order keeps the whole table sorted.
    for analysis in sorted(analyses):
        row = ANALYSES.index(analysis)
        numbers = np.flatnonzero(used_in[row])
        used = [words[number] for number in numbers.tolist()]
        rules = analysis, stops[analysis], own_stems.get(analysis, {})
        terms = _find_terms(used, rules, earlier.terms(*rules), report)
        places = _write_vocabulary(output, "terms", set(terms))
        word_terms[row, numbers] = [term_count + places[term] for term in terms]
        term_count += len(places)
        output.append(f"word_terms.{analysis}", word_terms[row], "<i4")
        is_content[row, numbers] = [word not in stops[analysis] for word in used]
        kept = [place for place, word in enumerate(used) if word not in vector_stops[analysis]]
        stems[row] = numbers[kept], [stem_in(terms[place]) for place in kept]

    features = _write_vocabulary(output, "features", {stem for _, row_stems in stems.values() for stem in row_stems})
    for row, (numbers, row_stems) in stems.items():
        word_features[row, numbers] = [features[stem] for stem in row_stems]
    return Lexicon(
        words, renumbering, word_terms, word_features, is_content, term_count, features, stops, vector_stops, own_stems
    )


def _find_terms(words: list[str], rules: _Rules, known: dict[str, str], report: Callable[[str], None]) -> list[str]:
    new = [word for word in words if word not in known]
    if len(new) > 10 * WORDS_PER_TASK:
        report(f"Stemming {len(new):,} distinct words")
    tasks = ((new[start : start + WORDS_PER_TASK], rules) for start in range(0, len(new), WORDS_PER_TASK))
    known.update(zip(new, chain.from_iterable(map_on_cores(_terms_of, tasks)), strict=True))
    return [known[word] for word in words]


def _terms_of(task: tuple[list[str], _Rules]) -> list[str]:
    words, rules = task
    return [term_of(word, *rules) for word in words]


def _write_vocabulary(output: ArrayWriter, name: str, strings: set[str]) -> dict[str, int]:
    ordered = sorted(strings)
    output.append_strings(name, [string.encode() for string in ordered])
    return {string: place for place, string in enumerate(ordered)}
