"""Whether a small learned model chooses better feedback terms than their weight in the top articles does.

python -m benchmarks.feedback_terms BEIR_FOLDER...

A candidate term is good if adding it alone raises the query's average precision. A logistic regression learns that on
one collection, and chooses the terms on each of the others.
"""

import argparse
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.harness import print_table
from benchmarks.judged import Judged, ndcg_gain, open_judged
from indexer.evaluation.measures import DEPTH, Measures, mean, measure
from indexer.evaluation.questions import Question
from indexer.evaluation.runs import DEFAULT
from indexer.model.arrays import Array
from indexer.model.mapped import Model
from indexer.query.parsing import parse_query
from indexer.query.words import QueryReader
from indexer.ranking import feedback
from indexer.ranking.scores import Scores, top_documents
from indexer.ranking.textbook import bm25_idf

CANDIDATES = 50
TRAINING_QUERIES = 300
TRIAL_WEIGHT = 0.1  # of the best score

by_weight = feedback.feedback_terms


class Candidates(NamedTuple):
    terms: Array
    weights: Array
    features: Array


def candidates(model: Model, text: str, scores: Scores, documents: int) -> Candidates:
    """The features do not depend on the language or the collection's size."""
    terms, weights = by_weight(model, scores, documents, CANDIDATES)
    own = [term for word in QueryReader(model).read(parse_query(text, False).tokens) for term in word.terms]
    top, wider = scores.top(documents), scores.top(10 * documents)
    in_top, in_wider = (
        ((model.key_terms[some] == terms[:, None, None]) * model.key_weights[some].astype(float)).sum(axis=2)
        for some in (top, wider)
    )
    frequencies = np.array([model.frequency(term) for term in terms.tolist()])
    columns = [
        np.log(weights),
        np.isin(terms, own),
        [bm25_idf(model.size, frequency) / bm25_idf(model.size, 1) for frequency in frequencies],
        model.arrays["terms.burstiness"][terms],
        (in_top > 0).mean(axis=1),
        in_top.max(axis=1),
        in_top[:, 0],
        (in_wider > 0).mean(axis=1),
        (in_wider > 0).sum(axis=1) / frequencies,
    ]
    return Candidates(terms, weights, np.column_stack(columns))


def examples(judged: Judged, question: Question) -> list[tuple[Array, float]]:
    """Each candidate's features, and what adding it does to average precision."""
    model, (text, grades) = judged.runner.model, question
    scores = judged.runner.scores(text, DEFAULT._replace(feedback=False))
    if not scores.values.any():
        return []

    def precision(values: Array) -> float:
        return measure(top_documents(values, DEPTH).tolist(), grades, model.size).map

    before, found, gains = precision(scores.values), candidates(model, text, scores, 10), []
    for term in found.terms:
        added, _ = feedback.term_scores(model, np.array([term]), np.ones(1))
        gains.append(precision(scores.values + added * (TRIAL_WEIGHT * scores.values.max() / added.max())) - before)
    return list(zip(found.features, gains, strict=True))


def train(judged: Judged) -> Pipeline:
    pairs = [pair for question in judged.questions[:TRAINING_QUERIES] for pair in examples(judged, question)]
    features, gains = (np.array(column) for column in zip(*pairs, strict=True))
    learner = make_pipeline(StandardScaler(), LogisticRegression())
    return learner.fit(features, gains > 0, logisticregression__sample_weight=abs(gains) / abs(gains).mean())


def measure_with(learner: Pipeline, judged: Judged, question: Question) -> Measures:
    def choose(model: Model, scores: Scores, documents: int, count: int) -> tuple[Array, Array]:
        if not scores.values.any():
            return by_weight(model, scores, documents, count)
        found = candidates(model, question.text, scores, documents)
        weights = found.weights * learner.predict_proba(found.features)[:, 1]
        chosen = top_documents(weights, count)
        return found.terms[chosen], weights[chosen] / weights.max()

    with patch.object(feedback, "feedback_terms", choose):
        return judged.runner.measure_each([question], DEFAULT)[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="BEIR_FOLDER")
    with ExitStack() as stack:
        collections = [stack.enter_context(open_judged(folder)) for folder in parser.parse_args().folders]
        present = {one.name: one.runner.measure_each(one.questions, DEFAULT) for one in collections}
        rows = [["by weight (nDCG@10)", *(f"{mean(each).ndcg:.3f}" for each in present.values())]]
        for source in collections:
            learner = train(source)
            rows.append([f"learned on {source.name} (gain)"])
            for one in collections:
                learned = [] if one is source else [measure_with(learner, one, each) for each in one.questions]
                rows[-1].append(ndcg_gain(learned, present[one.name]) if learned else "")
    print_table(["terms chosen", *present], rows)


if __name__ == "__main__":
    main()
