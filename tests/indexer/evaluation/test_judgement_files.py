import pytest

from indexer.errors import IndexerError
from indexer.evaluation.judgements import Judgement, Question, join, read_judgements
from indexer.io.table_file import read_queries


@pytest.fixture(params=["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def saved(request, tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_text(text, request.param, newline="\r\n")
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize(
    "text",
    [
        "query-id\tcorpus-id\tscore\nq1\tkafé\t1\nq1\td2\t0\n",
        "q1 0 kafé 1\nq1  0  d2  0",
        "q1,kafé,1\nq1,d2,0\n",
        "My judgements;;;\n\nNote;Document;Query ID;Relevant?\n;kafé;q1;yes\n;d2;q1;no\nlater;d3;q1;\n",
        "id kueri;dokumen;nilai\nq1;kafé;1,0\nq1;d2;tidak\n",
    ],
)
def test_judgements_as_they_are_saved(text, saved):
    assert read_judgements(saved(text)) == [("q1", "", "kafé", 1), ("q1", "", "d2", 0)]


@pytest.mark.parametrize(
    "text",
    [
        '{"_id": 1, "text": "\\"kafé\\" murah, enak"}\n\n',
        '1\t"kafé" murah, enak\n',
        'No.,Query,Note\n1,"""kafé"" murah, enak",\n',
    ],
)
def test_queries_as_they_are_saved(text, saved):
    assert read_queries(saved(text)) == [("1", '"kafé" murah, enak')]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("url,relevance\nhttps://example.org/a,1\n", "line 1: not a judgement"),
        ("query,url,good\nbees,a,1\nbees,b,0\n", "`good` looks like grades"),
        ("query,url,relevance\n,a,1\n", "line 2: the query or the document is missing"),
        ("query,url,relevance\n", "no judgements"),
    ],
)
def test_judgements_that_could_be_misread_are_refused(text, named, saved):
    with pytest.raises(IndexerError, match=named):
        read_judgements(saved(text))


def test_copies_are_one_document_and_what_cannot_be_joined_is_named():
    rows = [("1", "a", 1), ("1", "copy", 2), ("1", "a", 0), ("2", "absent", 1), ("3", "a", 1)]
    judgements = [Judgement(query, "", document, grade) for query, document, grade in rows]
    joined = join({"1": "bees", "2": "wax"}, judgements, {"a": 0, "copy": 0}.get, count_unknown=False)
    assert joined == ([Question("bees", {0: 2})], ["absent"], ["3"], ["2"], ["1"])
