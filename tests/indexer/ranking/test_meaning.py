import json
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import search_cli
from indexer import Searcher
from indexer.build import build_model
from indexer.errors import NoMeaningError
from indexer.query.parsing import parse_query
from indexer.ranking.meaning import MOST_BY_MEANING
from tests.support.meaning import TEXTS, articles, filler, index_with_meaning, names
from tests.support.views import write_views


@pytest.fixture(scope="module")
def folder(tmp_path_factory, tiny_encoder):
    return index_with_meaning(tmp_path_factory.mktemp("meaning"), tiny_encoder)


@pytest.fixture(scope="module")
def searcher(folder):
    return Searcher.open(folder)


def test_a_query_finds_pages_in_another_language_and_says_how(searcher):
    result = searcher.search("harga beras naik", explain=True)
    assert names(result.hits)[:2] == ["rice", "market"]
    assert all(hit.by_meaning and list(hit.parts) == ["meaning"] for hit in result.hits)
    assert (result.did_you_mean, result.notices) == (None, ())
    assert searcher.search("harga beras naik", meaning=False).did_you_mean == "harga bears naik"


def test_a_real_slip_still_gets_its_suggestion(searcher):
    assert searcher.search("rice harvets").did_you_mean == "rice harvest"


def test_a_guess_at_a_foreign_word_brings_in_nothing(tmp_path, tiny_encoder):
    texts = TEXTS | {"zoo": "Bears of Bandung.", "cubs": "Bears sleep, and so do cubs."}
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, articles(texts)))
    assert "cubs" in names(searcher.search("harga beras naik Bandung", meaning=False).hits)
    result = searcher.search("harga beras naik Bandung")
    assert names(result.hits)[0] == "rice"
    assert {term.source for term in result.terms} == {"query"}


def test_the_parts_add_up_and_a_hit_by_words_is_not_labelled(searcher):
    hit = searcher.search("rice harvest", explain=True).hits[0]
    assert {"stems", "meaning"} <= hit.parts.keys()
    assert sum(hit.parts.values()) == pytest.approx(hit.score, rel=1e-5)
    assert not hit.by_meaning


def test_the_snippet_is_the_passage_that_matched(searcher):
    hit = searcher.search("dokter obat vaksin").hits[0]
    assert (names([hit]), hit.highlights) == (["long"], [])
    assert hit.snippet.startswith("… Doctor, medicine, vaccine.")
    assert hit.snippet.endswith(" …")
    hit = searcher.search("dokter obat vaksin medicine").hits[0]
    assert {hit.snippet[start:end] for start, end in hit.highlights} == {"medicine"}


@pytest.mark.parametrize(
    ("operator", "found"),
    [
        ("-harvest", ["market"]),
        ('-"city market"', ["rice"]),
        ("+harvest", ["rice"]),
        ('"city market"', ["market"]),
        ("title:stalls", ["market"]),
        ("site:rice.test", ["rice"]),
        ("after:2024-03", ["market"]),
        ("before:2024-03", ["rice"]),
        ("lang:id", []),
        ("AND rice", []),
        ("OR harvest", ["rice"]),
    ],
)
def test_operators_stay_strict(searcher, operator, found):
    hits = searcher.search(f"harga beras {operator}").hits
    assert [name for name in names(hits) if name in TEXTS] == found


@pytest.mark.parametrize(
    ("query", "encoded"),
    [
        ("Apa itu Debian?", "Apa itu Debian?"),
        ('Harga "beras naik" -panen site:a.test +kota title:desa -"air laut"', "Harga beras naik kota desa"),
        ("(banjir OR longsor) NOT gempa lang:id", "banjir longsor"),
    ],
)
def test_only_what_is_sought_is_encoded(query, encoded):
    assert " ".join(parse_query(query).typed) == encoded


def test_an_exact_page_comes_before_one_that_is_nearer_in_meaning(searcher):
    assert names(searcher.search("kopi").hits)[:2] == ["code", "coffee"]
    assert names(searcher.search("ZX-4471").hits)[0] == "code"


def test_nonsense_finds_nothing(searcher):
    # To the tiny encoder, the second is as near to one article as can be.
    for query in ("aaaxwvkj", "beax slex"):
        result = searcher.search(query)
        assert (result.total, [notice.code for notice in result.notices]) == (0, ["missing"])


def test_a_tiny_collection_answers_too(tmp_path, tiny_encoder):
    few = {name: TEXTS[name] for name in ("rice", "flood", "keeper", "bears")}
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, articles(few, others=0)))
    result = searcher.search("kiper bola")
    assert (names(result.hits)[0], result.notices) == ("keeper", ())
    assert result.total < len(few)
    assert searcher.search("kiper bola -football").hits == result.hits[1:]
    assert searcher.search("qzxwvkj").total == 0


def test_where_nothing_stands_out_the_nearest_are_shown_as_such(tmp_path, tiny_encoder):
    alike = {f"flood{n}": f"Flood river {'rain ' * (n % 2)}homes." for n in range(200)}
    result = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, articles(alike, others=0))).search(
        "banjir sungai"
    )
    assert (result.total, [notice.code for notice in result.notices]) == (10, ["only_nearest"])


def test_a_translation_is_not_hidden_by_pages_in_the_language_of_the_query(tmp_path, tiny_encoder):
    """Each Indonesian page is nearer than the English one, as with a real encoder, and has one of the words."""
    own = [{"text": f"Harga beras naik kota {filler(n, 1)}", "language": "id"} for n in range(150)]
    own += [{"url": "https://sawah.test/", "text": "Panen di sawah yang luas dan hijau.", "language": "id"}]
    english = articles({"rice": f"Rice prices rose after the harvest. {filler(1, 3)}"})
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, own + english))
    hits = searcher.search("panen harga beras naik").hits
    assert "rice" in names(hits[:2])
    assert [hit.language for hit in searcher.search("panen harga beras naik", limit=200).hits].count("en") <= 3


def test_without_meaning_the_answer_is_that_of_a_model_without_vectors(searcher, indexed):
    plain = indexed(articles(), office_thesauri=False)
    for query in ("rice harvest", "harga beras", "flood -rain", "ZX-4471"):
        assert searcher.search(query, meaning=False, explain=True) == plain.search(query, explain=True)
        for ranking in ("bm25", "cosine"):
            assert searcher.search(query, ranking=ranking) == plain.search(query, ranking=ranking)
    assert searcher.similar("https://rice.test/", meaning=False) == plain.similar("https://rice.test/")
    with pytest.raises(NoMeaningError, match="index --meaning"):
        plain.search("rice", meaning=True)
    with pytest.raises(ValueError, match="not of bm25"):
        searcher.search("rice", ranking="bm25", meaning=True)


def test_pages_orders_and_counts_show_one_bounded_set(tmp_path, tiny_encoder):
    floods = {f"flood{n}": f"Flood river flood {filler(-n, 1)}" for n in range(MOST_BY_MEANING + 10)}
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, articles(floods, others=1500)))
    whole = searcher.search("banjir sungai", limit=1000, counts=True)
    assert whole.total == whole.counts["language"]["en"] == MOST_BY_MEANING
    assert [
        hit for at in (0, 40, 80) for hit in searcher.search("banjir sungai", offset=at, limit=40).hits
    ] == whole.hits
    assert list(searcher.every_hit("banjir sungai")) == whole.hits
    assert sorted(names(searcher.search("banjir sungai", sort="date", limit=1000).hits)) == sorted(names(whole.hits))


def test_similar_articles_cross_languages_and_expired_ones_stay_out(tmp_path, tiny_encoder):
    records = articles(TEXTS | {"banjir": "Hujan deras, sungai meluap, banjir, rumah terendam."})
    records.append({"url": "https://old.test/", "text": TEXTS["flood"], "expires": "2001-01-01"})
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, records))
    hits = searcher.similar("https://banjir.test/").hits
    assert (names(hits)[0], hits[0].by_meaning) == ("flood", True)
    assert not {"old", "banjir"} & set(names(hits))
    assert "flood" not in names(searcher.similar("https://banjir.test/", query="-rain").hits)
    assert "old" not in names(searcher.search("banjir sungai").hits)


def test_an_article_that_waits_for_its_vectors_does_not_sink(tmp_path, tiny_encoder):
    index_with_meaning(tmp_path, tiny_encoder)
    records = [*articles(), {"url": "https://new.test/", "text": "Rice harvest, rice prices rose.", "language": "en"}]
    build_model(write_views(tmp_path, records), encode=False)
    result = Searcher.open(tmp_path).search("prices of the rice harvest rose")
    assert names(result.hits)[0] == names(Searcher.open(tmp_path).search(result.query, meaning=False).hits)[0] == "new"
    assert [(notice.code, notice.values) for notice in result.notices] == [("no_vectors_yet", {"n": 1})]


def test_without_its_encoder_a_model_is_searched_by_words(tmp_path, tiny_encoder, capsys):
    encoder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    manifest = index_with_meaning(tmp_path / "data", encoder) / "model/manifest.json"
    manifest.write_text(manifest.read_text().replace(json.dumps(str(encoder)), '"someone/absent"'))
    searcher = Searcher.open(tmp_path / "data")
    result = searcher.search("rice")
    assert (result.total, [notice.code for notice in result.notices]) == (2, ["no_encoder"])
    with pytest.raises(NoMeaningError, match="someone/absent is not on this machine"):
        searcher.search("rice", meaning=True)
    queries = tmp_path / "queries.jsonl"
    queries.write_text('{"_id": "1", "text": "rice"}\n{"_id": "2", "text": "flood"}\n')
    assert search_cli.main(["--data", str(tmp_path / "data"), "--queries", str(queries)]) == 0
    assert capsys.readouterr().err.count("by words alone") == 1


def test_without_the_extra_a_model_is_searched_by_words(searcher, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr("indexer.meaning.encoder._opened", {})
    for result in (searcher.search("rice"), searcher.similar("https://rice.test/")):
        assert result.total
        assert [notice.code for notice in result.notices] == ["no_extra"]
    with pytest.raises(NoMeaningError, match="pip install"):
        searcher.search("rice", meaning=True)


def test_threads_get_the_same_answers(folder, searcher):
    queries, fresh = ["harga beras", "banjir", "kiper bola", "rice"] * 5, Searcher.open(folder)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fresh.search, queries)) == list(map(searcher.search, queries))


def test_the_command_labels_hits_and_refuses_meaning_with_a_bare_ranking(folder, capsys):
    def run(*arguments):
        return search_cli.main(["--data", str(folder), *arguments]), *capsys.readouterr()

    assert ", found by meaning\n    = meaning " in run("kiper", "--explain")[1]
    assert "No hits" in run("kiper", "--no-meaning")[1]
    assert run("kiper", "--meaning", "--ranking", "bm25")[::2] == (
        2,
        "smartspider: Meaning is a part of the ranking best. Leave out --ranking bm25 or --meaning.\n",
    )
