import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import search_cli
from indexer import command
from tests.support.views import write_views

PROJECT = Path(__file__).parents[2]
ARTICLES = [
    {"title": "Antena baru", "text": "Teknisi memasang antena.", "published": "2024-03-04T10:00:00+07:00"},
    {"text": "Harga beras turun.", "also_at": ["https://b.test/1", "https://a.test/1"]},
    {"title": "Gaji\x1b[2J 日本", "text": "Gaji \x1b]0;x\x07guru\x9b naik.", "url": "https://news.test/a b\x1b"},
]


@pytest.fixture
def search(indexed, data, capsys):
    indexed(ARTICLES)

    def run(*arguments, status=0):
        assert search_cli.main(["--data", str(data), *map(str, arguments)]) == status
        return capsys.readouterr()

    return run


def python(*arguments, **environment):
    done = subprocess.run(
        [sys.executable, *arguments], cwd=PROJECT, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_text_output(search):
    lines = [line.strip() for line in search("pemasangan", "antena").out.splitlines()]
    assert lines[:2] == ["1. Antena baru", "https://news.test/0"]
    assert lines[2].startswith("2024-03-04, score ")
    assert lines[3:] == ["Teknisi **memasang** **antena**.", "", '1 of 1 hit for "pemasangan antena"']
    assert search("qzx").out == 'No hits for "qzx"\nNo article has these words: qzx.\n'


@pytest.mark.parametrize("form", ["text", "json", "trec"])
def test_crawled_text_cannot_act_on_the_terminal(search, form):
    output = search("guru", "--format", form).out
    assert "news.test" in output
    assert output.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("arguments", "query", "total"),
    [
        (["gaji", "beras", "-guru"], "gaji beras -guru", 1),
        (["-harga", "--no-pagerank", "beras", "--limit", "5", "antena"], "-harga beras antena", 1),
        (["gaji", "-site:news.test"], "gaji -site:news.test", 0),
        (["beras", "-harga turun"], 'beras -"harga turun"', 1),
        (["-harga beras"], "-harga beras", 0),
        (["beras", "--", "--limit"], "beras --limit", 1),
    ],
)
def test_exclusions_need_no_quotes(search, arguments, query, total):
    result = json.loads(search("--json", *arguments).out)
    assert (result["query"], result["total"]) == (query, total)


def test_similar_uses_the_words_and_refuses_what_it_would_ignore(indexed, data, capsys):
    indexed(["Klub sepak bola menang.", "Klub sepak bola Liverpool.", "Klub sepak bola Chelsea.", "Harga beras."])
    similar = ["--data", str(data), "--json", "--similar", "https://news.test/0"]
    assert search_cli.main([*similar, "liverpool"]) == 0
    assert [hit["url"] for hit in json.loads(capsys.readouterr().out)["hits"]] == ["https://news.test/1"]
    assert search_cli.main([*similar, "--ranking", "bm25", "--no-feedback"]) == 2
    assert "Leave out --ranking and --no-feedback." in capsys.readouterr().err


def test_a_minus_that_left_out_hits_gives_a_query_that_survives_the_shell(search):
    *_, said, for_shell = search("beras", "-turun").out.splitlines()
    assert said == '-turun left out 1 hit. To search for the text itself, write: beras "-turun"'
    assert "1 of 1 hit" in search(*shlex.split(for_shell.partition(": ")[2])).out


def test_json_output(search):
    result = json.loads(search("--json", "--no-feedback", "--no-thesaurus", "--", "-guru", "beras").out)
    assert result["hits"][0].pop("score") > 0
    assert result == {
        "query": "-guru beras",
        "total": 1,
        "matches": 1,
        "offset": 0,
        "did_you_mean": None,
        "notices": [],
        "counts": None,
        "terms": [{"term": "beras", "weight": 1, "source": "query"}],
        "hits": [
            {
                "url": "https://news.test/1",
                "title": "",
                "snippet": "Harga beras turun.",
                "highlights": [[6, 11]],
                "site": "news.test",
                "published": None,
                "also_at": ["https://a.test/1", "https://b.test/1"],
                "language": "id",
                "parts": None,
                "by_meaning": False,
                "is_match": True,
                "first_seen": "2024-01-01T00:00:00+00:00",
                "topics": [],
                "first_url": None,
                "fields": {"type": "article"},
                "section": None,
            }
        ],
    }


def test_a_trec_run(search, tmp_path):
    path = tmp_path / "queries.jsonl"
    path.write_text('{"_id": "q1", "text": "antena beras gaji"}\r\n\r\n{"_id": 2, "text": "guru"}', "utf-16")
    rows = [line.split() for line in search("--queries", path, "--format", "trec", "--limit", 2).out.splitlines()]
    assert [(row[0], row[1], row[3], row[5]) for row in rows] == [
        (name, "Q0", rank, "smartspider-best") for name, rank in [("q1", "1"), ("q1", "2"), ("2", "1")]
    ]
    assert float(rows[0][4]) >= float(rows[1][4]) > 0
    assert rows[2][2] == "https://news.test/a%20b"


@pytest.mark.parametrize("line", ["gaji", "[]", '{"text": "gaji"}', '{"_id": "a b", "text": "gaji"}'])
def test_a_bad_query_line_is_named(search, tmp_path, line):
    path = tmp_path / "queries.jsonl"
    path.write_text('{"_id": "1", "text": "gaji"}\n' + line)
    output = search("--queries", path, status=1)
    assert "line 2" in output.err and not output.out


@pytest.mark.parametrize("arguments", [[], ["gaji", "--queries", "x"], ["gaji", "--sklearn", "--ranking", "bm25"]])
def test_wrong_usage(search, arguments):
    assert len(search(*arguments, status=2).err.splitlines()) == 1


def test_a_missing_model_or_collection_gets_one_line(data, capsys):
    assert search_cli.main(["--data", str(data), "gaji"]) == command.main(["--data", str(data)]) == 1
    first, second = capsys.readouterr().err.splitlines()
    assert "smartspider index" in first and "smartspider crawl" in second


def test_an_emptied_collection_replaces_its_model_by_force(search, data):
    python("-m", "indexer", "--force", SMARTSPIDER_DATA=str(write_views(data, [])))
    output = search("gaji")
    assert "empty" in output.err and "No hits" in output.out
    assert not (data / "model" / "vectorizer.joblib").exists()


def test_an_old_console_gets_what_it_can_show(search, data):
    assert "Gaji ??" in python("search_cli.py", "gaji", "--data", data, PYTHONIOENCODING="cp1252")


def test_heavy_libraries_stay_unloaded(search, data):
    def loaded(script):
        return set(python("-c", f"import sys; {script}; print(*sys.modules)", data).split())

    heavy = {"sklearn", "scipy", "joblib", "scrapy", "sqlalchemy", "smartspider", "Sastrawi"}
    assert not loaded("import indexer.analysis, indexer.command, search_cli") & {"numpy", *heavy}
    assert loaded("import search_cli; search_cli.main(['gaji', '--data', sys.argv[1]])") & {"numpy", *heavy} == {
        "numpy"
    }
