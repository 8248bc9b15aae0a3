"""A search from a cold process, and warm queries a second on one thread, beside their peers.

    python -m benchmarks.search_speed DATA [--articles 100000] [--keep DIR] [--release PROGRAM DIR]

The peers are given our stems and stop words, stem their queries inside the timing, and return ten ids. The engines
take turns, and are timed in CPU time. A first pass meets most words for the first time, and a second has met them all.
"""

# ruff: noqa: E402
from indexer.io.program import tune_process

tune_process()

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import joblib
import numpy as np

from benchmarks.corpus import collection, headline_queries, questions
from benchmarks.harness import print_table, run, timed
from indexer import Searcher
from indexer.analysis import stem, stop_words, tokenize
from indexer.model.mapped import Model
from indexer.model.vectorizer import VectorSpace
from indexer.model.vectors import Vectors

QUERIES = 500
COLD_ROUNDS = 5
_QUERIES_A_TURN = 50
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


def in_turns(engines: dict[str, Callable[[str], object]], queries: Sequence[str]) -> dict[str, np.ndarray]:
    """The CPU seconds of each query. Taking turns spreads a busy spell of the machine over all the engines."""
    took: dict[str, list[float]] = {name: [] for name in engines}
    for first in range(0, len(queries), _QUERIES_A_TURN):
        for name, search in engines.items():
            moments = [time.process_time()]
            for query in queries[first : first + _QUERIES_A_TURN]:
                search(query)
                moments.append(time.process_time())
            took[name].extend(np.diff(moments))
    return {name: np.array(seconds) for name, seconds in took.items()}


def warm(folder: Path, others: dict[str, Callable[[str], object]], name: str, queries: Sequence[str]) -> None:
    for query in queries:
        stems(query)  # or the engine that goes first would do the stemming for all
    engines = others | {
        "`bm25`": partial(Searcher.open(folder).search, ranking="bm25", snippets=False),
        "`best`, with snippets": Searcher.open(folder).search,
    }
    first, second = in_turns(engines, queries), in_turns(engines, queries)
    print_table(
        [f"Warm, on {name}", "First pass, a second", "Times tantivy", "Second pass", "Times tantivy", "p95 ms"],
        [
            [engine, *_rate(first, engine), *_rate(second, engine), f"{1000 * np.percentile(second[engine], 95):.1f}"]
            for engine in engines
        ],
    )


def _rate(took: dict[str, np.ndarray], engine: str) -> tuple[str, str]:
    return f"{1 / took[engine].mean():,.0f}", f"{took['tantivy'].mean() / took[engine].mean():.3f}"


def cold_beside_release(folder: Path, program: str, its_folder: str, query: str) -> None:
    searches = {
        "three words": [query],
        "one of them misspelt": [f"{query}q"],
        "`--ranking cosine`": [query, "--ranking", "cosine"],
    }
    commands = [
        [sys.executable, "-m", "smartspider", "search", "--data", folder],
        [program, "search", "--data", its_folder],
    ]
    rows = []
    for name, words in searches.items():
        rounds = [[timed([*command, *words]).cpu_seconds for command in commands] for _ in range(3 * COLD_ROUNDS)]
        ours, theirs = np.mean(rounds, axis=0)
        rows.append([name, f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.2f}"])
    print_table(["From a cold process", "CPU seconds", "The release's", "Over the release's"], rows)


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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the collection here for the next benchmark")
    parser.add_argument(
        "--release",
        nargs=2,
        metavar=("PROGRAM", "DIR"),
        help="another `smartspider`, and its own indexed collection",
    )
    arguments = parser.parse_args()
    sets = {"questions": questions(arguments.data, QUERIES), "headlines": headline_queries(arguments.data, QUERIES)}
    with collection(arguments.data, arguments.articles, arguments.keep) as folder:
        run("index", folder)
        model = Model.open(folder / "model")
        cold(folder, model, sets["headlines"][0])
        if arguments.release:
            program, its_folder = arguments.release
            cold_beside_release(folder, program, its_folder, sets["headlines"][0])
        others = peers(model)
        for name, queries in sets.items():
            warm(folder, others, name, queries)


if __name__ == "__main__":
    main()
