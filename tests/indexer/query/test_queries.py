"""Queries as people type them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer import Searcher
from indexer.build import build_model
from tests.support.site import paragraphs
from tests.support.views import write_views

ARTICLES = {
    "guru": {"title": "Gaji guru naik", "text": "Tunjangan cair bulan depan.", "published": "2024-03-01T01:00+07:00"},
    "buruh": {"title": "Upah", "text": "Gaji buruhnya naik di Bekasi.", "published": "2024-02-29"},
    "terima": {"title": "Guru menerima gaji", "text": "Guru honorer senang.", "host": "daerah.kabar.test"},
    "mobil": {"text": "Mobil bekas dan motor bekas dijual.", "host": "bukankabar.test", "published": "2023-12-05"},
    "klinik": {"text": "Kota itu membangun rumah sakit baru di dekat terminal, dan warga menyambutnya."},
    "flu": {"text": "Anak yang sakit tinggal di rumah. Rumah dijaga agar yang sakit lekas sembuh."},
    "hired": {"text": "We hired C++ and .NET developers during COVID-19.", "language": "en", "host": "jobs.test"},
    "timnas": {"text": "Timnas U-19 menang 1-0, layang2 terbang.", "host": "bola.test"},
    "asp": {"text": "An ASP.NET e-mail service.", "language": "en", "host": "web.test"},
    "domain": {"text": "Write to example.net about covid19 mail.", "language": "en", "host": "web.test"},
    "anak": {"text": "Anak-anak bermain di café saat hari ibu."},
}


@pytest.fixture(scope="module")
def searcher(tmp_path_factory):
    named = [
        {"url": f"https://{fields.get('host', 'kabar.test')}/berita/{name}"}
        | {k: v for k, v in fields.items() if k != "host"}
        for name, fields in ARTICLES.items()
    ]
    filler = [{"text": paragraphs(n)[0], "language": "en"} for n in range(30)]
    data = write_views(tmp_path_factory.mktemp("queries"), named + filler)
    build_model(data)
    return Searcher.open(data)


def names(result):
    return [hit.url.rpartition("/")[2] for hit in result.hits]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"gaji guru"', "guru"),
        ("“gaji guru”", "guru"),
        ('"gaji guru honorer"', ""),  # the title ends where the text begins
        ('"hari ibu"', "anak"),
        ("gaji -buruh site:kabar.test -anak -rumah", "guru terima"),
        ('+gaji -"guru naik"', "buruh terima"),
        ("guru +tunjangan", "guru"),
        ("+bekas", "mobil"),
        ("+hire", "hired"),
        ("title:gaji", "guru terima"),
        ('title:"gaji guru"', "guru"),
        ("+gaji site:daerah.kabar.test", "terima"),
        ("+gaji -site:daerah.kabar.test", "guru buruh"),
        ("site:https://www.bukankabar.test/ site:jobs.test", "mobil hired"),
        ("site:kabar.test/berita/flu/", "flu"),
        ("site:kabar.test/berita/fl", ""),
        ("site:bukankabar.test/berita", "mobil"),
        ("developers mobil lang:en site:jobs.test", "hired"),
        ("gaji after:2024-03-01", "guru"),  # by the day that the article gives, not by UTC
        ("before:2024-03", "buruh mobil"),
        ("after:2024 before:2024/03/01", "buruh"),
    ],
)
@pytest.mark.parametrize("ranking", ["best", "bm25"])
def test_operators_are_strict(searcher, query, expected, ranking):
    assert sorted(names(searcher.search(query, ranking=ranking, limit=50))) == sorted(expected.split())


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("+covid-19", "hired domain"),
        ("+covid19", "hired domain"),
        ("site:jobs.test site:web.test -covid19", "asp"),
        ("+anak2", "anak"),
        ("+layang-layang", "timnas"),
        ("+u19", "timnas"),
        ("+email", "asp"),
        ("+.NET", "hired asp"),
        ('"covid19"', "domain"),
    ],
)
def test_operators_know_other_spellings(searcher, query, expected):
    assert sorted(names(searcher.search(query, limit=50))) == sorted(expected.split())


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("rumah sakit", "klinik"),
        ("Bekasi", "buruh"),
        ("bekas", "mobil"),
        ("c++", "hired"),
        ("covid19", "domain"),
        ("anak2", "anak"),
        ("anak-anak", "anak"),
        ("cafe", "anak"),
        ('"tunjangan cair', "guru"),
    ],
)
def test_the_best_match_leads(searcher, query, first):
    assert names(searcher.search(query))[0] == first


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("covid-19", "hired domain"),
        ("U-19", "timnas"),
        ("F-19", ""),
        ("sars-19", ""),
        ("covid-19 19", "hired domain timnas"),
        ("mobil-terminal", "mobil klinik"),  # No article joins these, so they are two words.
        (".NET", "hired asp"),
    ],
)
def test_a_word_in_parts_is_one_word(searcher, query, expected):
    assert sorted(names(searcher.search(query, feedback=False))) == sorted(expected.split())


PIECES = ['"', "-", "+", " ", "site:", "title:", "after:", "lang:", "gaji", "guru", "2024", "/", "\ud800", "\x00", "日"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=8), st.sampled_from(["best", "bm25", "cosine"]))
def test_no_query_is_an_error_and_the_total_can_be_paged_through(searcher, pieces, ranking):
    result = searcher.search("".join(pieces), ranking=ranking, limit=100, counts=True, explain=True)
    assert result.total == len(result.hits) == sum(result.counts["language"].values())
    for site, count in result.counts["site"].items():
        assert searcher.search("".join(pieces), ranking=ranking, filters=f"site:{site}").total == count


def test_pages_follow_on_from_each_other(searcher):
    whole = searcher.search("river market", limit=100)
    pages = [searcher.search("river market", limit=7, offset=offset) for offset in range(0, whole.total, 7)]
    assert whole.total > 14 and [hit.url for page in pages for hit in page.hits] == [hit.url for hit in whole.hits]


def test_sorting_by_date_and_counting(searcher):
    result = searcher.search("gaji mobil", sort="date", counts=True)
    assert names(result) == ["guru", "buruh", "mobil", "terima"]
    assert result.counts["month"] == {"2023-12": 1, "2024-02": 1, "2024-03": 1}
    assert result.counts["language"] == {"id": 4}


def test_did_you_mean_keeps_the_rest_of_the_query(searcher):
    assert searcher.search('"Tunjagnan cair" site:kabarr.test').did_you_mean == '"tunjangan cair" site:kabarr.test'
    assert searcher.search("tunjangan").did_you_mean is None
    assert searcher.search("qzxwvkj").did_you_mean is None


def test_a_bad_date_and_a_huge_query_are_explained(searcher):
    assert "not a date" in searcher.search("gaji after:kemarin").notices[0]
    assert "first 500 words" in searcher.search("gaji guru " * 5000).notices[0]
