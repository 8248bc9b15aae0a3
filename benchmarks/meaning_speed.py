"""Warm queries with meaning beside a release's without it, and the approximate index beside the exact scan.

    python -m benchmarks.meaning_speed DATA [--keep DIR] [--real FILE.npy] [--release PYTHON DIR] [--passages 500000]

Queries are encoded for real. The articles' vectors are made, since encoding them would take hours: an article mixes
the vectors of two real passages with noise, and each of its passages adds more. The noise has the real vectors'
covariance. Each article has as many as `index --meaning` would give it; `--passages` sets their total instead, and
measures the approximate index. The engines take turns, and are timed in CPU time, which counts every thread.
"""

# ruff: noqa: E402
from indexer.io.program import tune_process

tune_process()

import argparse
import gzip
import json
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.corpus import collection, headline_queries, questions
from benchmarks.harness import print_table, run
from indexer import Searcher
from indexer.build.neighbours import KIND, update_neighbours
from indexer.meaning import Encoder, load_encoder, resolve
from indexer.meaning.passages import RULES, split
from indexer.model.embeddings import VectorSet, packed_vectors, quantised
from indexer.model.mapped import Model
from indexer.model.packs import write_pack
from indexer.model.publishing import publish
from indexer.ranking.nearest import Probe, nearest

QUERIES = 200
REAL_PASSAGES = 3000
# Shares of a made vector's variance: its two real passages, its article's noise and its own.
_WEIGHTS = np.sqrt([0.4, 0.2, 0.2, 0.2], dtype=np.float32)
_ARTICLES_A_PACK = 25_000
_SPLIT_ARTICLES = 2000
_QUERIES_A_TURN = 50
_RELEASE_SCRIPT = """
import json, sys, time
from indexer import Searcher
searcher = Searcher.open(sys.argv[1])
for line in sys.stdin:
    started = time.process_time()
    for query in json.loads(line):
        searcher.search(query)
    print(time.process_time() - started, flush=True)
"""

Engine = Callable[[Sequence[str]], float]  # the CPU seconds that some queries take


def real_vectors(data: Path, encoder: Encoder, kept_in: Path | None) -> np.ndarray:
    if kept_in and kept_in.exists():
        return np.load(kept_in)
    with gzip.open(data / "retrieval/tydiqa-id/corpus.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = map(json.loads, islice(lines, REAL_PASSAGES))
        vectors = encoder.passages([f"{row['title']}\n{row['text']}" for row in rows])
    if kept_in:
        np.save(kept_in, vectors)
    return vectors


def made_vectors(real: np.ndarray, sizes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    centred = real - real.mean(axis=0)
    shape = np.linalg.qr(centred / len(real) ** 0.5, mode="r")
    first, second = centred[random.integers(len(real), size=(2, len(sizes)))]
    shared, own = (random.standard_normal((n, len(shape)), np.float32) @ shape for n in (len(sizes), sizes.sum()))
    articles = real.mean(axis=0) + _WEIGHTS[0] * first + _WEIGHTS[1] * second + _WEIGHTS[2] * shared
    return articles.repeat(sizes, axis=0) + _WEIGHTS[3] * own


def give_vectors(root: Path, encoder: Encoder, real: np.ndarray, total: int | None) -> None:
    model, random, packs = Model.open(root), np.random.default_rng(0), []
    if total:
        sizes = 1 + np.bincount(random.integers(model.size, size=total - model.size), minlength=model.size)
    else:
        some = range(min(model.size, _SPLIT_ARTICLES))
        sizes = np.resize([len(split(model.record(n).get("title", ""), model.text(n))) for n in some], model.size)
    for first in range(0, model.size, _ARTICLES_A_PACK):
        part = slice(first, first + _ARTICLES_A_PACK)
        vectors, scales = quantised(made_vectors(real, sizes[part], random))
        spans = {"start": np.zeros(len(scales), np.uint32), "end": np.full(len(scales), 1000, np.uint32)}
        passages = {"vectors": vectors, "scale": scales} | spans
        arrays = packed_vectors(model.column("id")[part], model.column("digest")[part], sizes[part], passages)
        packs.append(list(write_pack(root, "vectors", arrays)))
    publish(root, model.manifest._replace(meaning=VectorSet(encoder.model.to_json(), RULES, packs)._asdict()), None)


def cpu_seconds(action: Callable[[object], object], values: Sequence[object]) -> float:
    started = time.process_time()
    for value in values:
        action(value)
    return time.process_time() - started


@contextmanager
def release(python: str, folder: str) -> Iterator[Engine]:
    command = [python, "-I", "-c", _RELEASE_SCRIPT, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(queries: Sequence[str]) -> float:
            print(json.dumps(queries), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield ask


def warm(engines: dict[str, Engine], name: str, queries: Sequence[str]) -> None:
    """Ratios are over the first engine."""
    for engine in engines.values():
        engine(["sebuah pertanyaan pembuka"] * 8)  # the first few spare the whole tokenizer
    turns = [queries[first : first + _QUERIES_A_TURN] for first in range(0, len(queries), _QUERIES_A_TURN)]
    passes = np.sum([[[engine(turn) for engine in engines.values()] for turn in turns] for _ in range(2)], axis=1)
    cells = [[(f"{1000 * each / len(queries):.1f}", f"{each / took[0]:.2f}") for each in took] for took in passes]
    rows = [[engine, *first, *second] for engine, first, second in zip(engines, *cells, strict=True)]
    print_table([f"Warm, on {name}", "First pass, ms", "Ratio", "Second pass, ms", "Ratio"], rows)


def approximate(root: Path, sets: dict[str, np.ndarray]) -> None:
    exact, started = Model.open(root), time.process_time()
    update_neighbours(root, lambda line: None)
    linked, seconds, rows = Model.open(root), time.process_time() - started, []
    if KIND not in linked.manifest.packs:
        raise SystemExit("So few passages get no approximate index. Give more --passages.")
    print(f"The graph took {seconds:.0f} CPU seconds and {linked.manifest.packs[KIND][1] / 1e6:.0f} MB")
    for name, vectors in sets.items():
        true, found = ([nearest(model, Probe(one), 100).documents for one in vectors] for model in (exact, linked))
        recalls = [np.mean([np.isin(a[:k], b[:k]) for a, b in zip(true, found, strict=True)]) for k in (10, 100)]
        took = [
            cpu_seconds(partial(nearest, model, limit=100), list(map(Probe, vectors))) / len(vectors)
            for model in (exact, linked)
        ]
        rows.append([name, *(f"{each:.3f}" for each in recalls), *(f"{1000 * each:.1f}" for each in took)])
    print_table(["Queries", "Recall of the nearest 10", "Of 100", "Scan, ms", "Graph, ms"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the collection here for the next benchmark")
    parser.add_argument("--real", type=Path, metavar="FILE.npy", help="keep the real passages' vectors here")
    parser.add_argument("--release", nargs=2, metavar=("PYTHON", "DIR"), help="another release, and its collection")
    parser.add_argument("--passages", type=int, help="measure the approximate index on so many")
    arguments = parser.parse_args()
    sets = {"questions": questions(arguments.data, QUERIES), "headlines": headline_queries(arguments.data, QUERIES)}
    encoder = load_encoder(resolve(None))
    real = real_vectors(arguments.data, encoder, arguments.real)
    with ExitStack() as stack:
        folder = stack.enter_context(collection(arguments.data, arguments.articles, arguments.keep))
        run("index", folder, "--rebuild")  # so that every segment has the digests of its texts
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        root = shutil.copytree(folder / "model", scratch / "model")
        give_vectors(root, encoder, real, arguments.passages)
        print(f"{Model.open(root).meaning.passages:,} passages, made from {len(real):,} real ones")
        if arguments.passages:
            lines = (arguments.data / "retrieval/cisi/queries.jsonl").read_text("utf-8").splitlines()
            sets["English questions"] = [json.loads(line)["text"] for line in lines]
            approximate(root, {name: encoder.queries(queries) for name, queries in sets.items()})
            return
        update_neighbours(root, print)
        engines = {"the release": stack.enter_context(release(*arguments.release))} if arguments.release else {}
        for name, queries in sets.items():
            ours = {
                "`--no-meaning`": partial(Searcher.open(scratch).search, meaning=False),
                "with meaning": partial(Searcher.open(scratch).search, meaning=True),
                "its encoding alone": lambda query: encoder.queries([query]),
            }
            warm(engines | {label: partial(cpu_seconds, search) for label, search in ours.items()}, name, queries)


if __name__ == "__main__":
    main()
