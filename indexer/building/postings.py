"""Turns the token stream into postings, a block of documents at a time."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from indexer.building.inverting import Inverter, count_pairs, cut_evenly, sort_pairs
from indexer.building.key_terms import TermStatistics
from indexer.building.lexicon import Lexicon
from indexer.building.scanning import Scan
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.manifest import VECTORIZER_NAME
from indexer.model.mapped import ABSENT
from indexer.ranking.textbook import bm25_saturation
from indexer.text_analyzer import TextAnalyzer

BLOCK_TOKENS = 4_000_000


class _Block(NamedTuple):
    """Consecutive documents. The arrays have an entry for each token."""

    first: int
    stop: int
    words: Array
    documents: Array
    analyses: Array


def write_postings(
    scan: Scan, lexicon: Lexicon, idf: str, output: ArrayWriter, scratch: ArrayWriter, report: Callable[[str], None]
) -> float:
    """Returns the average length of a document, stop words left out."""
    if scan.starts[-1] > BLOCK_TOKENS:
        report(f"Writing the postings of {scan.starts[-1]:,} tokens")
    # Weights need figures of the whole collection, so the stream is read once to count and once to weigh.
    lengths = np.zeros(len(scan.analyses), np.int32)
    frequencies = np.zeros(len(lexicon.features), np.int64)
    counted = []
    output.append("tokens.starts", scan.starts, "<i8")
    output.append("tokens.words", [], "<i4")
    for block in _blocks(scan, lexicon, scratch):
        output.append("tokens.words", block.words, "<i4")
        content = block.documents[lexicon.is_content[block.analyses, block.words]]
        lengths[block.first : block.stop] = np.bincount(content - block.first, minlength=block.stop - block.first)
        features = lexicon.word_features[block.analyses, block.words]
        kept = features != ABSENT
        counts = count_pairs(*sort_pairs(features[kept], block.documents[kept] - block.first))
        frequencies += np.bincount(counts[0], minlength=len(frequencies))
        scratch.append(f"counts.{block.first}", counts, "<i4")
        counted.append((block.first, block.stop, len(counts[0])))
    output.append("documents.length", lengths, "<i4")
    average_length = float(lengths.mean()) if lengths.any() else 1.0

    _write_cosine(lexicon, counted, frequencies, idf, output, scratch)
    _write_bm25_and_positions(scan, lexicon, lengths / average_length, output, scratch)
    return average_length


def _blocks(scan: Scan, lexicon: Lexicon, scratch: ArrayWriter) -> Iterator[_Block]:
    for first, stop in pairwise(cut_evenly(scan.starts, BLOCK_TOKENS)):
        words = lexicon.renumbering[scratch.read("tokens", int(scan.starts[first]), int(scan.starts[stop]))]
        sizes = np.diff(scan.starts[first : stop + 1])
        documents = np.repeat(np.arange(first, stop, dtype=np.int32), sizes)
        yield _Block(first, stop, words, documents, np.repeat(scan.analyses[first:stop], sizes))


def _write_cosine(
    lexicon: Lexicon,
    counted: list[tuple[int, int, int]],
    frequencies: Array,
    formula: str,
    output: ArrayWriter,
    scratch: ArrayWriter,
) -> None:
    postings = Inverter("cosine_postings", len(frequencies), {"documents": "<i4", "weights": "<f8"}, scratch)
    output.append("features.idf", [], "<f8")
    if lexicon.features:  # scikit-learn has no empty vectorizer
        from indexer import vectorizer  # Imported here so that the worker processes never load scikit-learn.

        idf = vectorizer.inverse_frequencies(frequencies, counted[-1][1], formula)
        output.append("features.idf", idf, "<f8")
        fitted = vectorizer.fitted_vectorizer(
            lexicon.features, idf, TextAnalyzer(lexicon.vector_stop_words, lexicon.own_stems)
        )
        vectorizer.save(fitted, output.folder / VECTORIZER_NAME)
        for first, stop, size in counted:
            features, rows, counts = scratch.read(f"counts.{first}", 0, 3 * size).reshape(3, size)
            (scratch.folder / f"counts.{first}").unlink()
            postings.add(features, rows + first, vectorizer.weigh(fitted, features, rows, counts, stop - first))
    postings.write(output)


def _write_bm25_and_positions(
    scan: Scan, lexicon: Lexicon, relative_lengths: Array, output: ArrayWriter, scratch: ArrayWriter
) -> None:
    columns, word_count = {"documents": "<i4", "weights": "<f4"}, len(lexicon.words)
    term_postings = Inverter("term_postings", lexicon.term_count, columns, scratch)
    word_postings = Inverter("word_postings", word_count, columns, scratch)
    position_type = "<u4" if scan.starts[-1] < 2**32 else "<i8"
    word_positions = Inverter("word_positions", word_count, {"positions": position_type}, scratch)

    is_content = np.zeros(lexicon.term_count, bool)
    is_content[lexicon.word_terms[lexicon.is_content]] = True
    statistics = TermStatistics(is_content, scratch)

    def add(postings: Inverter, sorted_keys: Array, their_documents: Array) -> tuple[Array, Array, Array]:
        keys, documents, counts = count_pairs(sorted_keys, their_documents)
        postings.add(keys, documents, bm25_saturation(counts, relative_lengths[documents]))
        return keys, documents, counts

    for block in _blocks(scan, lexicon, scratch):
        counted = add(term_postings, *sort_pairs(lexicon.word_terms[block.analyses, block.words], block.documents))
        statistics.add(block.first, block.stop, *counted)
        words, places = sort_pairs(block.words, np.arange(len(block.words), dtype=np.int32))
        add(word_postings, words, block.documents[places])
        word_positions.add(words, places.astype(np.int64) + scan.starts[block.first])
    for inverter in (term_postings, word_postings, word_positions):
        inverter.write(output)
    statistics.write(len(relative_lengths), output)
    _write_commonest_words(lexicon, np.diff(output.read("word_postings.starts", 0, word_count + 1)), output)


def _write_commonest_words(lexicon: Lexicon, frequencies: Array, output: ArrayWriter) -> None:
    """People are shown a word where the model has a stem."""
    best = np.zeros(lexicon.term_count, np.int64)
    for terms in lexicon.word_terms:
        words = np.flatnonzero(terms != ABSENT)
        np.maximum.at(best, terms[words], frequencies[words] << 32 | words)
    output.append("terms.word", best & 0xFFFFFFFF, "<i4")
