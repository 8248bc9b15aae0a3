import time

import pytest

from smartspider.web import limits
from smartspider.web.access import Access
from smartspider.web.limits import Account, Allowances, TooManyError, client_at


def wait_for(allowances, client, searches=1):
    try:
        allowances.spend(client, searches)
    except TooManyError as refusal:
        return refusal.seconds
    return 0


def test_an_allowance_comes_back_evenly_and_a_refusal_costs_nothing():
    now = 0
    allowances = Allowances(6, lambda: now)
    assert [wait_for(allowances, "a") for _ in range(8)] == [0] * 6 + [10, 10]
    assert wait_for(allowances, "b") == 0
    now = 10
    assert [wait_for(allowances, "a") for _ in range(2)] == [0, 10]
    now = 1000
    assert [wait_for(allowances, "a") for _ in range(7)] == [0] * 6 + [10]


def test_what_costs_more_than_a_minute_takes_a_whole_allowance():
    allowances = Allowances(6, lambda: 0)
    assert [wait_for(allowances, "a", 20), wait_for(allowances, "a")] == [0, 10]
    assert [wait_for(allowances, "b"), wait_for(allowances, "b", 20)] == [0, 10]


def test_slow_work_is_charged_and_stops_what_waits_but_not_a_download(monkeypatch):
    monkeypatch.setattr(time, "thread_time", iter([0, 0.05, 0, 1, 0, 0]).__next__)
    paying = Account(Allowances(6, lambda: 0), "a")
    assert [paying.timed(lambda: "quick", True), paying.timed(lambda: "slow", True)] == ["quick", "slow"]
    with pytest.raises(TooManyError) as refusal:
        paying.timed(lambda: "next", True)
    assert refusal.value.seconds == 30
    assert paying.timed(lambda: "rows", False) == "rows"


def test_the_client_seen_longest_ago_is_forgotten(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CLIENTS", 2)
    allowances = Allowances(1, lambda: 0)
    assert [wait_for(allowances, client) for client in "abacab"] == [0, 0, 60, 0, 60, 0]


def test_who_is_one_client():
    assert client_at("2001:db8:0:1::1") == client_at("2001:DB8:0:1:ffff::2") != client_at("2001:db8:0:2::1")
    assert client_at("::ffff:192.0.2.1") == client_at("192.0.2.1") != client_at("::ffff:192.0.2.2")
    assert client_at("unknown") == client_at("")


def test_only_a_public_server_is_limited_unless_told():
    given = [{}, {"host": "0.0.0.0"}, {"names": ["a.example"]}, {"host": "0.0.0.0", "rate_limit": 0}, {"rate_limit": 5}]
    assert [Access(**access).rate_limit for access in given] == [0, 120, 120, 0, 5]


def test_routes_are_weighed_and_a_refusal_says_how_long(news, open_web, monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS_A_SEARCH", 1000)
    web = open_web(news.data, rate_limit=2)
    assert len(web.get("/search.csv").text.splitlines()) > 120
    refused = web.get("/api/search?q=river")
    seconds = int(refused.headers["retry-after"])
    assert refused.status_code == 429 and 1 < seconds <= 30 and f"{seconds} seconds" in refused.json()["error"]
    page = web.get("/?q=river&hl=id")
    assert page.status_code == 429 and "Coba lagi dalam" in page.text and 'value="river"' in page.text
    assert {web.get(path).status_code for path in ("/health", "/embed.js", "/static/base.css")} == {200}


def test_a_search_and_a_download_pay_for_their_time(news, open_web, monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS_A_SEARCH", 1e-9)
    for path in ("/api/search?q=river", "/search.csv"):
        web = open_web(news.data, rate_limit=100)
        assert [web.get(path).status_code, web.get(path).status_code] == [200, 429]


def test_a_long_query_is_refused_and_a_deep_one_answered(web):
    assert "1,000 characters" in web.get("/api/search", params={"q": "a" * 1001}).json()["error"]
    for query in ("(" * 980 + "river OR market", "-(a OR " * 140):
        assert web.get("/api/search", params={"q": query}).status_code == 200
