import json

import pytest
from playwright.sync_api import expect

from indexer.build import build_model
from smartspider.web.reader import Marker, arranged
from tests.support.vacancies import FIELDS, TEXTS, index_vacancies
from tests.support.views import write_views
from tests.web.conftest import serving
from tests.web.test_in_a_browser import MARKUP, new_page  # noqa: F401
from tests.web.test_pages import follow, hits, page

GUIDE = "https://docs.test/guide"
LINES = [
    *[("", 0, f"Paragraph {number} only takes up some room on the screen.") for number in range(40)],
    ("heading", 3, f"Installing {MARKUP}"),
    ("numbered", 1, f"Install it {MARKUP}"),
    ("code", 0, f"if ready:\n\tinstall({MARKUP})\n\ndone()"),
    ("numbered", 1, "Restart"),
    ("item", 2, "the server"),
]


def outlined(lines):
    """The text and outline of lines that are given as kind, level and text."""
    text, outline = "", []
    for kind, level, line in lines:
        outline += [[kind, len(text), len(text) + len(line), level]] if kind else []
        text += line + "\n"
    return {"text": text.rstrip(), "outline": json.dumps(outline)}


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    notes = [
        {"url": f"https://notes.test/{number}", "title": f"Instant note {number}", "text": text}
        for number, text in enumerate(["An instrument was installed.", "One instruction for the instrument."])
    ]
    guide = {"url": GUIDE, "title": f"Install {MARKUP}", "author": MARKUP, **outlined(LINES)}
    data = write_views(tmp_path_factory.mktemp("manual"), [one | {"language": "en"} for one in (guide, *notes)])
    build_model(data)
    with serving(data) as client:
        yield client


def shape(elements):
    return " ".join(one.tag + (f"({shape(one.children)})" if one.children else "") for one in elements)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("heading:2 :0 heading:5 entry:7 heading:2", "h2 p h3 h4 h2"),
        ("item:1 item:2 numbered:3 item:1 :0 item:1", "ul(li(ul(li(ol(li)))) li) p ul(li)"),
        ("item:900 item:900 numbered:1", "ul(li(ul(li))) ol(li)"),
        (":0 numbered:1 :0 code:0 numbered:1 :0", "p ol(li(p pre) li) p"),
        ("numbered:1 heading:1 numbered:1 :0 :0 :0 :0 :0 numbered:1", "ol(li) h2 ol(li) p p p p p ol(li)"),
    ],
)
def test_an_outline_becomes_nested_elements(lines, expected):
    given = [(kind, int(level), "words") for kind, level in (one.split(":") for one in lines.split())]
    assert shape(arranged(**outlined(given), marker=Marker(lambda line: []))) == expected


def test_each_form_that_the_search_matched_is_marked(tmp_path, open_web):
    text = "Warga membangun rumah sakit.\nPembangunan jalan dan COVID-19 di Café.\nMobil di rumah yang sakit."
    articles = [{"title": "Bangunan baru", "text": text, "place": "Medan"}, "Sebuah oto lewat."]
    build_model(write_views(tmp_path, articles, synonyms=[["oto", "mobil"]]))
    web = open_web(tmp_path)
    for asked, marked in [
        ({"q": "dibangun dan cafe"}, ["Bangunan", "membangun", "Pembangunan", "Café"]),
        ({"q": '"rumah yang sakit" -pasar site:news.test'}, ["rumah", "sakit", "rumah yang sakit"]),
        ({"q": "covid19 medan"}, ["Medan", "COVID-19"]),
        ({"q": "oto"}, ["Mobil"]),
        ({"q": "oto", "ranking": "bm25"}, []),
        ({"q": "warga", "similar": "https://news.test/1"}, []),
        ({}, []),
    ]:
        shown = page(web, "/article", url="https://news.test/0", **asked)
        assert shown.xpath("//mark/text()") == marked
        assert shown.xpath("//*[@id='match']") == shown.xpath("(//div[@class='prose']//mark)[1]")
        assert [one.text_content() for one in shown.xpath("//div[@class='prose']/p")] == text.split("\n")


def test_the_reader_shows_the_fields(tmp_path, open_web):
    odd = dict.fromkeys(("author", "organisation", "place", "employment", "salary_currency"), MARKUP)
    web = open_web(index_vacancies(tmp_path, [FIELDS[0], FIELDS[0] | odd], TEXTS[:2]))
    shown = page(web, "/article", url="https://news.test/0", q="tokobaru", hl="id")
    assert [one.text_content() for one in shown.xpath("//p[contains(@class, 'byline')]/span")] == [
        "Tokobaru",
        "Medan, Sumatera Utara",
        "Penuh waktu",
        "IDR 7.000.000–9.000.000 per bulan",
        "Berlaku hingga 31 Jan 2099",
    ]
    assert shown.xpath("//mark/text()") == ["Tokobaru"]
    shown = page(web, "/article", url="https://news.test/1", q="script")
    assert shown.xpath("string(//article)").count(MARKUP) == len(odd) and not shown.xpath("//main//script|//main//img")


def test_the_reader_leads_back_to_the_same_results_and_the_ranking_is_kept(web):
    first = page(web, "/", q="river", sort="date", site="a.example", limit=3)
    results = follow(web, follow(web, first, "//a[.='BM25']"), "//a[@rel='next']")
    assert results.xpath("//ul[@aria-labelledby='ranking']//a[@aria-current]//text()") == ["BM25"]
    reader = follow(web, results, "//a[.='Read here']")
    assert reader.xpath("//input[@name='q']/@value") == ["river"]
    assert reader.xpath("//a[@class='back']/@href") == [
        "/?q=river&site=a.example&sort=date&ranking=bm25&limit=3&offset=3"
    ]
    assert hits(follow(web, reader, "//a[@class='back']")) == hits(results) != hits(first)
    assert not page(web, "/article", url="https://a.example/0", back="//b.example").xpath("//a[@class='back']")


@pytest.mark.parametrize(
    ("width", "language", "read", "back"),
    [(340, "id", "Baca di sini", "Kembali ke hasil"), (1280, "en", "Read here", "Back to the results")],
)
def test_reading_without_javascript(manual, new_page, width, language, read, back):  # noqa: F811
    tab = new_page(manual, java_script_enabled=False, locale=language, viewport={"width": width, "height": 700})
    controls = "button, summary, input, select, :is(nav, .more, .meta, aside, footer) a, .back, .language, .to-filters"

    def check_fit():
        assert tab.evaluate("document.documentElement.scrollWidth") == width
        sizes = tab.locator(controls).evaluate_all("all => all.map(one => [one.offsetHeight, one.outerHTML])")
        assert width > 340 or not [html for height, html in sizes if height and height < 44]

    tab.goto("/?q=installed+site:docs.test")
    check_fit()
    tab.get_by_role("link", name=read).press("Enter")
    expect(tab.locator("h2 #match")).to_have_text("Installing")
    expect(tab.locator("#match")).to_be_in_viewport()
    expect(tab.locator("h1")).not_to_be_in_viewport()
    expect(tab.get_by_role("searchbox")).to_be_in_viewport()
    assert tab.locator("ol > li > pre").text_content() == LINES[-3][2].expandtabs(4)
    assert tab.locator("ol > li").count() == 2 and tab.locator("article :is(script, img)").count() == 0
    check_fit()
    tab.get_by_role("link", name=back).press("Enter")
    expect(tab.locator(".hit")).to_have_count(1)


def test_suggestions_by_keyboard_and_by_touch(manual, new_page):  # noqa: F811
    tab = new_page(manual, bypass_csp=True, locale="id", viewport={"width": 340, "height": 700})
    tab.route(lambda url: "/api/suggest?q=note&" in url, lambda route: None)  # never answered
    tab.goto("/")
    box, options = tab.get_by_role("combobox"), tab.get_by_role("listbox", name="Saran").get_by_role("option")
    with tab.expect_request(lambda request: "q=note&" in request.url):
        box.fill("note")
    with tab.expect_event("requestfailed"):  # The answer to the earlier text is given up.
        box.fill("instr")
    expect(options).to_have_text(["instrument", "instruction"])
    box.press("Escape")
    expect(box).to_have_attribute("aria-expanded", "false")
    expect(box).to_have_value("instr")
    box.press("ArrowUp")
    expect(box).to_have_attribute("aria-activedescendant", "suggestion-1")
    box.press("ArrowDown")
    box.press("ArrowDown")
    expect(options.first).to_have_attribute("aria-selected", "true")
    box.press("Enter")
    tab.wait_for_url("**/?q=instrument")
    box.fill("instal")
    expect(options.last).to_contain_text(f"Install {MARKUP}")
    assert options.last.bounding_box()["height"] >= 44 and tab.evaluate("document.documentElement.scrollWidth") == 340
    assert tab.title() != "run" and tab.locator("form :is(script, img)").count() == 0
    options.last.click()
    expect(tab.locator("h1")).to_have_text(f"Install {MARKUP}")
