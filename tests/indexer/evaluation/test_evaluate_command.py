import gzip
import json

import ir_measures
import pytest
from ir_measures import AP, P, R, nDCG
from scipy.stats import ttest_rel

from indexer import Searcher
from indexer.evaluation.differences import difference
from indexer.io.locks import FOLLOWING, holding
from smartspider.cli import main
from tests.support.meaning import filler

TEXTS = {
    "hive": "Bees keep their honey in the hive, and the queen lays her eggs in the wax comb.",
    "comb": "The wax comb is built by the workers of the hive for the queen and her eggs.",
    "cake": "This honey cake needs flour, butter and honey, and an hour in a warm oven.",
    "bread": "Bread is baked from flour and water in a very hot oven until the crust is brown.",
    "train": "The night train leaves the station at nine and reaches the coast in the morning.",
}
QUERIES = {"1": "honey bees", "2": "flour oven", "3": "submarine"}
QRELS = {"1": {"hive": 2, "comb": 1, "cake": 0}, "2": {"bread": 1}, "3": {"train": 1}}
SWITCHES = ("ranking", "thesaurus", "feedback", "pagerank")


def json_lines(texts):
    return "".join(json.dumps({"_id": name, "text": text}) + "\n" for name, text in texts.items())


@pytest.fixture
def beir(tmp_path):
    folder = tmp_path / "beir"
    (folder / "qrels").mkdir(parents=True)
    (folder / "corpus.jsonl.gz").write_bytes(gzip.compress(json_lines(TEXTS).encode()))
    (folder / "queries.jsonl").write_text(json_lines(QUERIES))
    rows = [f"{query}\t{name}\t{grade}\n" for query, grades in QRELS.items() for name, grade in grades.items()]
    (folder / "qrels/test.tsv").write_text("query-id\tcorpus-id\tscore\n" + "".join(rows))
    (folder / "qrels/train.tsv").write_text("query-id\tcorpus-id\tscore\n2\tbread\t1\n2\tabsent\t1\n")
    return folder


def test_a_beir_folder_gets_a_row_for_each_setting_and_nothing_is_stored(collection, beir):
    before = sorted(collection.folder.rglob("*"))
    heading, *rows = (line.split() for line in collection.run("evaluate", beir).out.splitlines())
    assert heading == [*SWITCHES, "P@10", "recall@10", "F1@10", "accuracy", "MAP", "nDCG@10"]
    assert len({tuple(row[:4]) for row in rows}) == 24
    # BM25 finds hive and cake, then cake and bread, then nothing.
    assert ["bm25", "off", "off", "off", "0.0667", "0.5000"] in [row[:6] for row in rows]
    assert sorted(collection.folder.rglob("*")) == before


def test_a_document_that_a_beir_corpus_lacks_counts_as_missed(collection, beir):
    report = json.loads(collection.run("evaluate", beir, "--split", "train", "--ranking", "bm25", "--json").out)
    assert (report["queries"], report["unknown_documents"]) == (1, ["absent"])
    assert [row["recall"] for row in report["results"]] == [0.5] * 8


def test_own_collection_measures_what_a_search_returns(collection):
    collection.add({"url": f"https://example.org/{name}", "title": "", "text": text} for name, text in TEXTS.items())
    collection.run("index")
    rows = [
        f"{QUERIES[query]};www.example.org/{name}/;{grade}\n"
        for query, grades in QRELS.items()
        for name, grade in grades.items()
    ]
    sheet = collection.write("sheet.csv", f"Query;URL;Relevance\n{''.join(rows)}submarine;example.org/absent;yes\n")
    done = collection.run("evaluate", "--judgements", sheet, "--json")
    assert "left out (1): example.org/absent" in done.err
    searcher, results = Searcher.open(collection.data), json.loads(done.out)["results"]
    assert len(results) == 24
    for row in results:
        run = {
            query: {
                hit.url.rpartition("/")[2]: -float(place)
                for place, hit in enumerate(searcher.search(text, **{name: row[name] for name in SWITCHES}).hits)
            }
            for query, text in QUERIES.items()
        }
        measures = {"precision": P @ 10, "recall": R @ 10, "map": AP, "ndcg": nDCG @ 10}
        theirs = ir_measures.calc_aggregate(measures.values(), QRELS, run)
        assert [row[name] for name in measures] == pytest.approx([theirs[one] for one in measures.values()])


@pytest.mark.parametrize(
    ("words", "files", "code", "named"),
    [
        ([], {}, 2, "--judgements"),
        (["absent"], {}, 1, "not a folder"),
        (["beir", "--split", "dev"], {}, 1, "test, train"),
        (["beir"], {"corpus.jsonl": '{"_id": "a", "text": "x"}\n{"_id": '}, 1, "line 2"),
        (["beir"], {"corpus.jsonl": '{"_id": "a", "text": "x"}\n' * 2}, 1, "the id a"),
        (["beir"], {"corpus.jsonl": ""}, 1, "no documents"),
        (["beir"], {"qrels/test.tsv": "1\thive\tperhaps\n"}, 1, "'perhaps' is not a grade"),
        (["--judgements", "beir/qrels/test.tsv"], {}, 1, "--queries"),
        (["--judgements", "beir/own.csv"], {"own.csv": "query,url\nbees,example.org\n"}, 1, "smartspider index"),
    ],
)
def test_a_mistake_gets_one_line(words, files, code, named, beir, monkeypatch, capsys):
    monkeypatch.chdir(beir.parent)
    for name, text in files.items():
        (beir / name).write_text(text)
    assert main(["evaluate", "--data", "data", *words]) == code
    [line] = capsys.readouterr().err.splitlines()
    assert named in line


def test_meaning_gets_rows_of_its_own_under_best(beir, tiny_encoder, capsys):
    (beir / "corpus.jsonl.gz").write_bytes(gzip.compress(json_lines(TEXTS | {"hive": "Flood."}).encode()))
    (beir / "queries.jsonl").write_text(json_lines({"1": "banjir"}))
    with gzip.open(beir / "corpus.jsonl.gz", "at") as corpus:
        corpus.write(json_lines({f"other{seed}": filler(seed, 12) for seed in range(50)}))
    assert main(["evaluate", str(beir), "--meaning-model", str(tiny_encoder), "--json"]) == 0
    rows = json.loads(capsys.readouterr().out)["results"]
    assert len(rows) == 32
    assert {(row["ranking"], row["meaning"]) for row in rows if row["ndcg"]} == {("best", True)}
    assert main(["evaluate", str(beir), "--meaning", "--ranking", "bm25"]) == 2


def test_two_settings_are_compared_query_by_query(collection, beir):
    flags = ("evaluate", beir, "--compare", "best+feedback", "bm25", "--per-query")
    [report] = collection.run(*flags, "--json").json_lines()
    a, b = ([row["ndcg"] for row in report["per_query"][start::2]] for start in (0, 1))
    assert [(row["query"], row["text"]) for row in report["per_query"][::2]] == list(QUERIES.items())
    assert [row["ndcg"] for row in report["results"]] == pytest.approx([sum(a) / 3, sum(b) / 3]) and a != b
    expected = [(sum(a) - sum(b)) / 3, *ttest_rel(a, b).confidence_interval()]
    assert list(report["comparison"]["differences"]["ndcg"].values()) == pytest.approx(expected)
    assert collection.run(*flags).out.split()[-4:] == ["nDCG@10", *(f"{value:+.4f}" for value in expected)]
    assert "+thesaurus" in collection.run("evaluate", beir, "--compare", "best+magic", "bm25", expect=1).err


def test_an_interval_needs_two_queries_and_may_have_no_width():
    assert difference([0.5], [0.25]) == (0.25, None, None)
    assert difference([0.5, 1], [0.5, 1]) == (0, 0, 0)


def test_nobody_is_told_to_index_while_a_run_does_so(collection):
    records = [{"url": f"https://example.org/{name}", "text": text} for name, text in TEXTS.items()]
    collection.add(records[:3])
    collection.run("index")
    collection.add(records[3:])
    sheet = collection.write("sheet.csv", "query,url,relevance\nbees,example.org/hive,1\n")
    words = ("evaluate", "--judgements", sheet, "--compare", "best", "bm25")
    assert "smartspider index" in collection.run(*words).err
    with holding(collection.data / "model" / FOLLOWING):
        assert "smartspider index" not in collection.run(*words).err
