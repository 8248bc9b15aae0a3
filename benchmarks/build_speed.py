"""Building the model, beside TfidfVectorizer over PySastrawi, and building it again after 1% of the articles changed.

    python -m benchmarks.build_speed DATA [--articles 100000] [--keep DIR]

Each is a process of its own, timed from start to end, and reads the same database. Of the rebuilds, the median counts.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.corpus import arguments_for, collection, write_articles
from benchmarks.harness import print_table, run, timed

REBUILD_ROUNDS = 3
_OBVIOUS = """
import sqlite3, sys
from Sastrawi.Stemmer.StemmerFactory import StemmerFactory
from sklearn.feature_extraction.text import TfidfVectorizer
rows = sqlite3.connect(sys.argv[1] + "/crawl.sqlite").execute("SELECT title || ' ' || text FROM index_articles")
TfidfVectorizer(preprocessor=StemmerFactory().create_stemmer().stem).fit_transform(text for (text,) in rows)
"""
# The same steps as a build, up to the saved vectorizer and its matrix.
_OUR_TF_IDF = """
import sys, tempfile
from pathlib import Path
from indexer.build.lexicon import write_lexicon
from indexer.build.overrides import Overrides
from indexer.build.reuse import Earlier
from indexer.build.scanning import scan_articles
from indexer.build.vectors import write_vectors
from indexer.io.sources import find_source
from indexer.io.views import open_snapshot
from indexer.model.arrays import ArrayWriter
with tempfile.TemporaryDirectory() as folder, open_snapshot(find_source(Path(sys.argv[1]))) as snapshot:
    output, scratch = ArrayWriter(Path(folder)), ArrayWriter(Path(folder, "scratch"))
    scan = scan_articles(snapshot.articles(), Earlier(), output, scratch, print)
    write_vectors(scan, write_lexicon(scan, Overrides(), Earlier(), output, print), "smooth", output, scratch)
"""


def files(folder: Path) -> dict[str, object]:
    described = json.loads((folder / "model/manifest.json").read_text())["files"]
    return {name: entry for name, entry in described.items() if name != "vectorizer.joblib"}


def main() -> None:
    arguments = arguments_for(__doc__)
    with collection(arguments.data, arguments.articles, arguments.keep) as kept, tempfile.TemporaryDirectory() as spare:
        (folder := Path(spare, "collection")).mkdir()
        shutil.copy(kept / "crawl.sqlite", folder)
        timings = {
            "`TfidfVectorizer` over PySastrawi's `stem()`": timed([sys.executable, "-c", _OBVIOUS, folder]),
            "Our analysis and TF-IDF": timed([sys.executable, "-c", _OUR_TF_IDF, folder]),
            "The whole build": run("index", folder),
        }
        again, full = [], []
        for seed in range(1, REBUILD_ROUNDS + 1):
            # Another seed gives other articles at the same addresses.
            changes = write_articles(arguments.data, arguments.articles // 100, Path(spare, "changes.jsonl"), seed)
            run("import", folder, changes)
            again.append(run("index", folder))
            rebuilt = files(folder)
            full.append(run("index", folder, "--full"))
            if rebuilt != files(folder):
                raise SystemExit("The two builds differ.")
        for name, several in (("Again, after 1% changed", again), ("The same with `--full`", full)):
            timings[name] = sorted(several, key=lambda one: one.seconds)[REBUILD_ROUNDS // 2]
    peer = next(iter(timings.values())).seconds
    print_table(
        ["Build", "Seconds", "CPU seconds", "Times faster"],
        [
            [name, f"{each.seconds:.1f}", f"{each.cpu_seconds:.1f}", f"{peer / each.seconds:.1f}"]
            for name, each in timings.items()
        ],
    )


if __name__ == "__main__":
    main()
