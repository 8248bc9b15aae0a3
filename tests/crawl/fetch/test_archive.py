"""`crawl --warc`."""

import gzip
import subprocess
import sys

import pytest
from scrapy import Request
from scrapy.http import Response
from warcio.archiveiterator import ArchiveIterator

from smartspider.base.errors import UserError
from smartspider.crawl.fetch.archive import Archive
from smartspider.crawl.options import CrawlOptions
from tests.support.site import Reply, Site, article, listing, redirect

NAMES = ["crawl.warc", "crawl.warc.gz"]


def responses(path):
    found = []
    with path.open("rb") as file:
        for record in ArchiveIterator(file, check_digests="raise"):
            body = record.content_stream().read()
            if record.rec_type == "response":
                found.append((record.rec_headers["WARC-Target-URI"], record.http_headers, body))
    return found


def archive(path, *urls):
    opened = Archive(path, CrawlOptions(path.parent, seed=["http://a.test/"]))
    for url in urls:
        opened.add(Request(url), Response(url, body=b"WARC/1.0\r\n\r\n" + url.encode()))
    opened.close()


def chunked(request):
    body = gzip.compress(article(2).encode())
    head = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked\r\n\r\n"
    request.wfile.write(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))
    return Site.ANSWERED


@pytest.mark.parametrize("name", NAMES)
def test_two_runs_make_one_valid_archive_without_secrets(collection, serve, name):
    front = Reply(listing(["/1", "/chunked", "/moved", "/none"]), headers={"Set-Cookie": "id=hush", "X-Note": "é"})
    site = serve({"/": front, "/1": article(1), "/chunked": chunked, "/moved": redirect("/1")})
    path = collection.folder / name
    for limit in (2, 9):
        collection.crawl(site, "--warc", name, "--header", "X-Token: hush", "--max-pages", limit)

    subprocess.run([sys.executable, "-c", "from warcio.cli import main; main()", "check", path], check=True)
    found = responses(path)
    assert sorted(url.removeprefix(site.url) for url, _, _ in found) == sorted(site.asked())
    headers, body = next((headers, body) for url, headers, body in found if url.endswith("/chunked"))
    assert body == article(2).encode() and not headers["Transfer-Encoding"]
    assert int(headers["Content-Length"]) == len(gzip.compress(body))
    raw = gzip.decompress(path.read_bytes()) if name.endswith(".gz") else path.read_bytes()
    assert raw.count(b"WARC-Type: request") == len(found) and b"GET /1 HTTP/1.1\r\nHost: 127.0.0.1" in raw
    assert b"hush" not in raw


@pytest.mark.parametrize("name", NAMES)
def test_a_kill_at_any_byte_leaves_an_archive_to_add_to(tmp_path, name):
    path = tmp_path / name
    archive(path, "http://a.test/first")
    first = path.stat().st_size
    archive(path, "http://a.test/torn")
    whole = path.read_bytes()
    for end in [*range(first, len(whole), 29), first + 1, len(whole) - 1]:
        path.write_bytes(whole[:end])
        archive(path, "http://a.test/last")
        urls = [url for url, _, _ in responses(path)]
        assert (urls[0], urls[-1]) == ("http://a.test/first", "http://a.test/last")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("content", [b"my notes", gzip.compress(b"my notes")], ids=["plain", "packed"])
def test_another_file_is_left_alone(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match="left alone"):
        archive(tmp_path / name)
    assert (tmp_path / name).read_bytes() == content


def test_a_folder_is_refused_before_anything_is_fetched(collection, serve):
    site = serve()
    assert "is not a file" in collection.crawl(site, "--warc", ".", expect=1).err and not site.log
