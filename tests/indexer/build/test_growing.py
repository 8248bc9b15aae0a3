"""A model that grew in place answers as a fresh one does."""

import json
import random

import joblib
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from indexer import Searcher
from indexer.analysis import tokenize
from indexer.build import batches, build_model, postings, segments
from indexer.model import segment, strings, vectors
from indexer.model.mapped import Model
from tests.support.views import write_views

# Stop words of either list, forms of one stem, and words that several languages use.
_KINDS = "yang the kerja bekerja pekerja ibu pasang memasang install installed bank air é 3.11"
WORDS = _KINDS.split() + [f"kata{number}" for number in range(25)]
QUERIES = ["kerja", "yang", "pekerja ibu bank", "memasang installs kata3", '"yang bank" air', "title:air -kata1 ibu"]


@pytest.fixture
def tiny_segments(monkeypatch):
    monkeypatch.setattr(segments, "MOST_TOKENS", 900)
    monkeypatch.setattr(segments, "SMALL_COLLECTION", 0)
    monkeypatch.setattr(batches, "BATCH_ARTICLES", 3)
    monkeypatch.setattr(postings, "_ROWS_AT_ONCE", 50)
    monkeypatch.setattr(vectors, "_POSTINGS_AT_ONCE", 50)
    monkeypatch.setattr(strings, "_BLOCK_BYTES", 500)
    monkeypatch.setattr(strings, "_FEWEST_BLOCKS_FOR_SAMPLES", 4)
    for module in (segment, postings):
        monkeypatch.setattr(module, "RARE", 12)


def made_up(chance, number, change):
    words = chance.choices(WORDS, k=chance.choice([0, 3, 20, 60])) + ["bekerja"] * chance.choice([0] * 20 + [255, 300])
    return {
        "id": number,
        "url": f"https://site{number % 3}.test/{number}",
        "change": change,
        "title": " ".join(chance.choices(WORDS, k=chance.choice([0, 3]))),
        "text": " ".join(words),
        "language": chance.choice(["id", "id", "en", None]),
    }


def answers(data, **options):
    searcher = Searcher.open(data)
    results = [searcher.search(query, limit=500, counts=True, **options) for query in QUERIES]
    hits = [(result.query, hit) for result in results for hit in result.hits]
    return {(query, hit.url, hit.snippet): hit.score for query, hit in hits}, [result.counts for result in results]


def assert_alike(found, expected):
    assert found[0] == pytest.approx(expected[0], rel=1e-6) and found[1] == expected[1]


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_changes_gives_the_scores_of_a_fresh_build(tmp_path, monkeypatch, request, seed):
    chance, articles, states = random.Random(seed), {}, []
    for change in range(1, 13):
        for number in chance.sample(range(1, 80), chance.choice([1, 2, 15])):
            articles[number] = made_up(chance, number, change)
        for number in chance.sample(sorted(articles), chance.choice([0, 1, len(articles) // 3]) * (len(articles) > 1)):
            del articles[number]
        fresh = write_views(tmp_path / f"fresh{change}", articles.values())
        build_model(fresh, finish=False)
        states.append((list(articles.values()), fresh))

    request.getfixturevalue("tiny_segments")
    grown, shapes = tmp_path / "grown", []
    for held, _ in states:
        manifest = build_model(write_views(grown, held), finish=chance.random() < 0.5)
        shapes.append((len(manifest.segments), len(manifest.deleted)))
        found = {ranking: answers(grown, ranking=ranking) for ranking in ("bm25", "cosine")}
        assert_alike(answers(grown, sklearn=True), found["cosine"])
        best = answers(grown, feedback=False, thesaurus=False)
        with monkeypatch.context() as patched:
            patched.setattr(segment, "RARE", 2**16 - 1)
            fresh = states[len(shapes) - 1][1]
            for ranking, answer in found.items():
                assert_alike(answer, answers(fresh, ranking=ranking))
            assert_alike(best, answers(fresh, feedback=False, thesaurus=False))
        assert Searcher.open(grown).search("pekerja bank").total >= Searcher.open(grown).search("+pekerja +bank").total
    assert max(count for count, _ in shapes) > 2 and any(deleted for _, deleted in shapes)


def test_segments_hold_the_articles_and_give_the_vectorizer_that_fit_would(data, tiny_segments):
    chance = random.Random(0)
    articles = [made_up(chance, number, 1) for number in range(1, 60)]
    build_model(write_views(data, articles))
    del articles[::7]
    assert len(build_model(write_views(data, articles)).deleted) > 1
    model = Model.open(data / "model")
    for document, article in enumerate(articles):
        holder, number = model.locate(document)
        assert holder.words.at(holder.tokens(number)) == tokenize(article["title"]) + tokenize(article["text"])
        assert (model.text(document), model.document_at(article["url"])) == (article["text"], document)
    saved = joblib.load(data / "model/vectorizer.joblib")
    fitted = TfidfVectorizer(analyzer=saved.analyzer).fit(
        (f"{one['title']} {one['text']}", one["language"]) for one in articles
    )
    assert saved.vocabulary_ == fitted.vocabulary_ and saved.idf_ == pytest.approx(fitted.idf_)


def test_many_small_updates_keep_few_segments_and_leave_large_ones_alone(data, monkeypatch):
    monkeypatch.setattr(segments, "SMALL_COLLECTION", 0)
    articles = [{"text": f"gaji guru kata{number}", "change": 1} for number in range(260)]
    large = build_model(write_views(data, articles[:200])).segments[0]
    for count in range(201, 260, 2):
        manifest = build_model(write_views(data, articles[:count]), finish=False)
        assert manifest.segments[0] == large and len(manifest.segments) <= 6
    assert Searcher.open(data).search("kata257").hits[0].url.endswith("/257")


def test_an_update_in_passing_keeps_the_links_and_synonyms_of_the_last_finished_build(data):
    articles = [{"text": text, "change": 1} for text in ("harga beras", "upah buruh", "hujan lebat", "gaji guru")]
    others = {"links": [(0, 2, "ramalan cuaca"), (1, 2, "cuaca")], "synonyms": [["honor", "upah"]]}
    build_model(write_views(data, articles[:3], **others))
    articles = [
        one | {"id": 3 * number + 2, "url": f"https://news.test/{number}"} for number, one in enumerate(articles)
    ]
    build_model(write_views(data, articles[1:], **others), finish=False)
    searcher = Searcher.open(data)
    assert [searcher.search(word).hits[0].url[-1] for word in ("cuaca", "honor", "guru")] == ["2", "1", "3"]
    assert not searcher.is_stale() and json.loads((data / "model/manifest.json").read_text())["vectorizer"] is None
