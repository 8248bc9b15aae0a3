import re

import pytest

from smartspider.base.errors import UsageError
from smartspider.web.access import Access
from smartspider.web.crawl_form import crawl_arguments
from smartspider.web.languages import words_in

TOKEN = "a token that is long enough"
ACTIONS = ("start", "resume", "index", "stop", "drop", "watch", "stop-watching", "preview", "remove-old")


@pytest.mark.parametrize(
    ("access", "host", "known"),
    [
        ({}, "localhost:8000", True),
        ({}, "[::1]:8000", True),
        ({}, "other.example", False),
        ({}, "localhost.other.example", False),
        ({}, "other.example@localhost", False),
        ({}, "localhost/path", False),
        ({}, "", False),
        ({"host": "0.0.0.0"}, "192.0.2.7:8000", True),
        ({"host": "0.0.0.0"}, "other.example", False),
        ({"names": ["Search.example"]}, "search.example", True),
    ],
)
def test_which_hosts_are_known(access, host, known):
    assert Access(**access).knows_host(host) == known


def test_a_strange_host_is_refused_and_every_answer_has_the_policy(web):
    assert web.get("/api/status", headers={"Host": "other.example"}).status_code == 400
    for path in ("/", "/none", "/static/page.js", "/feed.atom"):
        policy = web.get(path).headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy


def test_an_action_needs_a_form_from_this_server(web, news):
    csrf = re.search(r'name="csrf" value="(\w+)"', web.get("/crawl").text)[1]
    for path in (f"/crawl/{action}" for action in ACTIONS):
        assert web.get(path, params={"csrf": csrf}).status_code == 405
        assert web.post(path, data={"csrf": "é"}).status_code == 403
        assert web.post(path, data={"csrf": csrf}, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403
    assert web.act("start", seeds="a" * 70_000).status_code == 413
    assert not (news.data / "console").exists()


@pytest.mark.parametrize("access", [{"host": "0.0.0.0"}, {"names": ["search.example"]}])
def test_a_server_that_others_reach_is_read_only(news, open_web, access):
    web = open_web(news.data, **access)
    assert web.get("/api/search?q=river").json()["hits"]
    assert {web.act(action).status_code for action in (*ACTIONS, "sign-in")} == {403}
    assert web.get("/crawl/progress").status_code == 403


def test_the_admin_token_opens_the_console(news, open_web):
    web = open_web(news.data, host="0.0.0.0", token=TOKEN)
    assert [web.act("sign-in", token="wrong").status_code, web.act("stop").status_code] == [403, 403]
    assert [web.act("sign-in", token=TOKEN).status_code, web.act("stop").status_code] == [303, 303]
    assert [web.act("sign-out").status_code, web.act("stop").status_code] == [303, 403]
    with pytest.raises(UsageError, match="16 characters"):
        Access(token="short")


@pytest.mark.parametrize(
    "fields",
    [
        {"seeds": ""},
        {"seeds": "--seeds=list.txt"},
        {"seeds": "-x.example"},
        {"seeds": "/tmp/list.txt"},
        {"seeds": "../list.txt"},
        {"seeds": "file:///tmp/list.txt"},
        {"topic": "topic.yaml"},
        {"topic": "../shipped/health"},
        {"keywords": "-casino", "topic": "none"},
        {"max_pages": "0"},
        {"delay": "1 --insecure"},
    ],
    ids=str,
)
def test_a_form_names_no_file_and_no_option(web, news, fields):
    reply = web.act("start", **{"seeds": "http://127.0.0.1:1/"} | fields)
    assert reply.status_code == 400 and re.search(f'name="{next(iter(fields))}"[^>]*aria-invalid', reply.text)
    assert not (news.data / "console").exists()


def test_typed_text_stays_inside_its_argument():
    form = {"seeds": "a.example,\r\nhttps://b.example/1,2", "keywords": "-casino, --topic\r\nriver"}
    arguments = ["--keywords=-casino, --topic, river", "--", "a.example", "https://b.example/1,2"]
    assert crawl_arguments(form, words_in("en")) == arguments
