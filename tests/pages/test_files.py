import textwrap

import pytest

from smartspider.pages import File, Form, NoArticle, Unreadable, form_of, pdf, plain_text
from smartspider.pages.plain_text import paragraphs_of
from tests.support.pdf import pdf as make_pdf
from tests.support.site import paragraphs

LINES = textwrap.wrap(paragraphs(1)[0], 80)


def read_text(text, name="a.txt", encoding="utf-8"):
    return File(Form.TEXT, text.encode(encoding), f"https://a.test/{name}").read()


@pytest.mark.parametrize(
    ("end", "start", "mended"),
    [
        ("pemerin-", "tah", "pemerintah"),
        ("anak-", "anak", "anak-anak"),
        ("berlari-", "lari", "berlari-lari"),
        ("non-", "European", "non-European"),
        ("COVID-", "19", "COVID-19"),
        ("e-mail and e-", "mail", "e-mail and e-mail"),
        ("plain", "words", "plain words"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_where_it_belongs(end, start, mended):
    assert paragraphs_of([f"Some words before {end}", f"{start} and the rest."]) == [
        f"Some words before {mended} and the rest."
    ]


def test_a_pdf_gives_its_title_date_and_whole_sentences_without_running_lines():
    pages = [["Annual Review", *textwrap.wrap(paragraphs(n)[0], 80), str(n)] for n in (1, 2, 3, 4)]
    pages[1][-1:-1] = ["They met the govern-", "ment."]
    stated = {"Title": "Microsoft Word - final.doc", "Author": "User", "CreationDate": "D:20240403101500+07'00'"}
    article = pdf.read_pdf(make_pdf(pages, heading="Bridges of the valley", **stated)).article
    assert (article.title, article.author, article.language) == ("Bridges of the valley", None, "en")
    assert article.published == "2024-04-03T10:15:00+07:00"
    assert paragraphs(3)[0] in article.text and "government" in article.text
    assert article.text.count("Annual Review") <= 2 and "\n3\n" not in article.text


def test_a_stated_title_and_a_shown_date_come_first():
    body = make_pdf([["Published 3 April 2021", *LINES]], "Large", Title="Stated title", CreationDate="D:20240101")
    article = pdf.read_pdf(body).article
    assert (article.title, article.published) == ("Stated title", "2021-04-03")


@pytest.mark.parametrize("stated", ["report.html", "notes.md", "about:blank"])
def test_what_a_browser_calls_a_printed_page_is_no_title(stated):
    assert (
        pdf.read_pdf(make_pdf([LINES], "Bridges of the valley", Title=stated)).article.title == "Bridges of the valley"
    )


def test_limits_keep_the_start_and_say_so(monkeypatch):
    monkeypatch.setattr(pdf, "MOST_PAGES", 1)
    article, note = pdf.read_pdf(make_pdf([LINES, ["Later words"]]))
    assert "Later" not in article.text and note == "only its first 1 of 2 pages were read"
    monkeypatch.setattr(plain_text, "MOST_CHARACTERS", 300)
    article, note = read_text("\n\n".join(paragraphs(1)))
    assert len(article.text) == 300 and "first 300 characters" in note


@pytest.mark.parametrize(
    ("program", "reason"), [("import os; os.abort()", "crashed"), ("import time; time.sleep(60)", "takes over")]
)
def test_a_reader_that_crashes_or_stalls_costs_one_file(monkeypatch, tmp_path, program, reason):
    (tmp_path / "worker.py").write_text(program)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(pdf, "WORKER", tmp_path / "worker.py")
    monkeypatch.setattr(pdf, "SECONDS", 0.3 if reason == "takes over" else 20)
    with pytest.raises(Unreadable, match=reason):
        pdf.read_pdf(make_pdf([LINES]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_plain_text_is_unwrapped(encoding):
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(one, 72)) for one in paragraphs(1))
    article = read_text(f"Café notes\r\n==========\r\n\r\n3 April 2024\r\n\r\n{wrapped}", encoding=encoding).article
    assert (article.title, article.published, article.language) == ("Café notes", "2024-04-03", "en")
    assert article.text.split("\n")[1:] == paragraphs(1)


@pytest.mark.parametrize(
    "line",
    [
        "d41d8cd98f00b204e9800998ecf8427e  release notes for you.tar.gz",
        "Apr  3 10:15:00 host daemon: the connection was closed by the other side",
        "/* Count all the words that are in the list */\nint count(list *words) {\n  return size(words);\n}",
        "# Count all the words that are in the list\ndef count(words):\n    total = len(words)",
        "apple\nbanana",
        "12,Jakarta,4.5,2024",
    ],
)
def test_text_that_is_not_prose_is_no_article(line):
    with pytest.raises(NoArticle):
        read_text(f"{line}\n" * 20)


@pytest.mark.parametrize(
    ("body", "claimed", "form"),
    [
        (b"%PDF-1.7\n", "text/html", Form.PDF),
        (b"Warning: x\n%PDF-1.7\n", "application/octet-stream", Form.PDF),
        (b"<!doctype html><p>Sign in", "application/pdf", Form.HTML),
        (b"Words", "text/plain; charset=utf-8", Form.TEXT),
        (b"\x89PNG", "text/plain", None),
        (b"a{}", "text/css", None),
    ],
)
def test_the_bytes_count_for_more_than_the_claimed_type(body, claimed, form):
    assert form_of(body, claimed) is form
