"""The box on a second origin, whose page has a strict policy and hostile styles."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from smartspider.web import limits
from tests.support.site import Reply, paragraphs
from tests.support.vacancies import index_vacancies

MANUAL = Path(__file__).parents[2] / "docs" / "search-site.md"
MARKUP = "<img src=x onerror=\"document.title='run'\">"
STYLES = """
html { font-size: 2px } :root { --smartspider-accent: rgb(0, 100, 0) } body { margin: 0 }
body * { color: red !important; font: 40px/0 serif !important; text-transform: uppercase !important;
         letter-spacing: 9px !important; white-space: nowrap !important; float: right !important; width: 9px }
input, button, li, mark, form, :not(:defined) { display: none !important }
"""
JOB = {
    "url": "https://jobs.example/1",
    "title": f"Welder {MARKUP}",
    "text": f"😀𝒳😀 We need a welder {MARKUP} for the harbour. " + paragraphs(50)[0],
    "type": "job",
    "organisation": f"Works {MARKUP}",
    "place": "Medan",
    "salary_min": 8_000_000,
    "salary_max": 9_500_000,
    "salary_currency": "IDR",
    "salary_period": "month",
    "expires": "2999-08-17",
}
WORDS = {
    "en": ("Search the articles", "7 results", "More results", "7 of 7 shown", "Nothing found", "Related"),
    "id": ("Cari artikel", "7 hasil", "Hasil lainnya", "7 dari 7 ditampilkan", "Tidak ada", "Terkait"),
}
FACTS = {
    "en": ("IDR 8,000,000–9,500,000 a month", "17 Aug 2999"),
    "id": ("IDR 8.000.000–9.500.000 per bulan", "17 Agu 2999"),
}


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    records = [
        {
            "url": f"https://{site}.example/{n}",
            "title": f"Notice {n}",
            "text": f"Apprentices wanted. {paragraphs(n)[0]}",
        }
        for n, site in enumerate(["jobs"] * 7 + ["other"] * 3)
    ]
    records.append({"url": "https://jobs.example/upah", "text": "Upah buruh naik tahun depan.", "language": "id"})
    rows = [{"language": "en"} | one for one in (JOB, *records)]
    return index_vacancies(tmp_path_factory.mktemp("portal"), rows, [row["text"] for row in rows])


@pytest.fixture
def visit(browser):
    def open_page(site, web, language="en", width=1200, attributes=""):
        server = str(web.base_url).rstrip("/")
        tag = re.search(r"<script .*</script>", MANUAL.read_text("utf-8"))[0]
        tag = tag.replace("https://search.example.com", server).replace(" defer", f" defer {attributes}")
        policy = f"default-src 'none'; style-src 'self'; script-src {server}; connect-src {server}; form-action 'none'"
        site.routes["/site.css"] = Reply(STYLES, headers={"Content-Type": "text/css"})
        site.routes["/"] = Reply(
            f'<!doctype html><html lang="{language}"><link rel="stylesheet" href="/site.css"><body>{tag}<p class=hit>',
            headers={"Content-Security-Policy": f"{policy}; require-trusted-types-for 'script'"},
        )
        page = browser.new_page(viewport={"width": width, "height": 700})
        page.on("console", lambda message: open_page.complaints.append(message.text))
        page.on("pageerror", lambda error: open_page.complaints.append(error))
        page.goto(site.url)
        return page

    open_page.complaints = []
    yield open_page
    for context in browser.contexts:
        context.close()


def search(page, query):
    page.get_by_role("combobox").fill(query)
    page.keyboard.press("Enter")
    return page.get_by_role("status")


@pytest.mark.parametrize(("language", "width"), [("en", 1200), ("id", 340)])
def test_searching_by_keyboard(portal, serve, open_web, visit, language, width):
    label, counted, more, all_shown, nothing, related = WORDS[language]
    site = serve()
    web = open_web(portal, origins=[site.url])
    page = visit(site, web, language, width, 'data-site="jobs.example" data-limit="5" data-feedback="0"')
    box, hits, press = page.get_by_role("combobox", name=label), page.get_by_role("listitem"), page.keyboard.press
    press("Tab")
    expect(box).to_be_focused()
    page.keyboard.type("appre")
    expect(page.get_by_role("option").first).to_have_text("apprentices")
    press("ArrowDown")
    expect(page.get_by_role("option", selected=True)).to_have_id(box.get_attribute("aria-activedescendant"))
    press("Enter")
    expect(page.get_by_role("status")).to_have_text(counted)
    expect(box).to_have_attribute("aria-expanded", "false")
    for _ in range(7):  # the button, five hits, and more
        press("Tab")
    expect(page.get_by_role("button", name=more)).to_be_focused()
    press("Enter")
    expect(page.get_by_role("status")).to_have_text(all_shown)
    expect(hits.nth(5).get_by_role("link")).to_be_focused()
    expect(page.get_by_role("button", name=more)).to_be_hidden()

    search(page, "welder")
    expect(hits.first.locator("mark")).to_have_text(["welder"])
    for text in (JOB["title"], JOB["organisation"], "Medan", "😀𝒳😀", *FACTS[language]):
        expect(hits.first).to_contain_text(text)
    link = hits.first.get_by_role("link")
    expect(link).to_have_attribute("href", JOB["url"])
    for name, value in {"color": "rgb(0, 100, 0)", "font-size": "18px", "text-transform": "none"}.items():
        expect(link).to_have_css(name, value)
    expect(page.locator("body > .hit")).to_have_css("margin-top", "40px")  # as the browser has it, not the box
    assert min(one.bounding_box()["height"] for one in (link, box)) >= 44
    assert page.evaluate("document.documentElement.scrollWidth") == width and page.locator("img").count() == 0

    search(page, "gaji")
    expect(hits.first.locator(".related")).to_have_text(related)
    expect(search(page, "apprentices site:other.example")).to_contain_text(nothing)
    assert not visit.complaints


def test_it_says_why_it_cannot_search(portal, serve, open_web, visit, monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS_A_SEARCH", 1000)
    monkeypatch.setitem(limits.COSTS, "/api/suggest", 0)
    site, stranger = serve(), serve()
    web = open_web(portal, origins=[site.url], rate_limit=2)
    expect(search(visit(stranger, web), "welder")).to_contain_text(f"--allow-origin {stranger.url}")
    page = visit(site, web, attributes='data-limit="many"')
    expect(search(page, "welder")).to_contain_text("Change “limit”")
    expect(search(page, "welder")).to_have_text(re.compile(r"Too many searches. Try again in [1-3]?\d s."))
    page.context.set_offline(True)
    expect(search(page, "welder")).to_contain_text("not available just now")


def test_a_hit_leads_to_its_section_and_only_to_a_web_address(portal, serve, open_web, visit):
    site = serve()
    web = open_web(portal, origins=[site.url])
    result = web.get("/api/search?q=welder").json()
    section = {"title": MARKUP, "url": f"{JOB['url']}#pay"}
    # No collection gives such addresses, so this answer is made.
    script = {"url": "javascript:void(0)", "section": section | {"url": "data:text/html,x"}}
    result["hits"] = [result["hits"][0] | changes for changes in ({"section": section}, script)]
    page = visit(site, web)
    page.route("**/api/search?*", lambda route: route.fulfill(json=result))
    search(page, "welder")
    expect(page.get_by_role("listitem")).to_contain_text([f"› {MARKUP}"] * 2)
    expect(page.get_by_role("link")).to_have_attribute("href", section["url"])
