import re

import pytest

from smartspider.base.errors import UsageError
from smartspider.web.access import Access

SITE = "https://site.example"
TOKEN = "a token that is long enough"


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("HTTPS://Site.Example:443/", SITE),
        (" http://localhost:4000 ", "http://localhost:4000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[::1]:81", "http://[::1]:81"),
    ],
)
def test_an_origin_is_read_as_a_browser_writes_it(given, origin):
    assert Access(origins=[given]).origins == [origin]


@pytest.mark.parametrize("given", ["*", "null", "", "site.example", "https://*.site.example", f"{SITE},{SITE}"])
def test_what_is_no_origin_is_refused(given):
    with pytest.raises(UsageError, match="name each site in full"):
        Access(origins=[given])


def test_the_command_names_the_remedy(collection):
    for flag, value, remedy in [
        ("--allow-origin", f"{SITE}/search", f"give {SITE}\n"),
        ("--rate-limit", -1, "or 0 for any"),
        ("--trusted-proxy", "proxy.example", "give an IP address"),
    ]:
        assert remedy in collection.run("serve", flag, value, expect=2).err


def test_a_named_site_reads_the_search_and_nothing_else(news, open_web):
    web = open_web(news.data, origins=["https://first.example", SITE])

    def reader(path, origin=SITE, method="GET", **headers):
        reply = web.request(method, path, headers={"Origin": origin} | headers)
        assert "access-control-allow-credentials" not in reply.headers
        return reply.headers.get("access-control-allow-origin")

    assert reader("/api/search?q=river") == reader("/api/search?limit=0") == SITE
    assert "Origin" in web.get("/api/search?q=river", headers={"Origin": SITE}).headers["vary"]
    for origin in ("http://site.example", f"{SITE}:444", f"{SITE}.other.example", "null"):
        assert reader("/api/search?q=river", origin) is None
    for path in ("/", "/crawl", "/collection", "/api/status", "/api/article", "/search.csv", "/api/search/x"):
        assert reader(path) is None
    assert reader("/crawl/start", method="OPTIONS", **{"Access-Control-Request-Method": "POST"}) is None


def test_a_named_site_is_not_told_the_folders(tmp_path, open_web):
    web = open_web(tmp_path, origins=[SITE])
    assert str(tmp_path) in web.get("/api/search?q=a").text
    assert str(tmp_path) not in web.get("/api/search?q=a", headers={"Origin": SITE}).text


def test_the_script_is_sent_once(web):
    script = web.get("/embed.js")
    assert script.headers["content-type"] == "text/javascript; charset=utf-8"
    assert web.get("/embed.js", headers={"If-None-Match": script.headers["etag"]}).status_code == 304


def test_a_hidden_collection_is_for_those_signed_in(news, open_web):
    web = open_web(news.data, host="0.0.0.0", token=TOKEN, hide_collection=True, rate_limit=0)
    url = "url=https://a.example/0"
    hidden = ["/api/status", "/collection", "/%63ollection"]
    hidden += [f"/collection/{page}" for page in ("site?name=a.example", f"url?{url}", "copies", "topic", "review")]
    shown = ["/", "/?q=river", "/?q=zzzzzz", f"/article?{url}", "/crawl", "/feed.atom"]
    for paths, code in ((hidden, 403), (shown, 200)):
        for reply in map(web.get, paths):
            assert reply.status_code == code and not re.search('href="/collection', reply.text), reply.url
    web.act("sign-in", token=TOKEN)
    assert {web.get(path).status_code for path in hidden} == {200}
    assert 'href="/collection"' in web.get("/").text
