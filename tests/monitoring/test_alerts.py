import json
import logging
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from smartspider import Collection, UserError
from smartspider.monitoring import sending, targets
from tests.released.stored import RECORDS, unpack
from tests.support.command import on_both_databases
from tests.support.receivers import SECRET, Webhook, mail_server
from tests.support.site import article, listing, paragraphs
from tests.support.waiting import until


@pytest.fixture
def webhook(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as hooks:
        yield lambda: hooks.enter_context(Webhook())


@pytest.fixture
def news(collection):
    return Collection(collection.data, collection.database)


def url(number):
    return f"https://a.test/{number}"


def record(number, words="flood", **fields):
    text = "\n\n".join([*paragraphs(number), f"It was about the {words}."])
    return {"url": url(number), "title": f"Report {number}", "text": text, "language": "en"} | fields


def a_round(news, *records, **options):
    if records:
        news.add(records)
    news.index(**options)
    return news.send_alerts()


@on_both_databases
def test_each_new_article_is_sent_once(news, webhook):
    hook = webhook()
    news.add([record(0), record(1)])
    news.add_alert("floods", "flood", to=hook.address)
    a_round(news, record(2), record(3, "drought"), record(4, first_seen="2020-01-01"), record(5))
    assert hook.told() == [[url(2), url(5)]]

    # Edits, fuller copies and a new model are no news, whether the article was sent or is older than the alert.
    fuller = [
        record(n, url=f"https://b.test/{n}", text=record(n)["text"] + " More came to light later.") for n in (1, 5)
    ]
    assert a_round(news, record(0, "flood, revised"), record(2, "flood, revised"), *fuller, rebuild=True) == []
    assert news.why("https://b.test/1")["status"] == news.why("https://b.test/5")["status"] == "kept"

    # Nor is a copy that stays when its original goes.
    a_round(news, record(2, "flood, revised", url="https://copy.test/2"))
    news.forget(url(2))
    assert a_round(news, record(2, "flood, revised again", url="https://copy.test/2")) == []

    a_round(news, record(3, "drought, and then a flood"))
    assert hook.told()[1:] == [[url(3)]]


def test_an_article_that_reaches_the_model_late_is_not_missed(news, webhook):
    hook = webhook()
    news.add_alert("floods", "flood", to=hook.address)
    news.add([record(1)])
    assert news.send_alerts() == []
    news.index()
    news.add([record(2)])
    news.send_alerts()
    a_round(news)
    assert hook.told() == [[url(1)], [url(2)]]


def test_a_copy_is_matched_once_it_is_the_article(news, webhook):
    hook = webhook()
    news.add_alert("mirror", "site:copy.test", to=hook.address)
    assert a_round(news, record(1), record(1, url="https://copy.test/1")) == []
    news.forget(url(1))
    a_round(news)
    assert hook.told() == [["https://copy.test/1"]]


def test_a_topic_alone_is_a_query_even_if_it_comes_later(news, webhook):
    hook = webhook()
    news.add_alert("zoo", "topic:zoo", to=hook.address)
    assert a_round(news, record(1), record(2, title="Zebra", text="The zebra met a giraffe. " * 20)) == []
    news.add_topic("zoo", keywords="zebra, giraffe")
    a_round(news)
    assert hook.told() == [[url(2)]]


def test_a_released_collection_tells_only_of_what_comes_later(tmp_path, webhook):
    hook, news = webhook(), Collection(unpack(tmp_path).data, "")
    news.add_alert("honey", "honey", to=hook.address)
    revised = RECORDS["/honey"]
    revised = {"url": revised["url"], "title": revised["title"], "text": revised["text"] + " More honey came."}
    a_round(news, revised, record(1, title="Honey bees", text="Bees make honey from nectar in the hive. " * 20))
    assert hook.told() == [[url(1)]]


def test_only_real_matches_count(news):
    texts = ["floods in Bekasi", "flooding in Depok", "deluge", "covid-19 ward", "covid19 ward", "19 wards", "car"]
    news.add([record(n, words) for n, words in enumerate(texts)] + [record(7, "zebra", url="https://b.test/7")])
    news.index()
    with news.snapshot() as snapshot:
        ids = [snapshot.find(one).id for one in [*map(url, range(7)), "https://b.test/7"]]
    cases = {
        "flood": [0, 1],
        "flood -bekasi": [1],
        "flood AND depok": [1],
        '"floods in bekasi"': [0],
        "deluge zebra": [2, 7],
        "covid-19": [3, 4],
        "covid19": [3, 4],
        "automobile": [],
        "delugge zebra": [7],
        "site:b.test": [7],
        "deluge OR site:b.test": [2, 7],
        "flood site:b.test": [],
    }
    assert {query: [ids.index(n) for n in news.searcher().matching(query, ids)] for query in cases} == cases
    assert news.searcher().matching("flood", ids[1:]) == [ids[1]]


@on_both_databases
def test_a_failing_target_loses_nothing_and_troubles_no_other(news, webhook, tmp_path, caplog, capsys):
    caplog.set_level(logging.DEBUG)
    good, bad = webhook(), webhook()
    bad.status = 503
    news.add_alert("floods", "flood", to=[bad.address, good.address])
    first = a_round(news, record(1), record(2), record(3))
    assert [(one.articles, one.waiting, one.error) for one in first] == [
        (0, 3, "the service answered HTTP 503"),
        (3, 0, None),
    ]
    # While they wait, one article is forgotten, and another leaves only its copy.
    a_round(news, record(3, url="https://copy.test/3"), record(4))
    news.forget([url(2), url(3)])
    state = news.status()["alerts"][0]["targets"]
    assert [(one["sent"], one["waiting"], one["failures"]) for one in state] == [(0, 3, 2), (4, 0, 0)]
    assert SECRET not in f"{first} {news.status()} {list(news.articles(all=True))} {capsys.readouterr()} {caplog.text}"

    bad.status = 200
    news.copy_to(copy := Collection(tmp_path / "copy", ""))
    a_round(copy)
    assert a_round(copy) == [] and copy.alerts()[0]["targets"][0]["error"] is None
    assert sorted(*bad.told()) == [url(1), url(4), "https://copy.test/3"]
    assert good.told() == [[url(1), url(2), url(3)], [url(4)]]


def test_what_does_not_fit_follows_in_the_next_round(news, webhook, monkeypatch):
    monkeypatch.setattr(sending, "MOST_ARTICLES", 2)
    hook = webhook()
    news.add_alert("floods", "flood", to=hook.address)
    a_round(news, *map(record, range(3)))
    assert hook.messages[0]["message"].endswith("1 more will follow.")
    news.send_alerts()
    assert news.send_alerts() == [] and hook.told() == [[url(0), url(1)], [url(2)]]


def test_a_hanging_target_is_left_behind(news, webhook, monkeypatch):
    monkeypatch.setattr(sending, "PATIENCE_SECONDS", 1)
    slow, quick = webhook(), webhook()
    slow.may_answer.clear()
    news.add_alert("floods", "flood", to=[slow.address, quick.address])
    late, prompt = a_round(news, record(1))
    assert "did not answer within" in late.error and late.waiting == prompt.articles == 1
    assert "still not answered" in news.send_alerts()[0].error and len(slow.messages) == 1
    slow.may_answer.set()
    until(lambda: not news.send_alerts()[0].error)


@on_both_databases
def test_one_process_sends_at_a_time_and_a_killed_one_loses_nothing(collection, news, webhook):
    hook = webhook()
    news.add_alert("floods", "flood", to=hook.address)
    news.add([record(1)])
    news.index()
    hook.may_answer.clear()
    hook.status = 500
    with collection.begin("alert", "send"):
        until(lambda: hook.refused)
        assert news.send_alerts() == []
    hook.status = 200
    hook.may_answer.set()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: news.send_alerts(), range(4)))
    assert hook.told() == [[url(1)]]


def test_a_message_on_its_way_when_the_sender_is_stopped_does_not_come_twice(collection, news, webhook):
    hook = webhook()
    news.add_alert("floods", "flood", to=hook.address)
    news.add([record(1)])
    news.index()
    hook.may_answer.clear()
    with collection.begin("alert", "send") as job:
        until(lambda: hook.messages)
        os.kill(job.pid, signal.SIGINT)
        time.sleep(0.3)
        hook.may_answer.set()
        job.finish(expect=130)
    assert (news.send_alerts(), hook.told()) == ([], [[url(1)]])


def test_an_interrupt_that_is_noticed_only_with_the_answer_does_not_lose_it(news, webhook):
    def interrupt():
        until(lambda: hook.messages)
        signal.raise_signal(signal.SIGINT)  # in this thread, so that the waiting one is not woken
        hook.may_answer.set()

    hook = webhook()
    news.add_alert("floods", "flood", to=hook.address)
    hook.may_answer.clear()
    with ThreadPoolExecutor() as other, pytest.raises(KeyboardInterrupt):
        other.submit(interrupt)
        a_round(news, record(1))
    assert (news.send_alerts(), hook.told()) == ([], [[url(1)]])


@on_both_databases
def test_mail_is_plain_text(news):
    title = "<b>Banjir</b> é & \\n <script>x</script>\r\nBcc: other@a.test"
    with mail_server() as (address, mail):
        news.add_alert("Banjir é", "flood", to=address)
        a_round(news, record(1, title=title))
    [(recipients, message)] = mail
    assert recipients == ["desk@a.test"] and message["Bcc"] is None
    assert (message["Subject"], message.get_content_type()) == ("Banjir é: 1 new article", "text/plain")
    assert message.get_content().splitlines() == [next(news.articles())["title"].replace("\r\n", " "), url(1)]


def test_a_variable_keeps_the_address_out_of_the_database(collection, news, webhook, monkeypatch):
    hook = webhook()
    news.add_alert("floods", "flood", to=["$HOOK", hook.address.replace(SECRET, "${TOKEN}")])
    assert [one.error.split(";")[0] for one in a_round(news, record(1))] == ["$HOOK is not set", "$TOKEN is not set"]
    monkeypatch.setenv("HOOK", hook.address)
    monkeypatch.setenv("TOKEN", SECRET)
    assert [(one.to, one.articles) for one in news.send_alerts()] == [("$HOOK", 1), ("json://...", 1)]
    assert not any(SECRET.encode() in file.read_bytes() for file in collection.data.rglob("*") if file.is_file())


@pytest.mark.parametrize(
    ("name", "query", "to", "complaint"),
    [
        ("", "flood", "json://127.0.0.1", "name"),
        (f"tgram://{SECRET}", "flood", "json://127.0.0.1", "name"),
        ("a", " ?! ", "json://127.0.0.1", "nothing to search for"),
        ("a", "flood after:never", "json://127.0.0.1", "would not be read"),
        ("a", "flood", [], "from 1 to 20"),
        ("a", "flood", "", "single quotes"),
        ("a", "flood", [3], "as text"),
        ("a", "flood", SECRET, "cannot use"),
        ("a", "flood", f"tgram://{SECRET}", "cannot use"),
        ("a", "flood", f"https://127.0.0.1/{SECRET}", "a webhook is json://"),
    ],
)
def test_a_mistake_is_refused_without_being_quoted(collection, news, caplog, name, query, to, complaint):
    with pytest.raises(UserError, match=complaint) as refusal:
        news.add_alert(name, query, to=to)
    assert SECRET not in f"{refusal.value} {caplog.text}" and not collection.data.exists()


def test_without_the_extra(news, monkeypatch):
    news.add_alert("floods", "flood", to="$HOOK")
    monkeypatch.setattr(targets, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r'pip install "\.\[alerts\]"'):
        news.add_alert("other", "flood", to="$HOOK")
    [delivery] = a_round(news, record(1))
    assert ".[alerts]" in delivery.error and delivery.waiting == 1


def test_the_commands_and_both_kinds_of_run(collection, news, webhook, serve):
    hook, site = webhook(), serve({"/": listing(["/1"]), "/1": article(1), "/2": article(2)})
    done = [collection.run("alert", "add", "bees", "marker1 marker2", "--to", hook.address)]
    done += [collection.run("alert", "add", "bees", "x", "--to", hook.address, expect=1)]
    done += [collection.run("alert", "add", "more", "x", "--to", hook.address, hook.address, expect=2)]
    done += [collection.run("alert", "test", "bees"), collection.run("run", site.url + "/", "--delay", 0)]
    hook.status = 401
    news.run(site.url + "/2", delay=0)
    assert hook.told() == [[], [site.url + "/1"]] and site.url + "/2" in hook.refused[0]["message"]
    done += [collection.run("alert", "send", expect=1), collection.run("alert", "list", "--json")]
    assert json.loads(done[-1].out)["targets"][0]["failures"] == 2
    done += [collection.run("status")]
    assert "1 waiting" in done[-1].out and "HTTP 401" in done[-1].out and SECRET not in str(done)
    collection.run("alert", "remove", "bees")
    assert news.alerts() == [] == collection.rows("SELECT * FROM alert_queue")
    with pytest.raises(UserError, match="no alert of that name"):
        news.remove_alert("bees")


def test_a_misspelt_topic_is_pointed_out(news, capsys):
    news.add_topic("floods", keywords="flood")
    news.add_alert("right", "levee topic:Floods", to="json://127.0.0.1/")
    assert "Warning" not in capsys.readouterr().err
    news.add_alert("wrong", "levee (topic:floods OR topic:flods)", to="json://127.0.0.1/")
    assert "does not have. It has floods." in capsys.readouterr().err
