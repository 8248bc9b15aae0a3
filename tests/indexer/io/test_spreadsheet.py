import csv
import io

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from indexer.io.spreadsheet import LONGEST_CELL, csv_chunks, escape_cell, unescape_cell


def written(rows, **options):
    return b"".join(csv_chunks(["a", "b"], rows, **options))


def read(content, delimiter=","):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""), delimiter=delimiter))


@pytest.mark.parametrize("text", ["=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "  =1", "＝1", "'=1"])
def test_a_formula_gets_an_apostrophe(text):
    assert escape_cell(text).startswith("'") and escape_cell(text) != text


@pytest.mark.parametrize("text", ["Rp5.000,- saja", "Daftar:\n- satu", "'quoted'", "a = b", "x@example.com", ""])
def test_ordinary_text_is_left_alone(text):
    assert escape_cell(text) == text


@settings(derandomize=True, max_examples=500, database=None)
@given(st.text("'\"=+-@,;\t\r\n a(", max_size=8))
@example(" \r=")
def test_escaping_can_be_undone(text):
    assert unescape_cell(escape_cell(text)) == text


def test_the_wrong_delimiter_starts_no_formula():
    cells = [cell for row in read(written([["x", 'a;=1+1;"=2\n=3']]), ";") for cell in row]
    assert len(cells) > 3 and not any(cell.startswith("=") for cell in cells)


def test_the_file_is_as_excel_expects_it():
    assert written([["é", -1.5], [None, 'a "b"']]) == '\ufeffa,b\r\né,-1.5\r\n,"a ""b"""\r\n'.encode()
    assert written([["é", -1.5]], delimiter=";") == "\ufeffa;b\r\né;-1,5\r\n".encode()


def test_long_text_is_cut_to_one_cell_unless_asked():
    rows = [["😀" * 20_000, "x"]] * 5
    assert [len(row[0].encode("utf-16-le")) // 2 for row in read(written(rows))[1:]] == [LONGEST_CELL] * 5
    assert read(written(rows, cut=False))[1:] == rows


def test_control_and_direction_characters_go_and_line_breaks_and_tabs_stay():
    text = "\u202e\x07=1 a\x1b[31mb\u200f\u2066\x9f\x7f\tc\r\nd\x0ce می\u200cرود"
    written = b"".join(csv_chunks(["text"], [[text]])).decode("utf-8-sig")
    assert written == 'text\r\n"\'=1 ab\tc\r\nd\ne می\u200cرود"\r\n'
