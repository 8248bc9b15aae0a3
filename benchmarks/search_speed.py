"""A search from a cold process, and warm queries a second on one thread, beside their peers.

    python -m benchmarks.search_speed DATA [--articles 100000] [--keep DIR]

The peers are given our stems and stop words, stem their queries inside the timing, and return ten ids.
"""

# ruff: noqa: E402
from indexer.io.program import tune_process

tune_process()

import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import joblib
import numpy as np

from benchmarks.corpus import arguments_for, collection, headline_queries, questions
from benchmarks.harness import print_table, run, timed
from indexer import Searcher
from indexer.analysis import stem, stop_words, tokenize
from indexer.model.mapped import Model
from indexer.model.vectorizer import VectorSpace
from indexer.model.vectors import Vectors

QUERIES = 500
COLD_ROUNDS = 5
_STOP_WORDS = stop_words("id")
_JOBLIB_SCRIPT = """
import sys, joblib
vectorizer, matrix, urls = joblib.load(sys.argv[1])
scores = (matrix @ vectorizer.transform([sys.argv[2]]).T).toarray().ravel()
print([urls[n] for n in scores.argsort()[::-1][:10]])
"""


def stems(text: str) -> list[str]:
    return [stem(word, "id") for word in tokenize(text) if word not in _STOP_WORDS]


def latencies(search: Callable[[str], object], queries: Sequence[str]) -> np.ndarray:
    """Of the second pass, once the first has warmed every cache."""
    for _ in range(2):
        moments = [time.perf_counter()]
        for query in queries:
            search(query)
            moments.append(time.perf_counter())
    return np.diff(moments)


def cold(folder: Path, model: Model, query: str) -> None:
    space = VectorSpace(model, Vectors(model))
    with tempfile.TemporaryDirectory() as scratch:
        saved = Path(scratch) / "model.joblib"
        joblib.dump((space.vectorizer, space.matrix, [model.record(n)["url"] for n in range(model.size)]), saved)
        commands = {
            "a script that loads the vectorizer and matrix": ["-c", _JOBLIB_SCRIPT, saved, query],
            "`search_cli.py`": ["-m", "search_cli", "--data", folder, query],
            "`smartspider search`": ["-m", "smartspider", "search", "--data", folder, query],
        }
        rounds = [[timed([sys.executable, *words]).seconds for words in commands.values()] for _ in range(COLD_ROUNDS)]
    seconds = np.median(rounds, axis=0)
    rows = [[name, f"{each:.2f}", f"{seconds[0] / each:.1f}"] for name, each in zip(commands, seconds, strict=True)]
    print_table(["From a cold process", "Seconds", "Times faster"], rows)


def peers(model: Model) -> dict[str, Callable[[str], object]]:
    import bm25s
    import tantivy

    documents = [stems(f"{model.record(n).get('title', '')} {model.text(n)}") for n in range(model.size)]
    numpy_index = bm25s.BM25(k1=1.2, b=0.75, backend="numpy")
    numpy_index.index(documents, show_progress=False)
    schema = tantivy.SchemaBuilder().add_text_field("text", tokenizer_name="whitespace").build()
    index = tantivy.Index(schema)
    writer = index.writer()
    for document in documents:
        writer.add_document(tantivy.Document(text=" ".join(document)))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
    searcher = index.searcher()

    def by_tantivy(query: str) -> object:
        terms = [(tantivy.Occur.Should, tantivy.Query.term_query(schema, "text", term)) for term in stems(query)]
        return searcher.search(tantivy.Query.boolean_query(terms), 10, count=False)

    return {
        "bm25s": lambda query: numpy_index.retrieve([stems(query)], k=10, show_progress=False),
        "tantivy": by_tantivy,
    }


def main() -> None:
    arguments = arguments_for(__doc__)
    sets = {"questions": questions(arguments.data, QUERIES), "headlines": headline_queries(arguments.data, QUERIES)}
    with collection(arguments.data, arguments.articles, arguments.keep) as folder:
        run("index", folder)
        model, searcher = Model.open(folder / "model"), Searcher.open(folder)
        cold(folder, model, sets["headlines"][0])
        engines = peers(model) | {
            "`bm25`": partial(searcher.search, ranking="bm25", snippets=False),
            "`best`, with snippets": searcher.search,
        }
        for name, queries in sets.items():
            took = {engine: latencies(search, queries) for engine, search in engines.items()}
            print_table(
                [f"Warm, on {name}", "Queries a second", "Times bm25s", "p95 ms"],
                [
                    [
                        engine,
                        f"{1 / each.mean():,.0f}",
                        f"{took['bm25s'].mean() / each.mean():.2f}",
                        f"{1000 * np.percentile(each, 95):.1f}",
                    ]
                    for engine, each in took.items()
                ],
            )


if __name__ == "__main__":
    main()
