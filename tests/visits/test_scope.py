from ipaddress import ip_address

import pytest

from smartspider.base.errors import UsageError
from smartspider.crawl.fetch.addresses import is_public
from smartspider.urls import parse_address
from smartspider.visits.outcomes import Cause
from smartspider.visits.scope import Scope


def scope(seed="https://a.test/", **options):
    return Scope([parse_address(seed)], **options)


@pytest.mark.parametrize(
    ("seed", "url", "inside"),
    [
        ("http://a.test", "https://www.a.test/", True),
        ("https://www.a.test", "http://news.a.test/", True),
        ("http://a.test:81", "http://news.a.test:81/", True),
        ("http://a.test:81", "http://a.test/", False),
        ("http://a.test", "http://a.test:81/", False),
        ("http://news.a.test", "http://a.test/", False),
        ("http://a.test", "http://nota.test/", False),
        ("http://a.test", "http://a.test.b.test/", False),
        ("http://a.test", "http://a.test@b.test/", False),
        ("http://a.test", "http://b.test\\@a.test/", False),
        ("http://www.gov.uk", "http://other.gov.uk/", False),
        ("http://www.example.co.id", "http://example.co.id/", True),
    ],
)
def test_what_belongs_to_a_site(seed, url, inside):
    assert scope(seed).target(url).cause == (None if inside else Cause.SCOPE)
    assert scope(seed, follow_external=True).target(url).cause is None


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("/tag/", "/x/tag/y", True),
        ("/tag/", "/tags", False),
        ("*/20*/print", "/2024/05/print", True),
        ("?page=", "/a?page=2", True),
        ("a.html", "/axhtml", False),
        (r"^/\d+$", "/12", True),
        (r"^/\d+$", "/a/12", False),
        ("(?i)/PRINT", "/print", True),
        ("/café", "/caf%C3%A9", True),
        ("/Java_(island)", "/Java_(island)", True),
        ("filter[size]", "/?filter%5Bsize%5D=1", True),
    ],
)
def test_patterns(pattern, path, matches):
    url = "https://a.test" + path
    assert (scope(exclude=[pattern]).target(url).cause == Cause.PATTERN) == matches
    assert (scope(include=[pattern]).target(url).cause is None) == matches


def test_exclude_beats_include_and_neither_touches_a_seed():
    both = scope(include=["/a"], exclude=["test"])
    assert both.target("https://a.test/a").reason == "matches --exclude test"
    assert both.target("https://a.test/").cause is None


def test_a_broken_pattern_is_a_usage_error():
    with pytest.raises(UsageError, match="not a valid regular expression"):
        scope(include=["(a"])


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/a.JPG", Cause.FILE_TYPE),
        ("/a.tar.gz", Cause.FILE_TYPE),
        ("/sitemap.xml.gz", None),
        ("/wiki/File:Map.png", None),
        ("/" + "a" * 2033, None),
        ("/" + "a" * 2034, Cause.LIMIT),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_an_address_alone_rules_out(path, cause):
    assert scope().target("https://a.test" + path).cause == cause


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "224.0.0.1"),
        *("::1", "::", "fe80::1", "fd00::1", "fec0::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_private_addresses(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.216.34", "172.32.0.1", "2606:2800::1", "64:ff9b::5db8:d822"])
def test_public_addresses(address):
    assert is_public(ip_address(address))
