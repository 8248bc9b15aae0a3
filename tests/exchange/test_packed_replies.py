import gzip
import io
import zlib

import brotli
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from smartspider.exchange.saved_page import MOST_PAGE_BYTES, TOO_LARGE
from smartspider.exchange.sources import read_entries
from tests.support.site import article

PAGE = article(1).encode()
PACKERS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": lambda body: brotli.compress(body, quality=1),
    "deflate, gzip": lambda body: gzip.compress(zlib.compress(body)),
}


@pytest.fixture
def archived(tmp_path):
    def read(body, encoding):
        fields = [("Content-Type", "text/html"), ("Content-Encoding", encoding)]
        headers = StatusAndHeaders("200 OK", fields, "HTTP/1.1")
        with (tmp_path / "a.warc").open("wb") as file:
            writer = WARCWriter(file, gzip=False)
            reply = ("https://a.test/", "response", io.BytesIO(body), len(body))
            writer.write_record(writer.create_warc_record(*reply, http_headers=headers))
        [(_, entry)] = read_entries(tmp_path / "a.warc", None, print)
        return entry

    return read


@pytest.mark.parametrize("encoding", PACKERS)
def test_a_packed_reply_is_unpacked_up_to_the_limit(archived, encoding):
    assert "marker1" in archived(PACKERS[encoding](PAGE), encoding).visit.article.text
    assert archived(PACKERS[encoding](PAGE + b" " * MOST_PAGE_BYTES), encoding).problem == TOO_LARGE


@pytest.mark.parametrize("encoding", [*PACKERS, "zstd", "identity"])
def test_a_reply_that_the_archiver_unpacked_is_read_as_it_is(archived, encoding):
    assert "marker1" in archived(PAGE, encoding).visit.article.text


def test_a_damaged_reply_is_named(archived):
    assert archived(gzip.compress(PAGE)[:10] + b"\xff" * 99, "gzip").problem == "its gzip body is damaged"
