import io
from datetime import datetime

import pytest
from openpyxl import load_workbook

from smartspider import Collection, UserError
from smartspider.exchange import workbook


def sheets(content):
    return [list(sheet.iter_rows()) for sheet in load_workbook(io.BytesIO(content))]


def written(headings, rows):
    return sheets(b"".join(workbook.xlsx_chunks(headings, rows)))


def test_text_stays_text():
    texts = ["=1+1", "{=A1}", "+62 21", "007", "2024-03-31", "https://a.test/", "<r>x</r>", " a\n\tb ", "'q", "#N/A"]
    [[_, *rows]] = written(["title"], [[text] for text in [*texts, "a\x00\x1b[31mb\u202e"]])
    assert [cell.value for (cell,) in rows] == [*texts, "ab"]
    assert {(cell.data_type, cell.hyperlink) for (cell,) in rows} == {("s", None)}


def test_dates_are_dates_where_excel_has_them():
    cases = {
        "2024-03-31": datetime(2024, 3, 31),
        "2024-03-31T01:30:00+07:00": datetime(2024, 3, 31, 1, 30),
        "1883-08-27": "1883-08-27",
        None: None,
    }
    [[_, *rows]] = written(["published", "score"], [[text, 0.5] for text in cases])
    assert [(day.value, score.value) for day, score in rows] == [(value, 0.5) for value in cases.values()]


def test_rows_go_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 3)
    found = [[cell.value for (cell,) in sheet] for sheet in written(["rank"], [[n] for n in range(5)])]
    assert found == [["rank", 0, 1], ["rank", 2, 3], ["rank", 4]]


def test_an_export_holds_a_long_text_whole_and_is_not_replaced_by_an_empty_one(tmp_path):
    text = " ".join(f"word{n} 😀" for n in range(9000))
    news, path = Collection(tmp_path / "data"), tmp_path / "out.XLSX"
    news.add({"url": "https://a.test/", "title": "=1+1", "text": text, "first_seen": "2024-03-31T08:00:00+07:00"})
    news.export(path)
    news.export(path)
    [[headings, row]] = sheets(path.read_bytes())
    cells = {name.value: cell.value for name, cell in zip(headings, row, strict=True)}
    assert "".join(value for name, value in cells.items() if name.startswith("text")) == text
    assert (cells["title"], cells["first_seen"]) == ("=1+1", datetime(2024, 3, 31, 1))
    news.forget("a.test")
    with pytest.raises(UserError, match="--force"):
        news.export(path)
