import math
import random
from collections import Counter

import joblib
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics.pairwise import cosine_similarity

from indexer.analysis import stem, stop_words, tokenize
from indexer.model.mapped import Model
from indexer.ranking.feedback import similarities
from indexer.ranking.scores import Scores, top_documents

WORDS = {
    "id": "memasang pemasangan antena yang dan guru gaji digaji kerja bekerja server debian ada keadaan",
    "en": "installing installed antenna the and teacher salary working works server servers debian",
    "de": "antenne lehrer und server debian the",
}
QUERIES = ["pemasangan antena", "the servers", "gaji gaji guru debian", "und lehrer", "tiada"]


def articles(*languages):
    choose = random.Random(1)
    return [
        {"language": language, "text": " ".join(choose.choices(WORDS[language].split(), k=choose.randint(0, 25)))}
        for language in choose.choices(languages, k=60)
    ]


def scores(searcher, query, **options):
    found = np.zeros(len(searcher))
    for hit in searcher.search(query, limit=len(searcher), **options).hits:
        found[int(hit.url.rpartition("/")[2])] = hit.score
    return found


@pytest.mark.parametrize("options", [{"ranking": "cosine"}, {"sklearn": True}])
def test_worked_example(indexed, options):
    texts = [
        "pns tersangkut kasus hukum tetap dapat thr dan gaji",
        "pns berani tambah cuti lebaran ini hukumannya",
        "pns juga bakal dibina lewat ukp pembinaan ideologi pancasila",
    ]
    found = scores(indexed(texts, idf="inverse"), "pns sering cuti", **options)
    assert found.round(4).tolist() == [0.0575, 0.5750, 0.0395]


@pytest.mark.parametrize("idf", ["smooth", "log", "inverse"])
@pytest.mark.parametrize("languages", [("id",), ("id", "en", "de")])
def test_cosine_is_scikit_learns(indexed, data, idf, languages):
    collection = articles(*languages)
    searcher = indexed(collection, idf=idf)
    vectorizer = joblib.load(data / "model" / "vectorizer.joblib")
    matrix = vectorizer.transform([(article["text"], article["language"]) for article in collection])
    for query in QUERIES:
        vectors = vectorizer.transform([(query, article["language"]) for article in collection])
        expected = cosine_similarity(vectors, matrix).diagonal()
        assert scores(searcher, query, ranking="cosine") == pytest.approx(expected, abs=1e-12)
        assert scores(searcher, query, sklearn=True) == pytest.approx(expected, abs=1e-12)


def test_the_vectorizer_is_what_fit_gives_and_reads_raw_text(indexed, data):
    collection = articles("id", "id", "id", "en")
    indexed(collection)
    saved = joblib.load(data / "model" / "vectorizer.joblib")
    fitted = clone(saved).fit([(article["text"], article["language"]) for article in collection])
    assert saved.vocabulary_ == fitted.vocabulary_
    assert saved.idf_ == pytest.approx(fitted.idf_)
    (stems,) = saved.inverse_transform(saved.transform(["Dipasangnya ANTENA itu!"]))
    assert sorted(stems) == ["antena", "pasang"]


def test_log_idf(indexed, data):
    indexed(["gaji guru", "gaji buruh", "gaji"], idf="log")
    saved = joblib.load(data / "model" / "vectorizer.joblib")
    idf = dict(zip(saved.get_feature_names_out(), saved.idf_, strict=True))
    assert idf == pytest.approx({"gaji": 0, "guru": math.log(3), "buruh": math.log(3)})


def test_bm25_follows_its_formula(indexed):
    def stems(text):
        return [stem(word, "id") for word in tokenize(text) if word not in stop_words("id")]

    collection = articles("id")
    searcher = indexed(collection)
    counts = [Counter(stems(article["text"])) for article in collection]
    lengths = np.array([count.total() for count in counts])
    for query in [*QUERIES, "keadaan yang ada"]:
        expected = np.zeros(len(counts))
        for term in stems(query):
            tf = np.array([count[term] for count in counts])
            idf = math.log(1 + (len(tf) - (tf > 0).sum() + 0.5) / ((tf > 0).sum() + 0.5))
            expected += idf * tf * 2.2 / (tf + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))
        assert scores(searcher, query, ranking="bm25") == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("share", [0, 0.001, 0.1, 1])
@pytest.mark.parametrize("limit", [0, 1, 10, 6000])
def test_top_documents_are_those_of_a_full_sort(share, limit):
    generator = np.random.default_rng(1)
    values = (generator.integers(1, 300, 5003) * (generator.random(5003) < share)).astype(np.float32)
    expected = [number for number in np.argsort(-values, kind="stable") if values[number]]
    assert top_documents(values, limit).tolist() == expected[:limit]


def test_the_best_stay_those_of_a_full_sort_through_every_step():
    generator, scores = np.random.default_rng(2), Scores(300, explain=True)
    for _ in range(200):
        some, amounts = generator.choice(300, 20, replace=False), generator.integers(0, 4, 300).astype(np.float32)
        match generator.integers(5):
            case 0:
                scores.add("some", some, amounts[:20])
            case 1:
                scores.add_to_all("all", amounts)
            case 2:
                best = scores.top(12)
                scores.promote("best", best, amounts[: len(best)])
            case 3:
                scores.keep(amounts > 0)
            case 4:
                scores.top(300)
                expected = scores.values.copy()
                expected[np.setdiff1d(some, top_documents(expected, 30))] = 0
                scores.drop_unless_best(some, 30)
                assert scores.values.tolist() == expected.tolist()
        limit = generator.choice([1, 10, 40, 300])
        assert scores.top(limit).tolist() == top_documents(scores.values, limit).tolist()
        assert sum(scores.parts_of(some[0]).values()) == scores.values[some[0]]


def test_similarities_are_the_products_of_the_key_terms_whether_few_or_many_share_them(indexed, data):
    chance, words = random.Random(3), [f"kata{number}" for number in range(150)]
    often = [1 / rank for rank in range(1, 151)]
    indexed([{"text": " ".join(chance.choices(words, often, k=20)), "language": "id"} for _ in range(40)])
    model = Model.open(data / "model")
    keys, weights = model.key_terms(np.arange(40))
    weights[keys == model.keys_of(["id:kata1"])[0]] = 0
    vectors = np.array([(weights * (keys == key)).sum(axis=1) for key in np.unique(keys)])
    expected = vectors.T @ vectors * (1 - np.eye(40))
    assert similarities(model, np.arange(40), ["id:kata1"]) == pytest.approx(expected, abs=1e-6)
