"""Turns the token stream into postings."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from indexer.build import stream
from indexer.build.inverting import Inverter, count_pairs, sort_pairs
from indexer.build.key_terms import TermStatistics
from indexer.build.lexicon import Lexicon
from indexer.build.scanning import Scan
from indexer.build.vectors import write_vectors
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.mapped import ABSENT
from indexer.ranking.textbook import bm25_saturation

_COLUMNS = {"documents": "<i4", "weights": "<f4"}


def write_postings(
    scan: Scan, lexicon: Lexicon, idf: str, output: ArrayWriter, scratch: ArrayWriter, report: Callable[[str], None]
) -> float:
    """Returns the average length of a document, stop words left out."""
    if scan.starts[-1] > 4 * stream.BLOCK_TOKENS:
        report(f"Writing the postings of {scan.starts[-1]:,} tokens")
    # NumPy lets go of the interpreter lock, so threads are enough. Each writes files of its own.
    with ThreadPoolExecutor(3) as threads:
        try:
            jobs = [threads.submit(write_vectors, scan, lexicon, idf, output, scratch)]
            lengths = stream.write_stream(scan, lexicon, output, scratch)
            average = float(lengths.mean()) if lengths.any() else 1.0
            jobs += [threads.submit(job, scan, lexicon, lengths / average, output, scratch) for job in (_terms, _words)]
            for job in jobs:
                job.result()
        except BaseException:
            scratch.abandon()
            raise
    return average


def _terms(scan: Scan, lexicon: Lexicon, relative_lengths: Array, output: ArrayWriter, scratch: ArrayWriter) -> None:
    postings = Inverter("term_postings", lexicon.term_count, _COLUMNS, scratch)
    is_content = np.zeros(lexicon.term_count, bool)
    is_content[lexicon.word_terms[lexicon.is_content]] = True
    statistics = TermStatistics(is_content, scratch)
    for block in stream.blocks(scan, lexicon, scratch):
        terms, documents, counts = count_pairs(*sort_pairs(block.looked_up(lexicon.word_terms), block.documents))
        postings.add(terms, documents, bm25_saturation(counts, relative_lengths.take(documents)))
        statistics.add(block.first, block.stop, terms, documents, counts)
    postings.write(output)
    statistics.write(len(relative_lengths), output)


def _words(scan: Scan, lexicon: Lexicon, relative_lengths: Array, output: ArrayWriter, scratch: ArrayWriter) -> None:
    count = len(lexicon.words)
    postings = Inverter("word_postings", count, _COLUMNS, scratch)
    positions = Inverter("word_positions", count, {"positions": "<u4" if scan.starts[-1] < 2**32 else "<i8"}, scratch)
    for block in stream.blocks(scan, lexicon, scratch):
        words, places = sort_pairs(block.words, np.arange(len(block.words), dtype=np.int32))
        positions.add(words, places + scan.starts[block.first])
        words, documents, counts = count_pairs(words, block.documents.take(places))
        postings.add(words, documents, bm25_saturation(counts, relative_lengths.take(documents)))
    postings.write(output)
    positions.write(output)
    _write_commonest_words(lexicon, np.diff(output.read("word_postings.starts", 0, count + 1)), output)


def _write_commonest_words(lexicon: Lexicon, frequencies: Array, output: ArrayWriter) -> None:
    """People are shown a word where the model has a stem."""
    best = np.zeros(lexicon.term_count, np.int64)
    for terms in lexicon.word_terms:
        words = np.flatnonzero(terms != ABSENT)
        np.maximum.at(best, terms[words], frequencies[words] << 32 | words)
    output.append("terms.word", best & 0xFFFFFFFF, "<i4")
