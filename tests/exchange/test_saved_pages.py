import gzip
import shutil
import subprocess
import textwrap

import pytest

from smartspider.exchange.sources import read_entries
from tests.support.parts import need
from tests.support.pdf import pdf
from tests.support.site import Reply, Site, article, listing, paragraphs, redirect

REPORT = pdf([textwrap.wrap(paragraphs(4)[0], 80)], Title="Valley report")


def chunked(handler):
    body = gzip.compress(article(2).encode())
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n")
    handler.wfile.write(b"Transfer-Encoding: chunked\r\n\r\n")
    for part in (body[:99], body[99:], b""):
        handler.wfile.write(b"%x\r\n%s\r\n" % (len(part), part))
    return Site.ANSWERED


@pytest.fixture
def wget(serve, tmp_path):
    need(shutil.which("wget"), "wget")
    routes = {
        "/one": article(1),
        "/two": chunked,
        "/moved": redirect("/absent"),
        "/report.pdf": Reply(REPORT, headers={"Content-Type": "application/pdf"}),
        "/logo.png": Reply(b"\x89PNG\0", headers={"Content-Type": "image/png"}),
    }
    site = serve(routes | {"/": listing([*routes, "/absent", "/news/"]), "/news/": article(3)})

    def run(*flags):
        subprocess.run(["wget", "-q", "--no-proxy", "-r", *flags, site.url + "/"], cwd=tmp_path, timeout=60)
        return site

    return run


def texts(root, base_url=None, warn=print):
    entries = [entry for _, entry in read_entries(root, base_url, warn)]
    visits = [entry.visit for entry in entries if entry.visit and not entry.visit.status]
    return {v.target.url: v.article.text for v in visits}, [entry.problem for entry in entries if entry.problem]


@pytest.mark.parametrize(("name", "flags"), [("site.warc.gz", []), ("site.warc", ["--no-warc-compression"])])
def test_an_archive_that_wget_wrote_imports(collection, wget, name, flags):
    site = wget("--warc-file", "site", *flags)
    assert "left out" not in collection.run("import", name).err
    kept = collection.pages(site, "kept")
    assert len(kept) == 4
    assert all(
        f"marker{n}" in kept[path]["text"] for n, path in enumerate(["/one", "/two", "/news/", "/report.pdf"], 1)
    )


def test_a_damaged_archive_gives_its_sound_records(wget, tmp_path):
    site = wget("--warc-file", "site", "--no-warc-compression")
    whole = (tmp_path / "site.warc").read_bytes()
    (tmp_path / "bad").write_bytes(whole[: whole.index(b"%PDF") + 99].replace(b"marker1", b"marker1" + b"x" * 999))
    found, problems = texts(tmp_path / "bad")
    assert site.url + "/two" in found and site.url + "/report.pdf" not in found
    assert "damaged" in problems[0] and "cut short" in problems[1]


def test_a_mirror_gives_its_addresses_by_its_paths(wget, tmp_path):
    site = wget()
    found, problems = texts(tmp_path)
    assert {site.url + path for path in ("/one", "/two", "/news/", "/report.pdf")} <= found.keys() and not problems


def test_each_saved_page_gets_the_best_address_that_it_has(tmp_path):
    files = {
        "Saved.html": "<!-- saved from url=(0020)https://a.test/saved -->\n" + article(1),
        "Saved_files/frame.html": article(2),
        "b.html": article(3, head='<link rel="canonical" href="https://a.test/b">'),
        "c.html": article(4, head='<link rel="canonical" href="https://a.test/b">'),
        "example.com/d.html": article(5, head='<link rel="canonical" href="http://example.com/d">'),
        "example.com/e f.html": article(6, head='<link rel="canonical" href="https://example.com/">'),
        "example.com/app.json": '{"version": 1}',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    warnings = []
    found, problems = texts(tmp_path, warn=warnings.append)
    assert list(found) == [
        "https://a.test/saved",
        "https://a.test/b",
        (tmp_path / "c.html").as_uri().replace("file://", "http://saved.invalid"),
        "http://example.com/d",
        "https://example.com/e%20f.html",
    ]
    assert not problems and len(warnings) == 1 and "--base-url" in warnings[0]
    assert "https://b.test/x/c.html" in texts(tmp_path, "https://b.test/x/")[0]
