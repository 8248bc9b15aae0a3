import random

import ir_measures
import pytest
from ir_measures import AP, P, R, nDCG
from sklearn.metrics import accuracy_score, f1_score

from indexer.evaluation.measures import measure


@pytest.mark.parametrize("seed", range(40))
def test_the_measures_equal_ir_measures_and_scikit_learn(seed):
    chance = random.Random(seed)
    size = chance.choice([12, 60, 1500])
    ranking = chance.sample(range(size), chance.choice([1, 4, 10, size]))
    grades = {document: chance.randint(1, 3) for document in chance.sample(range(size), chance.randint(1, size // 2))}
    theirs = ir_measures.calc_aggregate(
        [P @ 10, R @ 10, AP @ 1000, nDCG @ 10],
        {"q": {str(document): grade for document, grade in grades.items()}},
        {"q": {str(document): -float(place) for place, document in enumerate(ranking)}},
    )
    ours = measure(ranking, grades, size)
    assert (ours.precision, ours.recall, ours.map, ours.ndcg) == pytest.approx(
        (theirs[P @ 10], theirs[R @ 10], theirs[AP @ 1000], theirs[nDCG @ 10])
    )
    relevant, shown = ([document in some for document in range(size)] for some in (grades, ranking[:10]))
    assert ours.accuracy == pytest.approx(accuracy_score(relevant, shown))
    if len(ranking) >= 10:
        assert ours.f1 == pytest.approx(f1_score(relevant, shown))


def test_a_query_without_hits_scores_nothing_but_is_right_about_the_rest():
    assert measure([], {3: 1}, 20) == (0, 0, 0, 0.95, 0, 0)


def test_a_relevant_document_that_the_corpus_lacks_is_missed_but_is_not_one_of_its_documents():
    ours = measure([3], {3: 1, -1: 1}, 20)
    assert (ours.recall, ours.map, ours.accuracy) == (0.5, 0.5, 1)
