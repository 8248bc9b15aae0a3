import csv
import gzip
import io
import json
import lzma
from datetime import date

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from smartspider import Collection, UserError
from smartspider.exchange.fields import visit_from
from smartspider.exchange.packing import zstd
from smartspider.exchange.sources import read_entries
from smartspider.web.rendering import web_address
from tests.support.site import paragraphs

PACKERS = {"gz": gzip, "xz": lzma, "zst": zstd}
OWN = {"Gold Label": "=tani", "score": 0.5, "n": 3, "ok": False, "spans": [{"at": [1, None]}], "long": "é\u202e" * 9000}


def text(number):
    return "\n".join(paragraphs(number))


def read(**columns):
    warnings = []
    visit = visit_from({"url": "https://a.test/", "text": "Padi"} | columns, warnings.append)
    return visit, json.loads(visit.article.extra or "null"), warnings


def extras(collection):
    return [record["extra"] for record in collection.articles()]


@pytest.mark.parametrize(
    "written", ["2021-03-04T12:06:07+07:00", "2021-03-04 05:06:07", "Thu, 04 Mar 2021 05:06:07 GMT", 1614834367]
)
def test_an_access_date_is_taken_in_utc(written):
    visit, extra, warnings = read(crawled_at=written)
    assert (visit.fetched_at, extra, warnings) == ("2021-03-04T05:06:07+00:00", None, [])


def test_columns_named_like_ours_are_the_users_unless_they_are_used():
    assert read(duplicate_of="doc-17", salary_monthly=5)[1] == {"duplicate_of": "doc-17", "salary_monthly": 5}
    assert read(duplicate_of="https://b.test/", salary="Rp 5.000.000 per bulan", salary_monthly=5)[1] is None


def test_what_cannot_be_read_is_not_lost():
    columns = {"fetched_at": "soon", "Tanggal": "03/04/2024", "type": "sport", "lang": "Sunda", "body": "<p>Padi"}
    visit, extra, warnings = read(**columns, author=None, type_=None)
    assert visit.fetched_at is None and extra == columns | {"type_": None}
    assert len(warnings) == 2 and "'soon'" in warnings[1]


def test_values_become_plain_and_only_what_is_over_the_limit_is_left_out():
    deep = json.loads("[" * 40 + "]" * 40)
    _, extra, warnings = read(big="x" * 10**6, deep=deep, v=np.arange(2), gap=float("nan"), day=date(2020, 1, 2))
    assert extra == {"v": [0, 1], "gap": None, "day": "2020-01-02"}
    assert "'deep'" in warnings[0] and "'big'" in warnings[1] and "1,000,000" in warnings[1]


def test_own_columns_come_back_from_every_format(tmp_path):
    first = Collection(tmp_path / "first")
    first.add(
        [{"_id": 7, "text": text(1), "fetched_at": "2021-03-04"} | OWN, {"url": "http://a.test", "text": text(2)}]
    )
    expected, records = [{"_id": 7} | OWN, None], list(first.articles())
    assert extras(first) == expected
    for name in ("a.jsonl.xz", "a.csv.zst", "a.parquet.xz"):
        first.export(output=tmp_path / name)
        (again := Collection(tmp_path / f"from {name}")).add(tmp_path / name)
        assert list(again.articles()) == records
    first.export(output=tmp_path / "a.xlsx")
    sheet = dict(zip(*list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.values)[:2], strict=True))
    assert json.loads(sheet["extra"] + sheet["extra_continued_1"]) == expected[0]
    first.export(output=tmp_path / "notes", format="markdown")
    note = next((tmp_path / "notes").glob("record-*")).read_text()
    assert yaml.safe_load(note.split("---\n")[1])["extra"] == expected[0]
    assert next(first.passages())["extra"] == expected[0]
    first.copy_to(copy := Collection(tmp_path / "copy"))
    assert extras(copy) == expected


def test_files_may_share_ids_and_a_new_label_is_taken(tmp_path):
    collection = Collection(tmp_path / "data")
    with (tmp_path / "a.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["ID", "text", "Région", "x", "x", ""], [1, text(1), "NA", "a", "b", ""]])
    (tmp_path / "more").mkdir()
    (tmp_path / "more/b.jsonl").write_text(json.dumps({"id": 1, "text": text(2), "spans": [{"at": 1}]}))
    collection.add([tmp_path / "a.csv", tmp_path / "more"])
    assert extras(collection) == [{"ID": "1", "Région": "NA", "x": "a", "x (5)": "b"}, {"id": 1, "spans": [{"at": 1}]}]
    collection.add({"id": 1, "text": text(2), "label": "new"})
    assert extras(collection)[1:] == [{"id": 1, "label": "new"}]
    assert [web_address(record["url"]) for record in collection.articles()] == ["", ""]


def test_a_label_outlasts_being_turned_down_and_marked(tmp_path):
    collection = Collection(tmp_path / "data")
    collection.add({"url": "https://a.test/", "text": text(1), "label": 1}, keywords="volcano")
    assert extras(collection) == []
    for relevant in (True, False, True):
        collection.mark(["https://a.test/"], relevant=relevant)
        assert extras(collection) == [{"label": 1}] * relevant


def test_parquet_keeps_its_types_and_times_of_any_precision(tmp_path):
    moment = pa.array([1614834367 * 10**9 + 1], pa.timestamp("ns", "Asia/Jakarta"))
    columns = {"id": [1], "text": ["Padi"], "fetched_at": moment, "v": [[0.5]]}
    pq.write_table(pa.table(columns | {"log": pa.StructArray.from_arrays([moment], ["at"])}), tmp_path / "a")
    ((_, entry),) = read_entries(tmp_path / "a", None, print)
    visit = visit_from(entry.record, print)
    assert visit.fetched_at == "2021-03-04T05:06:07+00:00"
    assert json.loads(visit.article.extra) == {"id": 1, "v": [0.5], "log": {"at": "2021-03-04 12:06:07.000000001+0700"}}


@pytest.mark.parametrize("ending", ["xz", "zst"])
def test_a_packed_file_that_is_cut_or_damaged_says_so(tmp_path, ending):
    lines = [json.dumps({"id": n, "text": text(n)}) + "\n" for n in range(40)]
    whole, last = (PACKERS[ending].compress("".join(some).encode()) for some in (lines[:20], lines[20:]))
    for data, least, cause in ((whole + last[:-20], 20, "cut short"), (whole[:12] + bytes(range(99)), 0, "get it")):
        (tmp_path / "file").write_bytes(data)
        *good, fault = (entry for _, entry in read_entries(tmp_path / "file", None, print))
        assert [entry.record["id"] for entry in good] == list(range(max(least, len(good))))
        assert cause in fault.problem


def test_an_export_is_packed_as_its_name_says_or_refused(tmp_path):
    collection = Collection(tmp_path / "data")
    collection.add({"id": 1, "text": text(1)})
    for ending, packer in PACKERS.items():
        collection.export(output=(path := tmp_path / f"a.csv.{ending.upper()}"))
        rows = csv.DictReader(io.StringIO(packer.decompress(path.read_bytes()).decode()))
        assert [row["text"] for row in rows] == [text(1)]
    for name in ("b.jsonl.bz2", "b.zip", "b.tar.gz", "b.csv.gz.xz"):
        with pytest.raises(UserError, match="does not write"):
            collection.export(output=tmp_path / name)
    assert not list(tmp_path.glob("b.*"))
