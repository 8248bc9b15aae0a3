"""Thesaurus, feedback and links: what each adds, and what it must not."""

import random

import networkx
import numpy as np
import pytest

from indexer import Searcher
from indexer.build import build_model
from indexer.build.links import pagerank
from tests.support.site import paragraphs
from tests.support.views import write_views

FILLER = [paragraphs(n)[0] for n in range(60)]


def searcher_of(tmp_path, texts, **views):
    build_model(write_views(tmp_path, [{"text": text, "language": "en"} for text in [*texts, *FILLER]], **views))
    return Searcher.open(tmp_path)


def places(result):
    return [int(hit.url.rpartition("/")[2]) for hit in result.hits]


def about(words, seed, extra=""):
    return f"{extra} {' '.join(random.Random(seed).sample(words.split(), 7))}"


def test_synonyms_and_their_phrases_rank_below_the_word_itself(tmp_path):
    texts = ["The hospital opened.", "The infirmary opened.", "A medical centre opened.", "The centre is medical."]
    searcher = searcher_of(tmp_path, texts, synonyms=[["hospital", "infirmary", "medical centre"]])
    result = searcher.search("hospitals", feedback=False)
    assert places(result) == [0, 1, 2]
    assert {term.term for term in result.terms if term.source == "thesaurus"} >= {"infirmary", "medical centre"}
    assert 0 in places(searcher.search("medical centre", feedback=False))
    assert places(searcher.search("hospital", thesaurus=False, feedback=False)) == [0]
    assert places(searcher.search("hospital", ranking="bm25")) == [0]
    for ranking in ("bm25", "cosine"):
        assert places(searcher.search("hospital", ranking=ranking, thesaurus=True))[:2] == [0, 1]


def test_a_derived_indonesian_synonym_does_not_bring_in_its_whole_stem(tmp_path):
    texts = ["Tokoh itu wafat kemarin.", "Tokoh itu meninggal kemarin.", "Mereka tinggal di desa."]
    build_model(write_views(tmp_path, texts, synonyms=[["wafat", "meninggal"]]))
    assert places(Searcher.open(tmp_path).search("wafat", feedback=False)) == [0, 1]


def test_feedback_finds_related_articles_that_lack_the_word(tmp_path):
    bees = "hive honey queen drone nectar pollen swarm comb wax"
    searcher = searcher_of(tmp_path, [about(bees, n, "apiary" if n < 2 else "") for n in range(6)])
    result = searcher.search("apiary", explain=True, feedback_terms=5)
    assert sorted(places(result)[:2]) == [0, 1] and sorted(places(result)) == list(range(6))
    assert sum(term.source == "feedback" for term in result.terms) == 5
    assert all(sum(hit.parts.values()) == pytest.approx(hit.score, rel=1e-4) for hit in result.hits)
    assert all(hit.highlights for hit in result.hits)
    assert sorted(places(searcher.search("apiary", feedback=False))) == [0, 1]
    assert sorted(places(searcher.similar("https://news.test/0"))) == [1, 2, 3, 4, 5]


def test_one_meaning_does_not_fill_the_first_page(tmp_path):
    cars, cats = "sedan gearbox petrol dealer brakes wheels saloon bonnet", "jungle prey claws cubs spots hunts fur den"
    texts = [about(cars, n, "jaguar") for n in range(25)] + [about(cats, n, "jaguar lives") for n in range(5)]
    assert sum(place >= 25 for place in places(searcher_of(tmp_path, texts).search("jaguar"))) >= 3


def test_feedback_lifts_nothing_over_an_exact_match(tmp_path):
    city = "walikota banjir macet pabrik stasiun perumahan kemarau sampah"
    texts = [about(city, n, "Bekasi") for n in range(15)]
    texts += [f"bekas {' '.join(f'barang{n}x{word}' for word in range(25))}" for n in range(12)]
    texts += [about("sepatu lari otot betis pijat tumit kuku telapak", n, "kaki kaki") for n in range(8)]
    texts += [f"pedagang kaki lima {' '.join(f'warung{n}x{word}' for word in range(30))}" for n in range(3)]
    build_model(write_views(tmp_path, [*texts, *["lima hari"] * 20]))
    searcher = Searcher.open(tmp_path)
    for query, exact in (("bekas", range(15, 27)), ("kaki lima", range(35, 38))):
        with_it, without = (places(searcher.search(query, feedback=on, limit=99)) for on in (True, False))
        assert all(with_it.index(place) <= without.index(place) for place in exact)


def test_a_weak_match_does_not_speak_for_a_best_one_that_shares_no_words(tmp_path):
    texts = [
        "Zorblat quux zorblat.",
        *(about("goal team coach league cup match keeper fans", n, "19") for n in range(40)),
    ]
    hits = searcher_of(tmp_path, texts).search("zorblat quux 19 xyzzy").hits
    assert hits[1].score < 0.3 * hits[0].score


@pytest.mark.parametrize("seed", range(3))
def test_pagerank_agrees_with_networkx(seed):
    graph = networkx.gnp_random_graph(80, 0.03, seed, directed=True)
    assert any(not degree for _, degree in graph.out_degree)
    sources, targets = np.array([*graph.edges, *list(graph.edges)[:9]]).T
    expected = networkx.pagerank(graph, tol=1e-12, max_iter=500)
    assert pagerank(sources, targets, 80) == pytest.approx([expected[node] for node in range(80)], abs=1e-8)


def test_links_break_ties_and_name_pages_but_never_lift_a_home_page(tmp_path):
    texts = [
        "Tidal power explained.",
        "Tidal power explained.",
        "Welcome. We write on wind, sun, tidal power and coal.",
    ]
    links = [(page, 2, "Home") for page in range(3, 200)] + [(page, 1, "lagoon turbines") for page in (2, 3)]
    searcher = searcher_of(tmp_path, texts, links=links)
    assert places(searcher.search("tidal power", feedback=False)) == [1, 0, 2]
    assert places(searcher.search("tidal power", feedback=False, pagerank=False)) == [0, 1, 2]
    assert places(searcher.search("turbine", feedback=False)) == [1]
    assert places(searcher.search("turbine", pagerank=False)) == []


def test_a_searcher_knows_when_the_crawl_or_the_model_has_moved_on(tmp_path):
    searcher = searcher_of(tmp_path, [])
    assert searcher.is_current() and not searcher.is_stale()
    newer = searcher_of(tmp_path, ["One more."])
    assert not searcher.is_current() and searcher.is_stale() and not newer.is_stale()
    assert newer.article("https://news.test/0").text == "One more."
