import random

import search_cli
from indexer import Searcher
from indexer.ranking.feedback import CANDIDATES
from indexer.ranking.meaning import MOST_BY_MEANING
from tests.support.meaning import articles, filler, index_with_meaning


def english(*texts):
    return [{"text": text, "language": "en"} for text in texts]


def test_only_the_own_words_match(indexed, tmp_path):
    (tmp_path / "own.txt").write_text("flood, deluge")
    texts = english("floods came", "a deluge", "covid-19 ward", "covid19 ward", "covid ward", "bed room", "room")
    searcher = indexed(texts, synonyms=(str(tmp_path / "own.txt"),), office_thesauri=False)
    cases = {
        "flood": "0",
        "covid-19": "23",
        "covid19": "23",
        "bed-room": "5",
        "deluge OR room": "156",
        "flood lang:en": "0",
    }
    for ranking in ("best", "bm25", "cosine"):
        for query, expected in cases.items():
            result = searcher.search(query, ranking=ranking, thesaurus=True)
            matching = sorted(hit.url[-1] for hit in result.hits if hit.is_match)
            assert ("".join(matching), result.matches) == (expected, len(expected)), (ranking, query)
    assert searcher.search("flood").total == 2 and searcher.search("lang:en").matches == len(texts)


def test_adding_an_article_never_lowers_the_matches(indexed):
    pick = random.Random(3)
    words = ["rain", "rains", "coat", "river", "covid", "covid19", "the", "yang", "air", "ASP.NET"]
    texts = english(*(" ".join(pick.choices(words, k=3)) for _ in range(30)))
    queries = ["rain", "rain-coat", "covid-19", "the air", "net", "rivver coat", "+rain -coat", "rain AND river"]
    before = dict.fromkeys(queries, 0)
    for added in ([], english("a rain-coat net"), english("covid-19 rivver"), ["air yang jernih"]):
        texts += added
        searcher = indexed(texts, office_thesauri=False)
        now = {query: searcher.search(query).matches for query in queries}
        assert all(now[query] >= before[query] for query in queries), (before, now)
        before = now
    assert all(before.values())


def test_a_filter_finds_and_orders_matches_far_behind_the_best(indexed):
    small = [f"{filler(1, 20)} hospital {filler(2, 5)} city", f"{filler(3, 30)} city hospital"]
    behind = [one | {"url": f"https://small.test/{n}"} for n, one in enumerate(english(*small))]
    searcher = indexed(english(*["city hospital"] * (CANDIDATES + 1), *["other"] * 200) + behind)
    for result in (
        searcher.search("city hospital site:small.test"),
        searcher.search("city hospital", filters="site:small.test"),
    ):
        assert ([hit.url[-1] for hit in result.hits], result.matches) == (["1", "0"], 2)


def test_a_typed_filter_finds_near_articles_that_others_crowd_out(tmp_path, tiny_encoder):
    floods = {f"flood{n}": f"Flood river flood {filler(-n, 1)}" for n in range(MOST_BY_MEANING + 10)}
    searcher = Searcher.open(index_with_meaning(tmp_path, tiny_encoder, articles(floods, others=1500)))
    shown = {hit.site for hit in searcher.every_hit("banjir sungai")}
    site = min({f"{name}.test" for name in floods} - shown)
    assert [hit.site for hit in searcher.search(f"banjir sungai site:{site}").hits] == [site]
    assert searcher.search("banjir sungai", filters=f"site:{site}").total == 0


def test_the_terminal_tells_related_hits_apart(indexed, data, capsys):
    indexed(["Seekor penguin terdampar di pantai selatan.", *["Paus terdampar di pantai selatan."] * 2, "Gaji naik."])
    search_cli.main(["penguin", "--sort", "date", "--data", str(data)])
    out = capsys.readouterr().out
    assert out.count(", only related\n") == 2 and out.endswith('3 of 3 hits for "penguin": 1 match, 2 related\n')
    assert out.index("Seekor") < out.index("only related")
