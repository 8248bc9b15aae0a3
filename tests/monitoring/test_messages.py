"""What Apprise would send to each service. Its HTTP layer is replaced, so no service is contacted."""

import html
import json
import re

import pytest
import requests

from smartspider.monitoring.messages import Headline, compose
from smartspider.monitoring.targets import deliver, open_service

TELEGRAM = "tgram://123456789:abcdefg_hijklmnop/100"
SLACK = "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ"
DISCORD = f"discord://{'1' * 24}/{'t' * 64}"
MARKUP = '<!channel> <@U1> @everyone <a href="https://b.test">a</a> [b](https://b.test) &amp; \\n :smile:\n\x1b[31md'


@pytest.fixture
def send(monkeypatch):
    requested = []

    def request(session, method, url, data=None, **_):
        requested.append(json.loads(data))
        response = requests.Response()
        response.status_code, response._content = 200, b"ok"
        return response

    def send(address, headlines, waiting=None):
        requested.clear()
        service = open_service(address)
        message = compose(service, "news", headlines, waiting or len(headlines))
        deliver(service, message.title, message.body)
        [payload] = requested
        return message, payload

    monkeypatch.setattr(requests.Session, "request", request)
    return send


def test_a_webhook_gets_the_title_as_it_is_on_one_line(send):
    _, payload = send("json://127.0.0.1", [Headline(MARKUP, "https://a.test/@here")])
    assert payload["message"] == MARKUP.replace("\n\x1b[31m", " ") + "\nhttps://a.test/@here"


def test_telegram_gets_no_markup_but_the_heading(send):
    _, payload = send(TELEGRAM, [Headline(MARKUP, "https://a.test/1?a=1&copy=2")])
    assert payload["parse_mode"] == "HTML" and re.findall("<.*?>", payload["text"]) == ["<b>", "</b>"]
    shown = html.unescape(payload["text"]).replace("\u200b", "").replace("\xa0", " ")
    assert shown.splitlines()[-2:] == [MARKUP.replace("\n\x1b[31m", " "), "https://a.test/1?a=1&copy=2"]


@pytest.mark.parametrize("option", ["", "?format=markdown", "?blocks=yes"])
@pytest.mark.parametrize("address", [SLACK, DISCORD, TELEGRAM])
def test_no_chat_gets_a_mention_or_a_disguised_link(send, address, option):
    _, payload = send(address + option, [Headline(MARKUP, "https://a.test/@everyone/<!here>")])
    text = json.dumps(payload, ensure_ascii=False)
    assert "everyone" in text and not re.search(r"<[!@]|@(everyone|U1)|\]\(|<https://b", text)
    # Without HTML's parse mode, Telegram shows a tag as text, and Discord always does.
    assert "<a" not in text or address == DISCORD or payload["parse_mode"] != "HTML"


@pytest.mark.parametrize(("address", "field", "limit"), [(TELEGRAM, "text", 4096), (DISCORD, "content", 2000)])
def test_a_long_list_is_one_message_that_counts_the_rest(send, address, field, limit):
    headlines = [Headline(f"<&> 🌊 {n} " * 5, f"https://a.test/{n}") for n in range(200)]
    message, payload = send(address, headlines, 1200)
    assert limit * 0.9 < len(payload[field].encode()) <= limit
    assert re.findall(r"a\.test/(\d+)", payload[field]) == [str(n) for n in range(message.articles)]
    assert f"{1200 - message.articles:,}" in payload[field].splitlines()[-1]


def test_an_article_that_is_too_long_by_itself_holds_up_no_other(send):
    message, payload = send(DISCORD, [Headline("Floods", "https://a.test/" + "x" * 3000), Headline("b", "c")])
    assert message.articles == 1 and payload["content"].endswith("Floods\n\n1 more will follow.")
    _, payload = send(DISCORD, [Headline("word " * 999, long := "https://a.test/" + "x" * 1900)])
    assert len(payload["content"]) <= 2000 and payload["content"].endswith(f"…\n{long}")
