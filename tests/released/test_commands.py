"""The released commands, flags, exit codes, variables and JSON keys."""

import json
import re
import subprocess
import sys

import pytest

from tests.released.make_stored import HONEY
from tests.released.stored import ANSWERS, FLAGS, HERE, SITE, assert_holds, assert_keys
from tests.support.site import article


def flags_in(help_text):
    """Those that begin a line of help, and not those that a description mentions."""
    columns = re.findall(r"^  (-.*?)(?:  |$)", help_text, re.MULTILINE)
    return re.findall(r"(?<!\S)--?[a-z][a-z-]*", " ".join(columns))


def python(*words, folder):
    command = [sys.executable, *map(str, words)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout


@pytest.mark.parametrize("command", FLAGS)
def test_a_command_keeps_its_flags(ask, command):
    assert_keys(flags_in(ask(*command.split(), "--help")), FLAGS[command])


def test_search_cli_is_the_search_command(stored):
    script = HERE.parents[1] / "search_cli.py"
    assert_keys(flags_in(python(script, "--help", folder=stored.folder)), FLAGS["search"])
    printed = python(script, "honey", "--json", "--ranking", "cosine", folder=stored.folder)
    assert_holds(json.loads(printed), ANSWERS["search"]["honey"])


def test_the_indexer_module_is_the_index_command(stored):
    assert_keys(flags_in(python("-m", "indexer", "--help", folder=stored.folder)), FLAGS["index"])
    python("-m", "indexer", "--data", "simhash", folder=stored.folder)
    assert (stored.folder / "simhash" / "model" / "vectorizer.joblib").is_file()


def test_exit_codes(stored, ask):
    assert json.loads(ask("search", "zeppelin", "--json", expect=0))["hits"] == []
    ask("why", SITE + "/unknown", expect=1)
    ask("search", "honey", "--data", "nowhere", expect=1)
    ask("status", "--no-such-flag", expect=2)
    ask("no-such-command", expect=2)


def test_the_data_variable(stored, ask, monkeypatch):
    monkeypatch.setenv("SMARTSPIDER_DATA", "simhash")
    assert json.loads(ask("status", "--json"))["duplicates"] == "simhash"


def test_the_database_variable(stored, ask, monkeypatch):
    monkeypatch.setenv("SMARTSPIDER_DATABASE", "nonsense")
    assert "postgresql://" in ask("status", expect=1)


def test_the_thesauri_variable(stored):
    stored.write("th_en_US_v2.dat", "UTF-8\nhoney|1\n(noun)|ambrosia\n")
    stored.run("index", "--office-thesauri", environment={"SMARTSPIDER_THESAURI": str(stored.folder)})
    assert stored.search("ambrosia", "--no-feedback")["total"] == 3


def test_the_chromium_variable(collection, serve):
    missing = str(collection.folder / "no-chromium")
    done = collection.crawl(serve(), "--render", "browser", environment={"SMARTSPIDER_CHROMIUM": missing}, expect=1)
    assert missing in done.err


def test_json_keys_of_inspect(stored):
    stored.write("page.html", article(0, text=HONEY))
    read, missing = stored.run("inspect", "page.html", "missing.html", "--json", expect=1).json_lines()
    assert_keys(read, "source title text language published score terms")
    assert_keys(missing, "source error")


def test_json_keys_of_the_other_commands(stored, ask):
    topics = [json.loads(line) for line in ask("topic", "list", "--json").splitlines()]
    assert_keys(topics[0], "name indonesian_name concepts file")
    assert_keys([topic["name"] for topic in topics], "web-design jobs-and-start-ups health finance sport")
    assert_keys(json.loads(ask("status", "--broken", "--json"))["broken"][0], "url status reason linked_from")
    stored.write("judged.csv", f"query,url,relevance\nhoney,{SITE}/honey,1\n")
    report = json.loads(ask("evaluate", "--judgements", "judged.csv", "--ranking", "bm25", "--json"))
    assert_keys(report, "documents queries results unknown_documents unknown_queries unanswered_queries")
    assert_keys(report["results"][0], "ranking thesaurus feedback pagerank precision recall f1 accuracy map ndcg")
