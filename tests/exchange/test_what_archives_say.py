import sqlite3
from contextlib import closing

import pytest

from smartspider import Collection, UserError
from tests.support.site import article, listing, redirect

_LINKS = """SELECT s.url, t.url, anchor FROM index_links JOIN urls s ON s.id = source_id
    JOIN urls t ON t.id = target_id ORDER BY 1, 2"""


def links(folder):
    with closing(sqlite3.connect(folder / "crawl.sqlite")) as database:
        return database.execute(_LINKS).fetchall()


def record(path, date, body="", kind="response", status="200 OK", more=""):
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n\r\n{body}".encode()
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: https://a.test{path}\r\nWARC-Date: {date}\r\n{more}"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def test_pages_are_dated_by_their_records_and_revisits(tmp_path, capsys):
    then, later = "2019-01-02T03:04:05.678Z", "2020-01-01T00:00:00Z"
    records = [
        record("/2", later, kind="revisit", more=f"WARC-Refers-To-Date: {then}\r\n"),
        *(record(f"/{n}", then, article(n)) for n in range(1, 5)),
        record("/3", later, status="304 Not Modified"),
        record("/4", later, kind="revisit", more="WARC-Refers-To-Date: 2019-06-01T00:00:00Z\r\n"),
        record("/5", "never", article(5)),
        record("/unknown", later, kind="revisit"),
    ]
    (tmp_path / "a.warc").write_bytes(b"".join(records))
    (collection := Collection(tmp_path / "data")).add(tmp_path / "a.warc")
    *dated, undated = (page["fetched_at"] for page in collection.articles(all=True))
    first, again = "2019-01-02T03:04:05+00:00", "2020-01-01T00:00:00+00:00"
    assert dated == [first, again, again, first] and undated > again
    assert "'never' is not a date" in capsys.readouterr().err


@pytest.mark.parametrize("files", [["old", "new"], ["new", "old"], ["new old"], ["old new"]])
def test_the_latest_capture_stands_in_any_order(tmp_path, files):
    captures = {
        "old": record("/1", "2019-01-01T00:00:00Z", article(1, ["/before"], title="Old")),
        "new": record("/1", "2020-01-01T00:00:00Z", article(2, ["/after"], title="New")),
    }
    collection = Collection(tmp_path / "data")
    for names in files:
        (tmp_path / "a.warc").write_bytes(b"".join(captures[name] for name in names.split()))
        counts = collection.add(tmp_path / "a.warc").counts
    assert counts == {"unchanged" if files == ["new", "old"] else "kept": 1}
    [page] = collection.articles()
    assert (page["title"], page["fetched_at"]) == ("New", "2020-01-01T00:00:00+00:00")
    with closing(sqlite3.connect(tmp_path / "data" / "crawl.sqlite")) as database:
        assert database.execute("SELECT url FROM links JOIN urls ON id = target_id").fetchall() == [
            ("https://a.test/after",)
        ]


def test_an_archive_corrects_a_page_that_is_dated_by_its_import(tmp_path):
    (collection := Collection(tmp_path / "data")).add({"url": "https://a.test/1", "text": "As it was read then."})
    (tmp_path / "a.warc").write_bytes(record("/1", "2019-01-01T00:00:00Z", article(1)))
    collection.add(tmp_path / "a.warc")
    assert [page["fetched_at"] for page in collection.articles()] == ["2019-01-01T00:00:00+00:00"]


def test_an_archive_gives_the_crawls_links_and_makes_nothing_due(serve, tmp_path):
    site = serve(
        {
            "/": listing(["/1", "/old", "/3", "/hidden", "/absent", "https://elsewhere.invalid/"]),
            "/1": article(1, ["/old", "/3"]),
            "/old": redirect("/older", 301),
            "/older": redirect("/2", 301),
            "/2": article(2, ["/1"], end='<a rel="nofollow" href="/3">no vote</a>'),
            "/3": article(3, ["/1"], head='<meta name="robots" content="nofollow">'),
            "/hidden": article(4, ["/2"], head='<meta name="robots" content="noindex">'),
            "/alone": article(5),
        }
    )
    crawled, imported = Collection(tmp_path / "crawled"), Collection(tmp_path / "imported")
    crawled.crawl(site.url + "/", delay=0, warc=tmp_path / "a.warc.gz")
    imported.add(tmp_path / "a.warc.gz")
    assert links(tmp_path / "imported") == links(tmp_path / "crawled") and len(links(tmp_path / "crawled")) == 10

    imported.crawl(site.url + "/alone", delay=0)
    assert site.asked("/absent") == ["/absent"]
    assert "queued" not in {page["status"] for page in imported.articles(all=True)}

    site.routes["/1"] = article(6, ["/absent"])
    imported.add({"url": site.url + "/1", "text": next(imported.articles())["text"], "label": "a"})
    imported.crawl(site.url + "/1", delay=0)
    assert site.asked("/absent") == ["/absent"] * 2
    assert [to for source, to, _ in links(tmp_path / "imported") if source.endswith("/1")] == [site.url + "/absent"]
    assert imported.why(site.url + "/1")["extra"] == {"label": "a"}


def test_an_archive_is_not_written_plain_under_the_name_of_a_packing(serve, tmp_path):
    with pytest.raises(UserError, match=r"does not write \.zst"):
        Collection(tmp_path / "data").crawl(serve({}).url, warc=tmp_path / "a.warc.zst")
    assert not (tmp_path / "a.warc.zst").exists()
