import csv
import io
import tomllib
from importlib.resources import files

import pytest

import search_cli
from indexer import Searcher
from indexer.build import build_model
from indexer.io.fields import EMPLOYMENTS
from indexer.model.labels import name_words
from tests.support.vacancies import FIELDS, index_vacancies
from tests.support.views import write_views


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return index_vacancies(tmp_path_factory.mktemp("vacancies"))


@pytest.fixture(scope="module")
def searcher(folder):
    return Searcher.open(folder)


def found(searcher, query, **options):
    return "".join(sorted(hit.url[-1] for hit in searcher.search(query, feedback=False, **options).hits))


@pytest.mark.parametrize("ranking", ["best", "bm25"])
def test_the_words_of_fields_are_found(searcher, ranking):
    cases = {
        "Surabaya": "2",
        "tokobaru": "0",
        "remote": "1",
        "rahma": "5",
        "medan": "015",
        "full-time": "02",
        "part time": "1",
        "paruh waktu": "1",
        "teknisi +kontrak": "1",
        "time": "",
        "Al-Azhar": "3",
        "teknisi +lumbung": "12",
        "teknisi -medan": "234",
        "teknisi +full-time": "02",
        '"sumatera utara"': "0",
        '"medan remote"': "",
        "title:tokobaru": "",
        "surabaya OR rahma": "25",
    }
    assert {query: found(searcher, query, ranking=ranking) for query in cases} == cases


def test_each_employment_can_be_asked_for_as_the_indonesian_page_names_it():
    shown = tomllib.loads((files("smartspider.web") / "messages/id.toml").read_text("utf-8"))["employments"]
    assert [name_words("employment", shown[code]) for code in EMPLOYMENTS] == [
        [code.replace("-", "")] for code in EMPLOYMENTS
    ]


def test_a_word_of_a_field_is_a_real_match_and_no_slip(searcher):
    for query in ("surabaya", "surabaya tokobaru", "Al-Azhar", "full time"):
        result = searcher.search(query)
        assert result.matches and result.hits[0].is_match and not result.notices and result.did_you_mean is None
        assert "surabayo" not in [term.term for term in result.terms]
    assert [hit.url[-1] for hit in searcher.search("medan", feedback=False).hits] == ["0", "1", "5"]
    assert searcher.matching("surabaya", [2, 5, 8, 17]) == [8]


def test_fields_change_no_cosine_and_no_score_of_an_article_without_them(tmp_path):
    plain = Searcher.open(index_vacancies(tmp_path / "plain", [{}] * 6))
    rich = Searcher.open(index_vacancies(tmp_path / "rich", [*FIELDS[:5], {}]))

    def scores(searcher, **options):
        return {hit.url[-1]: hit.score for hit in searcher.search("teknisi medan", feedback=False, **options).hits}

    for options in ({"ranking": "cosine"}, {"sklearn": True}):
        assert scores(rich, **options) == scores(plain, **options)
    for ranking in ("best", "bm25"):
        before, after = scores(plain, ranking=ranking), scores(rich, ranking=ranking)
        assert after["5"] == before["5"] and after["0"] > before["0"]


def test_the_operators(searcher):
    cases = {
        "place:Medan": "01",
        "place:=Medan": "1",
        'place:="medan, sumatera utara"': "0",
        'place:"Sumatera Utara"': "0",
        "place:sumatera": "0",
        "org:sumatera": "4",
        "teknisi -place:utara": "125",
        "place:surabaya OR org:tokobaru": "02",
        "teknisi AND place:(remote OR jakarta)": "13",
        "place:medan place:remote": "1",
        "author:siti": "5",
        "type:job": "01234",
        "-type:JOB": "5",
        "employment:FULL_TIME": "02",
        "employment:contract": "1",
        'employment:"Penuh waktu"': "02",
        "salary:>=8000000": "03",
        "salary:>9jt": "3",
        "salary:<7jt": "1",
        "salary:<=7jt": "01",
        "salary:=5.000.000": "1",
        "salary:8jt..8,5jt": "0",
        "salary:>=USD4420": "2",
        "salary:>USD4420": "",
        "teknisi -salary:<8jt": "2345",
        "salary:<6jt OR salary:>10jt": "13",
    }
    assert {query: found(searcher, query) for query in cases} == cases


def test_what_an_operator_could_not_mean_is_said(searcher, indexed):
    cases = {"salary:>5": "assumed_currency", "salary:>€5": "unknown_currency", "place:Bogor": "unknown_label"}
    assert {query: searcher.search(query).notices[0].code for query in cases} == cases
    assert not searcher.search("salary:>5jt place:medan").notices
    assert searcher.similar("https://news.test/0", query="salary:tinggi").notices[0].code == "no_amount"
    plain = indexed(["teknisi"])
    assert [plain.search(query).notices[0].code for query in ("salary:>5", "org:x")] == ["no_labels"] * 2
    assert list(plain.search("teknisi", counts=True).counts) == ["site", "language", "month"]


def test_counts_join_spellings_and_put_pay_in_bands(searcher):
    counts = searcher.search("teknisi", counts=True).counts
    assert counts["org"] == {"BANK LUMBUNG": 2, "Al-Azhar": 1, "Sumatera": 1, "Tokobaru": 1}
    assert counts["type"] == {"job": 5, "article": 1}
    assert counts["salary"] == {
        "IDR5000000..7999999": 2,
        "IDR8000000..9999999": 1,
        "IDR10000000..19999999": 1,
        "USD3000..4999": 1,
    }


def test_a_hit_in_the_terminal_and_in_csv(folder, capsys):
    search_cli.main(["--data", str(folder), "teknisi", "place:Sumatera Utara"])
    line = "Tokobaru | Medan, Sumatera Utara | full-time | IDR 7,000,000–9,000,000 a month | closes 2099-01-31"
    assert f"    {line}\n" in capsys.readouterr().out
    search_cli.main(["--data", str(folder), "org:tokobaru", "--format", "csv"])
    (row,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["organisation"], row["salary_max"], row["author"]) == ("Tokobaru", "9000000", "")


@pytest.mark.parametrize("key", ["title", "place"])
def test_a_match_outside_the_text_shows_its_opening_and_marks_no_related_word(tmp_path, key):
    opening = "Wanted at once. " + "It is so. " * 20
    texts = [f"{opening}Hive honey queen drone nectar {n}." for n in range(4)] + [f"Sedan {n}." for n in range(30)]
    articles = [{"text": text, "language": "en", key: "Medan" if n < 2 else "Solo"} for n, text in enumerate(texts)]
    build_model(write_views(tmp_path, articles))
    hits = Searcher.open(tmp_path).search("medan").hits
    shown = [(hit.is_match, hit.snippet.startswith("Wanted"), bool(hit.highlights)) for hit in hits]
    assert shown[:2] == [(True, True, False)] * 2
    assert [(is_match, is_marked) for is_match, _, is_marked in shown[2:]] == [(False, True)] * 2
