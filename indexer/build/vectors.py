"""The TF-IDF model: the fitted vectorizer, and its output by column."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from indexer.build.inverting import Inverter, count_pairs, sort_pairs
from indexer.build.lexicon import Lexicon
from indexer.build.scanning import Scan
from indexer.build.stream import blocks
from indexer.model.arrays import Array, ArrayWriter
from indexer.model.manifest import VECTORIZER_NAME
from indexer.model.mapped import ABSENT
from indexer.text_analyzer import TextAnalyzer


def write_vectors(scan: Scan, lexicon: Lexicon, formula: str, output: ArrayWriter, scratch: ArrayWriter) -> None:
    """The idf needs the whole collection, so each block is counted first and weighed afterwards."""
    postings = Inverter("cosine_postings", len(lexicon.features), {"documents": "<i4", "weights": "<f8"}, scratch)
    output.append("features.idf", [], "<f8")
    if not lexicon.features:  # scikit-learn has no empty vectorizer
        postings.write(output)
        return
    # Importing and pickling hold the interpreter lock, while counting and sorting need little of it.
    with ThreadPoolExecutor(1) as thread:
        counting = thread.submit(_count, scan, lexicon, scratch)
        from indexer.model import vectorizer  # Imported here so that the worker processes never load scikit-learn.

        frequencies, counted = counting.result()
        idf = vectorizer.inverse_frequencies(frequencies, len(scan.analyses), formula)
        output.append("features.idf", idf, "<f8")
        analyzer = TextAnalyzer(lexicon.vector_stop_words, lexicon.own_stems)
        fitted = vectorizer.fitted_vectorizer(lexicon.features, idf, analyzer)
        for first, stop, size in counted:
            features, rows, uses = scratch.read(f"counts.{first}", 0, 3 * size).reshape(3, size)
            (scratch.folder / f"counts.{first}").unlink()
            postings.add(features, rows + first, vectorizer.weigh(fitted, features, rows, uses, stop - first))
        merging = thread.submit(postings.write, output)
        vectorizer.save(fitted, output.folder / VECTORIZER_NAME)
        merging.result()


def _count(scan: Scan, lexicon: Lexicon, scratch: ArrayWriter) -> tuple[Array, list[tuple[int, int, int]]]:
    """Each feature's document frequency; and each block's bounds, with the length of its counts in `scratch`."""
    frequencies, counted = np.zeros(len(lexicon.features), np.int64), []
    for block in blocks(scan, lexicon, scratch):
        features = block.looked_up(lexicon.word_features)
        kept = features != ABSENT
        counts = count_pairs(*sort_pairs(features[kept], block.documents[kept] - block.first))
        frequencies += np.bincount(counts[0], minlength=len(frequencies))
        scratch.append(f"counts.{block.first}", counts, "<i4")
        counted.append((block.first, block.stop, len(counts[0])))
    return frequencies, counted
