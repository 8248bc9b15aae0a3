import re

import pytest
from playwright.sync_api import expect

import smartspider
from tests.support.site import paragraphs

URL = "https://a.test/1"


@pytest.fixture
def floods(collection):
    news = smartspider.Collection(collection.data)
    texts = ["\n".join(paragraphs(number)) + " The flood rose. A flood!" * (number % 2) for number in range(30)]
    records = [{"url": f"https://a.test/{n}", "title": f"<b>Report</b> {n}", "text": t} for n, t in enumerate(texts)]
    news.add(records, keywords="flood")
    news.index()
    return news


def test_only_who_may_crawl_may_mark_and_only_from_the_servers_own_forms(floods, open_web):
    public, own = open_web(floods.folder, names=["news.example"]), open_web(floods.folder)
    for path in ("/?q=marker1", f"/article?url={URL}", f"/collection/url?url={URL}"):
        assert 'action="/mark"' in own.get(path).text and 'action="/mark"' not in public.get(path).text
    assert "/collection/review" not in public.get("/collection").text
    assert public.get("/collection/review").status_code == 403
    csrf = re.search(r'name="csrf" value="(\w+)"', own.get("/?q=marker1").text)[1]
    form = {"url": URL, "answer": "irrelevant", "csrf": csrf}
    assert public.post("/mark", data=form).status_code == 403
    assert own.post("/mark", data=form | {"csrf": "stale"}).status_code == 403
    assert own.post("/mark", data=form, headers={"Origin": "http://other.example"}).status_code == 403
    for mistake in ({"url": "https://a.test/none"}, {"answer": "maybe"}, {"topic": "sport"}, {"url": ""}):
        assert own.post("/mark", data=form | mistake).status_code == 400
    assert floods.marks() == []
    for back in ("//other.example/", "/\\other.example", "https://other.example/", "/\t/other.example"):
        assert own.post("/mark", data=form | {"back": back}).headers["location"].startswith("/?marked=")


def test_a_hit_and_the_reader_show_a_mark_to_whoever_may_change_it(floods, open_web):
    public, own = open_web(floods.folder, names=["news.example"]), open_web(floods.folder)
    paths = ("/?q=marker1", f"/article?url={URL}")
    assert not any("Marked" in own.get(path).text for path in paths)
    floods.mark(URL)
    for path in paths:
        assert own.get(path).text.count("Marked relevant · flood") == 1 and "Marked" not in public.get(path).text

    floods.add_topic("wind", keywords="storm")
    floods.mark([URL, "https://a.test/2"], True, "wind")
    for name in ("flood", "wind"):
        assert re.findall(r"<option selected>(\w+)", own.get(f"/?q=topic:{name}&limit=50").text) == [name]


def test_without_scripts_a_hit_and_an_article_are_marked_and_brought_back(floods, open_web, browser):
    web = open_web(floods.folder)
    with browser.new_context(base_url=str(web.base_url), java_script_enabled=False, locale="en") as context:
        page = context.new_page()
        hit = page.locator(f".hit:has(h2 a[href='{URL}'])")
        page.goto("/?q=marker1")
        hit.get_by_role("button", name="Not relevant").click()
        expect(page.get_by_role("status")).to_contain_text("Marked not relevant")
        expect(hit).to_have_count(0)
        page.get_by_role("button", name="Undo").click()
        hit.get_by_role("link", name="Read here").click()
        page.get_by_role("button", name="Not relevant").click()
        expect(page.locator(".facts")).to_contain_text("marked irrelevant")
        page.goto("/collection/review")
        page.get_by_role("button", name="Relevant", exact=True).first.click()
        expect(page.locator(".marks li")).to_have_count(2)


def test_marking_a_hit_keeps_the_place_and_the_receipt_in_view(floods, open_web, browser):
    web = open_web(floods.folder)
    with browser.new_context(base_url=str(web.base_url), locale="en") as context:
        page = context.new_page()
        page.goto("/?q=flood")
        page.locator(".hit").nth(7).get_by_role("button", name="Relevant", exact=True).press("Enter")
        expect(page.get_by_role("status")).to_be_in_viewport()
        expect(page.locator(".hit").nth(7)).to_be_focused()
        expect(page.locator(".hit").nth(7)).to_be_in_viewport()
        page.keyboard.press("j")
        expect(page.locator(".hit h2 a").nth(8)).to_be_focused()


def test_review_takes_one_key_a_page(floods, open_web, browser):
    web = open_web(floods.folder)
    with browser.new_context(base_url=str(web.base_url), locale="id") as context:
        page = context.new_page()
        page.goto("/collection/review")
        asked = [field.get_attribute("value") for field in page.locator(".question [name=url]").all()]
        assert "<b>Report</b>" in page.locator(".question h2").first.inner_text()
        for key in "ysuunsy":
            page.keyboard.press(key)
        page.get_by_role("link", name="Halaman berikutnya").click()
        expect(page.locator(".marks li")).to_have_count(2, timeout=60_000)
    assert {mark["url"]: mark["relevant"] for mark in floods.marks()} == {asked[0]: False, asked[2]: True}
