import html
import re
from collections import Counter
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from smartspider import Collection
from smartspider.crawl.summary import counts_line
from smartspider.crawl.tally import Tally
from smartspider.topics import load_topic
from smartspider.web.crawl_form import FormError, resuming_arguments, widening_arguments
from smartspider.web.languages import words_in
from tests.collection.test_learning import KEYWORDS, OTHERS, records
from tests.support.site import Reply, article, listing, paragraphs
from tests.web.test_console import wait_for_job

TOKEN = "a token that is long enough"
COFFEE = "The coffee harvest of arabica beans was roasted, and the coffee was brewed by the barista as espresso."
CHESS = "The chess match saw a gambit, and the chess player gave checkmate with a bishop in the tournament."


def about(sentence, number):
    return [f"{sentence} {paragraph}" for paragraph in paragraphs(number)]


def hidden(page):
    return {name: html.unescape(value) for name, value in re.findall(r'hidden" name="(\w+)" value="(.*?)"', page)}


def test_a_changed_topic_is_told_and_its_old_articles_can_be_removed(collection, serve, open_web, browser):
    pages = {f"/{n}": article(n, text=about(COFFEE if n < 9 else CHESS, n)) for n in range(10)}
    site = serve({"/": listing(pages), **pages})
    collection.crawl(site, "--keywords", "coffee")
    web = open_web(collection.data)
    form = {"seeds": site.url, "topic": "none", "keywords": "chess", "delay": "0", "learning": "off"}
    assert [web.act("start", **form).status_code for _ in range(2)] == [303, 303]
    other = web.act("start", seeds=f"{site.url}/typed")
    assert other.status_code == 409 and "/typed</textarea>" in other.text
    wait_for_job(web, "finished")

    old, new = (web.get("/collection/url", params={"url": f"{site.url}/{n}"}).text for n in (0, 9))
    assert "Outdated" in old and "Score by the earlier topic" in old and "An article on the topic" not in old
    assert "Outdated" not in new and "An article on the topic" in new
    for language, width in (("id", 360), ("id", 1280), ("en", 1280), ("en", 360)):
        words = words_in(language)
        page = browser.new_page(base_url=str(web.base_url), locale=language, viewport={"width": width, "height": 800})
        page.goto("/crawl")
        expect(page.locator("#happened")).to_contain_text(words("said_topic_changed"))
        expect(page.locator("#happened")).to_contain_text(words("outdated_articles", n=9))
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        page.locator(".figures .kept").press("Enter")
        expect(page.locator(".rows li")).to_have_count(10)
    page.goto("/crawl")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("link", name="See them, and decide").click(timeout=90_000)
    expect(page.locator(".rows li")).to_have_count(9)
    assert web.act("remove-old", **hidden(page.content())).status_code == 400
    assert web.get("/health").json()["indexed"] == 10
    page.get_by_label("Yes, remove so many").check()
    page.get_by_role("button", name="Remove 9 articles").click()
    expect(page.locator("#progress")).to_contain_text("Removed: 9. Still stored, as they fit it: 1.", timeout=90_000)
    expect(page.locator("#outdated")).to_have_count(0)
    assert web.get("/health").json()["indexed"] == 1
    for context in browser.contexts:
        context.close()


def test_learned_terms_are_those_of_the_present_topic(tmp_path):
    def add(sentence, numbers, keywords):
        texts = {f"https://a.test/{n}": "\n\n".join(about(sentence, n)) for n in numbers}
        news.add([{"url": url, "title": "Report", "text": text} for url, text in texts.items()], keywords=keywords)

    def learned():
        with news.snapshot() as snapshot:
            return " ".join(term.term for term in snapshot.learned_terms())

    news = Collection(tmp_path)
    add(COFFEE, range(30), "coffee")
    add("", range(30, 60), "coffee")
    assert "arabica" in learned()
    add(CHESS, range(60, 75), "chess")
    add("", range(75, 105), "chess")
    assert "gambit" in learned() and "arabica" not in learned()
    assert "gambit" in news.why("https://a.test/60")["learned_terms"]
    assert news.why("https://a.test/0")["learned_terms"] == []


def test_the_form_does_not_bring_back_what_was_changed_since(collection, serve, open_web):
    def chosen():
        page = web.get("/crawl").text
        keywords = re.search('name="keywords".*value="(.*?)"', page)[1]
        return set(re.findall(r'<option value="([^"]+)" selected', page)), keywords

    site = serve({"/": listing(["/1"]), "/1": article(1)})
    web = open_web(collection.data)
    web.act("start", seeds=site.url, topic="sport", keywords="archery", learning="off", delay="0")
    wait_for_job(web, "finished")
    assert chosen() == ({"sport", "off"}, "archery")
    console = web.get("/crawl", headers={"Accept-Language": "id"}).text
    happened = console[console.index('id="happened"') : console.index("<details", console.index('id="happened"'))]
    assert "tidak menyimpan artikel baru" in happened and "--threshold" not in happened and "topic's" not in happened
    collection.crawl(site, "--keywords", "bank", "--learning")
    assert chosen() == (set(), "")


def test_a_site_that_goes_down_is_counted_and_said(collection, serve, open_web):
    def page(request):
        if len(site.log) > 8:
            return Reply("", 503, {"Retry-After": "3600"})
        return article(int(request.path[1:])) if request.path[1:].isdigit() else None

    site = serve({"/": listing(f"/{number}" for number in range(60))}, page)
    web = open_web(collection.data)
    web.act("start", seeds=site.url, delay="0")
    wait_for_job(web, "finished")
    console = web.get("/crawl").text
    assert "Ended early: a site could not be read" in console and "tried again when you press Resume" in console
    waiting = int(re.search(r"<b>(\d+)</b> Waiting", console)[1])
    assert waiting and f"{waiting} pages of 127.0.0.1" in console
    fetched, items = re.search(r"This crawl: (\d+) pages .*?: (.*?)</p>", console).groups()
    assert int(fetched) == sum(map(int, re.findall(r"\d+", items)))
    assert web.get("/collection/pages?status=queued").text.count('class="badge queued"') == min(waiting, 50)
    assert "tidak terjangkau" in web.get("/crawl", headers={"Accept-Language": "id"}).text

    web.act("drop", seed=site.url + "/")
    console = web.get("/crawl").text
    assert "<b>0</b> Waiting" in console and f"{waiting} unfetched pages of dropped sites" in console
    assert 'class="badge queued"' not in web.get("/collection/pages?status=queued").text


def test_a_second_look_that_moves_the_counts_says_so(collection, serve, open_web):
    collection.add(records("silent", 10) + OTHERS, "--keywords", KEYWORDS)
    pages = {r["url"].removeprefix("https://a.test"): article(0, text=[r["text"]]) for r in records("named", 20)}
    web = open_web(collection.data)
    web.act("start", seeds=serve({"/": listing(pages), **pages}).url, delay="0")
    wait_for_job(web, "finished")
    assert "moved 10 pages from Off topic" in web.get("/crawl").text


def test_the_items_of_a_summary_add_up_to_its_pages():
    line = counts_line(Tally(fetched=37, statuses=Counter(kept=21)))
    assert line.endswith("21 kept, 16 fetched again, by this crawl or another.")


def test_a_form_from_before_a_restart_comes_back_and_does_nothing(tmp_path, open_web):
    web = open_web(tmp_path)
    typed = {"csrf": "old", "seeds": "<b>.example", "keywords": "half typed"}
    again = web.post("/crawl/start", data=typed)
    assert again.status_code == 403 and "&lt;b&gt;.example</textarea>" in again.text and "half typed" in again.text
    foreign = web.post("/crawl/start", data=typed, headers={"Origin": "http://other.example"})
    assert foreign.status_code == 403 and "half typed" not in foreign.text
    again = web.post("/crawl/add-topic", data={"csrf": "old", "name": "tea", "keywords": "tea, oolong"})
    assert again.status_code == 403 and not list(tmp_path.iterdir())
    assert web.post("/crawl/add-topic", data=hidden(again.text)).status_code == 303
    assert [topic["name"] for topic in Collection(tmp_path).topics()] == ["tea"]

    web = open_web(tmp_path, token=TOKEN)
    assert 'name="token"' in web.get("/crawl/sign-in").text
    asked = web.post("/crawl/start", data=typed)
    wrong = web.post("/crawl/sign-in", data=hidden(asked.text) | {"token": "wrong"})
    assert asked.status_code == wrong.status_code == 403
    again = web.post("/crawl/sign-in", data=hidden(wrong.text) | {"token": f" {TOKEN} \n"})
    assert 'value="half typed"' in again.text and not (tmp_path / "console").exists()
    assert web.post("/crawl/stop", data={"csrf": hidden(again.text)["csrf"]}).status_code == 303
    assert web.get("/crawl/sign-in").status_code == 303


def test_keywords_add_to_the_topic_as_before_only_once(tmp_path):
    sport, file, words = load_topic("sport"), tmp_path / "topic.yaml", words_in("en")
    assert widening_arguments(sport, "quidditch, -casino", file, words) == [f"--topic={file}"]
    wider = load_topic(str(file))
    assert replace(wider, concepts=wider.concepts[:-2]).to_json() == sport.to_json()
    assert [(one.name, one.excludes) for one in wider.concepts[-2:]] == [("quidditch", False), ("casino", True)]
    assert widening_arguments(wider, "Quidditch", file, words) == []


def test_resume_takes_the_form_or_says_that_it_cannot():
    last, known, words = (
        {"seeds": "a.example", "delay": "0"},
        ["https://a.example/", "https://b.example/"],
        words_in("en"),
    )
    form = last | {"seeds": "b.example", "max_pages": "7", "learning": "off"}
    assert resuming_arguments(form, last, known, words) == ["--no-learning", "--max-pages=7"]
    for field, value in {"seeds": "c.example", "delay": "2", "max_depth": "1", "revisit": "new"}.items():
        with pytest.raises(FormError) as refusal:
            resuming_arguments(form | {field: value}, last, known, words)
        assert refusal.value.field == field
