from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smartspider.urls import parse_address

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
SITE = "http://a.test"


def key(url):
    return parse_address(url).key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("HTTP://A.Test", "http://a.test/"),  # RFC 3986, 6.2.2.1 and 6.2.3
        ("https://a.test:443/", "https://a.test.:/#top"),
        ("http://bücher.test/", "http://xn--bcher-kva.test/"),
        ("http://[2001:DB8:0::1]/", "http://[2001:db8::1]:80/"),
        *[
            (SITE + one, SITE + other)
            for one, other in [
                ("/a/./b/../c", "/a/c"),  # 6.2.2.3
                ("/../a/%2e%2E/c", "/c"),
                ("/%7euser/%c3%a9", "/~user/é"),  # 6.2.2.2
                ("/Java_(island)", "/Java_%28island%29"),
                ("/?size[]=1|2", "/?size%5B%5D=1%7c2"),
                ("/?b=2&a=1&", "/?a=1&b=2"),
                ("/?q=a%20b", "/?q=a+b"),
                ("/a?utm_source=x&fbclid=1&PHPSESSID=2", "/a?"),
                ("/a;jsessionid=F00?sid=" + "f" * 32, "/a"),
                ("/(S(" + "a" * 24 + "))/a", "/a"),
            ]
        ],
    ],
)
def test_one_page_has_one_key(one, other):
    assert key(one) == key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/a", "/A"),
        ("/a", "/a/"),
        ("/a/b", "/a%2Fb"),
        ("/a+b", "/a%20b"),
        ("/?a=1&b=2", "/?a=1%26b=2"),
        ("/?q=c%2B", "/?q=c+"),
        ("/?a=1&a=2", "/?a=2&a=1"),
        ("/?sid=1", "/?sid=2"),
        ("/?ref=main", "/?ref=next"),
        (":81/", "/"),
    ],
)
def test_different_pages_have_different_keys(one, other):
    assert key(SITE + one) != key(SITE + other)


@pytest.mark.parametrize(
    "url",
    ["", "/a", "ftp://a.test/", "file://a.test/a", "http://", "http://a b/", "http://a.test:99999/", "http://[::1/"],
)
def test_what_is_no_web_address(url):
    assert parse_address(url) is None


def test_the_address_to_fetch_stays_as_it_was_linked():
    assert parse_address(SITE + "/%7ea b?z=1&utm_id=2&a#top").url == SITE + "/%7ea%20b?z=1&utm_id=2&a"


PIECES = [*"/.?&=;%#+ \\(é\n", "..", "%2e", "%2F", "%25", "%41", "a", "utm_x", ";jsessionid=1", ";jsession%69d=1"]
tails = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=12).map("".join)
words = st.text("abcé XY019-", min_size=1, max_size=5)


@seeded
@given(tails)
def test_a_key_is_stable_printable_and_on_the_same_server(tail):
    address = parse_address(f"{SITE}/{tail}")
    assert key(address.key) == key(address.url) == address.key
    assert address.key.startswith(SITE + "/")
    assert all("!" <= character <= "~" for character in address.url + address.key)


@seeded
@given(st.lists(words, max_size=4), st.dictionaries(words, words, max_size=4), st.randoms(use_true_random=False))
def test_respelling_keeps_the_key(segments, parameters, random):
    def respelt(word):
        return "".join(random.choice([c, quote(c), "".join(f"%{byte:02x}" for byte in c.encode())]) for c in word)

    pairs = [f"{respelt(name)}={respelt(value)}" for name, value in parameters.items()] + ["utm_medium=mail"]
    random.shuffle(pairs)
    path = "".join(random.choice(["/", "/./", "/x/../"]) + respelt(segment) for segment in segments)
    query = "&".join(f"{name}={value}" for name, value in parameters.items())
    assert key(f"HTTP://A.TEST:80{path}?{'&'.join(pairs)}#part") == key(f"{SITE}/{'/'.join(segments)}?{query}#")


@seeded
@given(st.text(max_size=6), st.text(max_size=6))
def test_escaped_values_share_a_key_only_when_equal(one, other):
    assert (key(f"{SITE}/?q={quote(one)}") == key(f"{SITE}/?q={quote(other)}")) == (one == other)
