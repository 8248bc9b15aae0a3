import csv

import pytest

from smartspider.base.errors import UsageError, UserError
from smartspider.crawl.frontier.seeds import MOST_FILE_BYTES, gather_seeds, read_seeds
from smartspider.crawl.options import CrawlOptions


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("a.test", "https://a.test/"),
        (" <WWW.A.test/News> ", "https://www.a.test/News"),
        ("//a.test", "https://a.test/"),
        ("“http://a.test”", "http://a.test/"),
        ("a.test:80", "http://a.test/"),
        ("a.test:8080/x", "http://a.test:8080/x"),
        ("a.test:8443", "https://a.test:8443/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("127.0.0.1", "http://127.0.0.1/"),
    ],
)
def test_typed_seeds(typed, url):
    assert [seed.address.url for seed in gather_seeds([typed, typed], None)] == [url]


@pytest.mark.parametrize("typed", ["", "news", "ftp://a.test", "htp://a.test", "seeds.txt", "http://me:secret@a.test"])
def test_what_is_no_seed(typed):
    with pytest.raises(UsageError) as refusal:
        gather_seeds([typed], None)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\n"), ("cp1252", "\r")])
@pytest.mark.parametrize(
    "text",
    [
        "# café\n\nhttps://a.test/?x=1,2  # daily\n  b.test\n",
        "My sites\n1. https://a.test/?x=1,2\n- b.test",
        "a.test/?x=1,2 b.test",
        "a.test/?x=1,2 the daily one\nb.test",
        'name,url,source\nC.com,"https://a.test/?x=1,2",https://c.test\n,,\nB,b.test,',
        "sep=;\nDaftar situs;\nWebsite;URL\nCafé;https://a.test/?x=1,2\nB;b.test",
        "Seeds\nA.com\thttps://a.test/?x=1,2\t3.5\nB\tb.test\t4",
    ],
)
def test_seeds_files(tmp_path, text, encoding, newline):
    file = tmp_path / "seeds"
    file.write_bytes(text.replace("\n", newline).encode(encoding))
    assert [seed.address.url for seed in read_seeds(file)] == ["https://a.test/?x=1,2", "https://b.test/"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# nothing\n", "holds no web address"),
        (b"a.test\nnews\n", "line 2: 'news'"),
        (b"http:/a.test\nb.test\n", "line 1"),
        (b"https://a.test htps://b.test\n", "line 1: 'htps://b.test'"),
        (b'name,url\n"a,' + b"a" * 200_000, "not readable as CSV"),
        (b"PK\x03\x04", "save it as CSV"),
        (b"a" * (MOST_FILE_BYTES + 1), "over 10 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_seed_is_silently_left_out(tmp_path, content, message):
    csv.field_size_limit(2**17)  # as in a crawl's process; an import in this one raises it
    (tmp_path / "seeds").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_seeds(tmp_path / "seeds")


@pytest.mark.parametrize(("typed", "host"), [("Wiki.test:81", "wiki.test"), ("http://a/b", "a"), ("::1", "[::1]")])
def test_allowed_hosts_as_typed(typed, host):
    assert CrawlOptions.from_spider_arguments({"seed": "a.test", "allow_host": typed}).allow_host == [host]


@pytest.mark.parametrize(
    "wrong",
    [{"allow_host": "*"}, {"header": "A: b\r\nC: d"}, {"proxy": "socks5://a"}, {"delay": "nan"}, {"max_time": "soon"}],
)
def test_wrong_options_are_named(wrong):
    with pytest.raises(UsageError, match="--" + next(iter(wrong)).replace("_", "-")):
        CrawlOptions.from_spider_arguments({"seed": "a.test"} | wrong)
