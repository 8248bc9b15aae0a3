"""What the ranking benchmarks share: an indexed BEIR folder, and the uncertainty of a difference."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np

from indexer.evaluation.beir import find_file, find_judgements, indexed_corpus
from indexer.evaluation.judgements import read_judgements
from indexer.evaluation.measures import Measures
from indexer.evaluation.questions import Question, join
from indexer.evaluation.runs import Runner
from indexer.io.query_file import read_queries
from smartspider.pages import detect_language


class Judged(NamedTuple):
    name: str
    corpus: Path
    runner: Runner
    questions: list[Question]


@contextmanager
def open_judged(folder: Path) -> Iterator[Judged]:
    corpus, queries, qrels = find_file(folder, "corpus"), find_file(folder, "queries"), find_judgements(folder)
    if not (corpus and queries and qrels):
        raise SystemExit(f"{folder} is not a BEIR folder: it needs a corpus, queries and qrels.")
    with indexed_corpus(corpus, detect_language) as (model, numbers):
        joined = join(dict(read_queries(queries)), read_judgements(qrels), numbers.get, count_unknown=True)
        yield Judged(folder.name, corpus, Runner(model), joined.questions)


def ndcg_gain(these: Sequence[Measures], over: Sequence[Measures]) -> str:
    """The mean difference in nDCG@10, and the half-width of its 95% interval over the queries."""
    gains = np.array([this.ndcg - that.ndcg for this, that in zip(these, over, strict=True)])
    return f"{gains.mean():+.3f} ± {1.96 * gains.std(ddof=1) / len(gains) ** 0.5:.3f}"
