"""Single-page apps, which keep one title or one address for all their pages."""

import json

import pytest

from smartspider.crawl.render.apps import as_shown, unfollowed_routes
from smartspider.pages import extract_article, parse_html
from tests.crawl.render.boards import SHELL, running, story
from tests.support.site import listing, paragraphs

URL = "https://work.test/7"
APP = "<title>Job Board</title>"
BANNER = '<header><h1><a href="/">Job Board</a></h1></header>'
TEXT = "".join(f"<p>{text}</p>" for text in paragraphs(1))


@pytest.mark.parametrize(
    ("head", "drawn_head", "body", "title"),
    [
        (APP, None, "<main><h1>Night nurse &lt;b&gt;</h1>", "Night nurse <b>"),
        (APP, None, BANNER + "<h2>Night nurse</h2>", "Night nurse"),
        (APP + '<meta property="og:title" content="Job Board">', None, BANNER + "<h1>Night nurse</h1>", "Night nurse"),
        (APP, None, "<header><h1>Night nurse</h1></header>", "Night nurse"),
        (APP, None, "<h2>Duties</h2><h2>Pay</h2>", "Job Board"),
        (APP, None, "<dialog><h1>Cookies</h1></dialog>", "Job Board"),
        (APP, "<title>Night nurse</title>", "<h1>Details</h1>", "Night nurse"),
        ("<title>Night nurse</title>", None, "<h1>Details</h1><p>We need a night nurse.</p>", "Night nurse"),
    ],
)
def test_titles(head, drawn_head, body, title):
    page = as_shown(f"{head}<body><div></div>".encode(), f"{drawn_head or head}<body>{body}{TEXT}".encode(), URL)
    assert extract_article(parse_html(page.html, URL)).title == title


def test_a_page_that_came_with_its_headline_is_left_alone():
    page = f"{APP}<h1>Night nurse</h1>{TEXT}".encode()
    assert b"<title>Job Board</title>" in as_shown(page, page, URL).html


def test_content_for_readers_without_scripts_stays():
    page = f"{APP}<body><noscript>{TEXT}</noscript>".encode()
    shown = as_shown(page, page, URL)
    assert paragraphs(1)[0].encode() in shown.html and not shown.is_blank


def test_a_place_in_the_page_is_no_route():
    assert not unfollowed_routes(b'<a href="#top">Top</a> <a href="#/">Home</a> <a href="/jobs/#pay">Pay</a>')


def test_drawn_apps(collection, serve, render):
    routes = {
        "/": listing(["/1", "/routed", "/broken"]),
        "/broken": running("not ( a script", "<noscript>This app does not work without JavaScript enabled.</noscript>"),
        "/1": running(f"document.body.innerHTML = {story(1)!r}"),
        "/routed": running("""document.body.innerHTML = '<a href="#/job/7">Night nurse</a>'"""),
    }
    site = serve(routes)
    collection.crawl(site, *render)
    pages = collection.pages(site)
    assert pages["/1"]["title"] == "Café report 1"
    assert pages["/broken"]["status"] == "no-content" and "drew nothing" in pages["/broken"]["reason"]
    assert "#/job/7 were not followed" in pages["/routed"]["reason"]


def test_a_saved_shell_is_named_and_replaces_no_article(collection):
    collection.add([{"url": URL, "text": paragraphs(1)[0]}])
    saved = collection.write("shell.html", f"<!-- saved from url=(0019){URL} -->{SHELL}")
    assert "needs JavaScript" in collection.run("inspect", saved).err
    assert f"{URL} needs JavaScript" in collection.run("import", saved, expect=1).err
    assert collection.pages()[URL]["status"] == "kept"


def test_a_description_replaces_a_description_but_not_a_drawn_vacancy(collection, serve, render):
    def vacancy(title, description, source):
        markup = json.dumps({"@type": "JobPosting", "title": title, "description": description})
        return running(source, f'<script type="application/ld+json">{markup}</script>').replace("Report", title)

    drawn = vacancy("Café report 1", paragraphs(1)[0], f"document.body.innerHTML += {story(1)!r}")
    site = serve({"/": listing(["/1", "/2"]), "/1": drawn, "/2": vacancy("Cook", paragraphs(2)[0], "0")})
    collection.crawl(site, *render)
    for number in (3, 4):  # The first failed check must not use up the protection.
        site.routes["/2"] = vacancy("Cook", paragraphs(number)[0], "0")
        collection.crawl(site, "--refresh", expect=None)
        texts = {page["title"]: page["text"] for page in map(json.loads, collection.run("export").out.splitlines())}
        assert paragraphs(1)[-1] in texts["Café report 1"] and texts["Cook"] == paragraphs(number)[0]
    assert "needs JavaScript" in collection.pages(site)["/1"]["reason"]
