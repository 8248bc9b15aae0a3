"""Neither everyday words nor a language are evidence of a topic."""

import random

import pytest

from indexer.analysis import tokenize
from smartspider.base.article import Article
from smartspider.topics import chosen_topic
from smartspider.topics.belief import Example
from smartspider.topics.classifier import Classifier
from smartspider.topics.everyday import read_wording
from smartspider.topics.growing import find_terms
from smartspider.topics.sample import Sample, Terms

GERMAN = "und nicht aber auch wird eine haben"
INDONESIAN = "yang tidak dengan untuk tahun mengatakan"


@pytest.mark.parametrize(
    ("text", "language", "left"),
    [
        ("If you use them, the war on fire is better than art", "en", "war fire art"),
        ("Der Honig war nicht süß, aber die Bienen sind auch für uns da", "de", "honig suss bienen"),
        (
            "Gol itu tidak sah, kata wasit yang memimpin dengan tegas: you use the VAR",
            "id",
            "gol sah wasit memimpin tegas var",
        ),
    ],
)
def test_everyday_words_go_by_the_languages_in_the_text(text, language, left):
    assert read_wording(tokenize(text)) == (language, left.split())


def words(number, everyday, *fields):
    chance = random.Random(number)
    return " ".join([everyday, *(f"{field}{letter}" for field in fields for letter in chance.sample("abcdefghij", 5))])


def test_the_language_of_the_accepted_pages_is_not_the_topic():
    examples = [Example(2.0, words(n, GERMAN, "wort", "biene")) for n in range(30)]
    examples += [Example(0.0, words(n, GERMAN, "wort", "geld")) for n in range(30, 36)]
    examples += [Example(0.0, words(n, INDONESIAN, "berita")) for n in range(40, 140)]
    classifier = Classifier(examples)
    assert classifier.belief(words(200, GERMAN, "wort"), 0.0) < 0.5
    assert classifier.belief(silent := words(201, GERMAN, "wort", "biene"), 0.0) > 0.5
    assert not set(classifier.telling_words(silent)) & set(GERMAN.split())


def test_a_topic_does_not_grow_by_the_words_of_a_language():
    kept = [Article("", f"Honig {GERMAN}. Stadt. Imker.", language="id")] * 10
    off_topic = [f"{GERMAN} stadt geld"] * 5 + [f"{INDONESIAN} berita"] * 50
    assert [found.term for found in find_terms(chosen_topic(None, "honig"), kept, off_topic, 9)] == ["imker"]


def test_one_pages_vector_is_the_vectorizers_own():
    terms = Terms([f"flood river w{n % 3} w{n % 5}" for n in range(12)])
    for words in ("w1 flood flood w4 unknown w1 w1", "unknown"):
        vector, row = terms.vector(words), terms._vectorizer.transform([words])
        assert vector.columns.tolist() == row.indices.tolist()
        assert vector.weights == pytest.approx(row.data)


def test_topics_that_share_a_sample_judge_as_they_would_alone():
    pages = [f"subject{n % 3} theme{n % 3} w{n % 7} v{n % 11}" for n in range(60)]
    shared = Sample(pages)
    for subject in range(3):
        examples = [Example(2.0 * (n % 3 == subject), page) for n, page in enumerate(pages)]
        together, alone = Classifier(examples, shared), Classifier(examples)
        for words in (pages[0], "subject0 theme0 w1 new"):
            assert together.belief(words, 0.5) == alone.belief(words, 0.5)
            assert (together.belief(words, 0.5) > 0.5) == (subject == 0)
