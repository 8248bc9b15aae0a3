import threading

import pytest
from playwright.sync_api import expect

from smartspider import Collection
from tests.support.site import article, listing
from tests.support.waiting import until

MARKUP = "\"><script>document.title='run'</script><img src=x onerror=\"document.title='run'\">"


@pytest.fixture
def new_page(browser):
    yield lambda web, **options: browser.new_page(base_url=str(web.base_url), **{"locale": "en"} | options)
    for context in browser.contexts:
        context.close()


def test_from_an_empty_folder_to_a_search_result(collection, serve, open_web, new_page):
    site = serve({"/": listing(["/1", "/2"]), "/1": article(1, title=f"River {MARKUP}"), "/2": article(2)})
    web = open_web(collection.data)
    page, complaints, asked = new_page(web), [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/")
    page.get_by_role("link", name="Start a crawl").click()
    page.get_by_label("Sites to start from").fill(site.url)
    page.get_by_text("More options").click()
    page.get_by_label("Seconds between requests").fill("0")
    page.get_by_role("button", name="Start crawling").click()
    expect(page.get_by_role("heading", name="Crawling…")).to_be_visible()
    page.get_by_role("link", name="Search 2 articles").click(timeout=90_000)
    page.get_by_role("combobox", name="Search the articles").fill("marker1")
    page.keyboard.press("Enter")
    expect(page.locator(".hit h2").first).to_have_text(f"River {MARKUP}")
    expect(page.locator(".hit mark").first).to_have_text("marker1")
    page.wait_for_load_state()
    page.keyboard.press("j")
    expect(page.locator(".hit h2 a").first).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("combobox", name="Search the articles")).to_be_focused()
    assert not complaints and all(url.startswith(str(web.base_url)) for url in asked)


def test_the_watch_panel_follows_the_watch_and_leaves_the_form_alone(collection, serve, open_web, new_page):
    collection.crawl(serve({"/": listing(["/1"]), "/1": article(1)}), "--max-pages", 1)
    web = open_web(collection.data)
    page = new_page(web)
    page.goto("/crawl")
    try:
        page.get_by_role("button", name="Start watching").click()
        page.get_by_label("Keywords").fill("half typed")
        expect(page.locator("#watch")).to_contain_text("Round 1: 1 of 1 site asked", timeout=90_000)
        expect(page.get_by_role("link", name="Search 1 article")).to_be_visible()
    finally:
        web.act("stop-watching")
    expect(page.get_by_role("button", name="Start watching")).to_be_visible(timeout=30_000)
    expect(page.get_by_label("Keywords")).to_have_value("half typed")


def test_the_end_of_a_job_does_not_cancel_a_click(web, new_page):
    page, held = new_page(web), []
    running = '<a href="/health">Leave</a><p id="progress" data-live></p><script src="/static/page.js"></script>'
    page.route("**/crawl", lambda route: route.fulfill(body=running, content_type="text/html"))
    for slow in ("**/crawl/progress", "**/health"):
        page.route(slow, lambda route: held.append(route))
    page.goto("/crawl")
    page.get_by_role("link").click(no_wait_after=True)
    until(lambda: page.wait_for_timeout(50) or len(held) == 2)
    progress, leaving = held
    progress.fulfill(body='<p id="progress"></p>')
    page.wait_for_timeout(500)
    leaving.continue_()
    page.wait_for_url("**/health", timeout=10_000)


def test_a_slow_digest_appears_when_it_is_ready(news, open_web, new_page, monkeypatch):
    may_begin, digest = threading.Event(), Collection.digest
    monkeypatch.setattr(Collection, "digest", lambda *given: may_begin.wait(60) and digest(*given))
    page = new_page(open_web(news.data))
    page.goto("/")
    expect(page.locator("#digest")).to_contain_text("is being made")
    may_begin.set()
    expect(page.locator("#digest")).to_contain_text("Report", timeout=30_000)


def test_markup_does_nothing_even_without_the_policy_and_pages_fit_a_phone(web, new_page):
    page = new_page(web, bypass_csp=True, viewport={"width": 340, "height": 700}, locale="id")
    odd = web.get("/api/search?q=oddity").json()["hits"][0]["url"]
    for path, parameters in [
        ("/", {"q": f"oddity {MARKUP}"}),
        ("/", {"q": f"after:{MARKUP}", "site": "<script>"}),
        ("/", {"similar": odd}),
        ("/article", {"url": odd}),
        ("/collection/url", {"url": odd}),
        ("/collection/site", {"name": "c.example"}),
    ]:
        page.goto(str(web.base_url.copy_with(path=path, params=parameters)))
        assert "<script>" in page.locator("main").inner_text()
        assert page.title() != "run" and page.locator("main script, main img").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_searching_needs_no_javascript(web, new_page):
    page = new_page(web, java_script_enabled=False)
    page.goto("/?q=marker3")
    expect(page.locator(".added.feedback")).to_be_visible()
    page.get_by_role("switch", name="Related words").click()
    expect(page.get_by_role("switch", name="Related words")).not_to_be_checked()
    expect(page.locator(".hit")).to_have_count(1)
    page.get_by_text("Choose dates").click()
    page.get_by_label("From").fill("2025-01-01")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("link", name="Search again without the filters")).to_be_visible()
