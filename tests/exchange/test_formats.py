import gzip
import json

import pytest

from smartspider.exchange import streams
from smartspider.exchange.fields import visit_from
from smartspider.exchange.sources import read_entries
from tests.support.site import paragraphs

TEXT = 'Ia berkata, "Kami {siap}"; café.\nBesok \\'
RECORDS = [{"url": f"https://a.test/{n}", "title": "Café", "text": TEXT} for n in (1, 2)]
CELL = '"' + TEXT.replace('"', '""') + '"'


def table(mark=",", heading=("url", "title", "text")):
    return "".join(mark.join(row) + "\n" for row in [heading, *((r["url"], "Café", CELL) for r in RECORDS)])


@pytest.fixture
def read(tmp_path):
    """The articles as records, and the problems by place. The file's name gives nothing away."""

    def read(data):
        (tmp_path / "file").write_bytes(data.encode() if isinstance(data, str) else data)
        entries = [entry for _, entry in read_entries(tmp_path / "file", None, print)]
        visits = [visit_from(entry.record, print) for entry in entries if entry.record]
        records = [{"url": v.target.url, "title": v.article.title, "text": v.article.text} for v in visits]
        return records, {entry.place: entry.problem for entry in entries if entry.problem}

    return read


FILES = {
    "commas": table(),
    "spaced": table(", "),
    "excel": ("sep=;\n" + table(";")).replace("\n", "\r\n").encode("cp1252"),
    "unicode text": table("\t").encode("utf-16"),
    "title rows": "Berita 2024,,\n,,\n" + table(heading=("Tautan", "Judul", "Isi")) + ",,\n",
    "marked": table().encode("utf-8-sig"),
    "packed": gzip.compress(table().encode()),
    "array": json.dumps(RECORDS),
    "indented array": json.dumps(RECORDS, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped array": json.dumps({"count": 2, "articles": RECORDS}, indent=1),
    "packed lines": b"".join(gzip.compress(json.dumps(record).encode() + b"\n") for record in RECORDS),
}


@pytest.mark.parametrize("name", FILES)
def test_the_format_is_recognised_from_the_content(read, name):
    assert read(FILES[name]) == (RECORDS, {})


def test_an_array_is_read_wherever_its_pieces_are_cut(read, monkeypatch):
    for size in range(20, 50):
        monkeypatch.setattr(streams, "START_BYTES", size)
        assert read(json.dumps(RECORDS, ensure_ascii=False)) == (RECORDS, {})


def test_a_bad_row_is_named_and_swallows_no_other(read):
    rows = ['1,a,"never closed', "2,b,fine", "3,c,one, two", '4,"Merdeka" lagi,fine', '5,e,"fine"']
    records, problems = read("url,title,text\n" + "".join(f"https://a.test/{row}\n" for row in rows))
    assert [record["title"] for record in records] == ["b", '"Merdeka" lagi', "e"]
    assert list(problems) == ["line 2", "line 4"]


def test_a_bad_object_in_an_array_is_named_and_the_rest_go_in(read):
    records, problems = read(f'[\n{json.dumps(RECORDS[0])},\n{{"url": oops}},\n{json.dumps(RECORDS[1])},\n{{"url": "ht')
    assert records == RECORDS and list(problems) == ["line 3", "line 5"]


def test_a_truncated_gzip_gives_its_whole_rows_and_no_part_of_one(read):
    texts = [paragraphs(n)[0] for n in range(100)]
    packed = gzip.compress(("url,text\n" + "".join(f"https://a.test/{n},{t}\n" for n, t in enumerate(texts))).encode())
    records, problems = read(packed[: len(packed) // 2])
    assert len(records) > 30 and [record["text"] for record in records] == texts[: len(records)]
    assert "cut short" in problems[f"after line {len(records) + 1}"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"PK\x03\x04", "save the sheet as CSV"), ("url,title\nx,y\n", 'no column "text"'), ("hello", "not a known")],
)
def test_other_files_are_refused_with_one_reason(read, data, cause):
    records, problems = read(data)
    assert not records and [cause in problem for problem in problems.values()] == [True]


def test_an_unclear_date_is_read_only_in_a_given_order():
    record, warnings = RECORDS[0] | {"Tanggal": "03/04/2024"}, []
    orders = (None, "day-first", "month-first")
    dates = [visit_from(record, warnings.append, order).article.published for order in orders]
    assert dates == [None, "2024-04-03", "2024-03-04"]
    assert len(warnings) == 1 and "--dates" in warnings[0]


@pytest.mark.parametrize(
    "text", ["<html><body>", "%PDF-1.4 %", "\x01\x02\x03", *("m" * n + "ustar" * 99 for n in range(5))]
)
def test_what_a_record_says_does_not_change_the_format(read, text):
    record = RECORDS[0] | {"text": text}
    assert read(json.dumps(record).replace("\\u0001\\u0002\\u0003", "\x01\x02\x03")) == ([record], {})
