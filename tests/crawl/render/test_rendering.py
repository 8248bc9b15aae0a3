"""Both renderers, for real."""

import json

from tests.crawl.render.boards import board, running, script, story
from tests.support.site import Reply, article, link_list, listing, redirect, text_file


def test_a_list_drawn_by_a_script_is_crawled_and_searchable(collection, serve, render):
    drawn = {"/": link_list(["/1", "/2", "/none"]), "/1": story(1), "/2": Reply("", 500)}
    site = serve(otherwise=board(drawn))
    plain = collection.crawl(site)
    assert "1 page needs JavaScript" in plain.err and "--render browser" in plain.err
    assert "needs JavaScript" in collection.pages(site)["/"]["reason"]

    collection.crawl(site, *render)
    pages = collection.pages(site)
    assert pages["/1"]["title"] == "Café report 1"
    assert "it stayed empty" in pages["/2"]["reason"] and "HTTP 500" in pages["/2"]["reason"]
    assert "a missing page" in pages["/none"]["reason"]
    assert site.asked("/app.js") == ["/app.js"]

    drawn["/2"] = story(2)
    collection.crawl(site, *render)
    collection.run("index")
    for number in (1, 2):
        assert [hit["url"] for hit in collection.search(f"marker{number}")["hits"]][:1] == [f"{site.url}/{number}"]


def test_what_is_not_drawn_works_as_ever(collection, serve, render):
    item = "<link>/fed</link><description><![CDATA[<script></script>]]></description>"
    feed = f"<rss><channel><item>{item}</item></channel></rss>"
    head = '<link rel="alternate" type="application/rss+xml" href="/feed">'
    latin = article(4, title="Crème brûlée", head='<meta charset="windows-1252">', end="<script>1</script>")
    site = serve(
        {
            "/": listing(["/gone", "/moved", "/barred", "/notes", "/latin"], head),
            "/robots.txt": text_file("User-agent: *\nDisallow: /barred"),
            "/feed": feed,
            "/fed": article(1),
            "/gone": Reply(running("", story(2)), 410),
            "/moved": redirect("/fed", 301),
            "/notes": text_file("The <script> element is described in these notes, which are plain text. " * 9),
            "/latin": Reply(latin.encode("cp1252")),
        }
    )
    collection.crawl(site, *render)
    pages = collection.pages(site)
    expected = {"/fed": "kept", "/gone": "failed", "/moved": "redirected", "/barred": "excluded", "/notes": "kept"}
    assert {path: pages[path]["status"] for path in expected} == expected
    assert pages["/latin"]["title"] == "Crème brûlée"


def test_scripts_are_held_to_the_rules(collection, serve, render):
    private = serve(otherwise=article(9))
    secret = collection.write("secret.js", "document.body.innerHTML += '<p>from a file</p>'")
    targets = [private.url + "/xhr", "/hop", "/barred/data", "/skipped", secret.as_uri()]
    attempts = f"""
        {json.dumps(targets)}.forEach(function (url) {{
            try {{ var ask = new XMLHttpRequest(); ask.open("GET", url); ask.send(); }} catch (error) {{}}
        }});
        [
            function () {{ new WebSocket("ws://127.0.0.1:{private.port}/socket"); }},
            function () {{ new EventSource("{private.url}/events"); }},
            function () {{ window.open("{private.url}/popup"); }},
            function () {{ navigator.sendBeacon("{private.url}/beacon"); }},
            function () {{ new Worker(URL.createObjectURL(new Blob(["importScripts('{private.url}/worker')"]))); }},
            function () {{ new Image().src = "{private.url}/image"; }}
        ].forEach(function (attempt) {{ try {{ attempt(); }} catch (error) {{}} }});
    """
    embedded = f"""<iframe src="{private.url}/frame"></iframe><iframe src="/barred/frame"></iframe>
        <script src="{private.url}/script"></script><script src="{secret.as_uri()}"></script>
        <link rel=stylesheet href="{private.url}/style"><link rel=prefetch href="{private.url}/prefetch">"""
    site = serve(
        {
            "/": listing(["/tries", "/leaves", "/sneaks", "/moves"]),
            "/robots.txt": text_file("User-agent: *\nDisallow: /barred"),
            "/tries": running(attempts, story(1) + embedded),
            "/hop": redirect(private.url + "/hop"),
            "/leaves": running(f"location.href = '{private.url}/page'"),
            "/sneaks": running("setTimeout(function () { location.replace('/barred/page') }, 50)"),
            "/moves": running("location.href = '/new'"),
            "/new": article(2),
        }
    )
    collection.crawl(site, *render, "--exclude", "/skipped")
    pages = collection.pages(site)
    assert private.asked() == site.asked("/barred") == site.asked("/skipped") == []
    assert site.asked("/hop") == ["/hop"]
    assert pages["/tries"]["status"] == "kept" and "from a file" not in pages["/tries"]["text"]
    assert "drawn without" in pages["/tries"]["reason"]
    assert "another site" in pages["/leaves"]["reason"]
    assert pages["/barred/page"]["reason"] == "disallowed by robots.txt"
    assert (pages["/moves"]["status"], pages["/new"]["status"]) == ("redirected", "kept")


def test_another_sites_script_runs_without_the_secrets_and_at_the_pace(collection, serve, render):
    library = """
        function show(url) {
            var ask = new XMLHttpRequest();
            ask.open("GET", url);
            ask.onload = function () { document.querySelector("article").innerHTML += ask.responseText; };
            ask.send();
        }"""
    shared = Reply("<p>This sentence is shared with everyone.</p>", headers={"Access-Control-Allow-Origin": "*"})
    other = serve({"/library.js": script(library), "/shared": shared, "/own": "<p>This sentence is not for us.</p>"})
    page = running(
        f"show('/data'); show('{other.url}/shared'); show('{other.url}/own')",
        story(1) + '<script src="/library.js"></script>',
    )
    site = serve({"/": page, "/library.js": redirect(other.url + "/library.js"), "/data": "<p>More data.</p>"})
    secrets = "--header", "X-Token: hush", "--header", "Cookie: id=hush"
    collection.crawl(site, *render, *secrets, "--allow-host", "127.0.0.1", "--no-sitemaps", "--delay", 0.2)
    text = collection.pages(site)["/"]["text"]
    assert "shared with everyone" in text and "not for us" not in text
    assert site.asked("/data") and all(asked.headers["X-Token"] == "hush" for asked in site.log)
    assert "hush" not in str(other.log)
    assert min(later.at - earlier.at for earlier, later in zip(site.log, site.log[1:], strict=False)) > 0.1


def test_a_script_that_never_ends_times_out(collection, serve, browser):
    site = serve({"/": listing(["/spins", "/fine"]), "/spins": running("for (;;) {}"), "/fine": running("", story(1))})
    collection.crawl(site, *browser, "--timeout", 3)
    pages = collection.pages(site)
    assert pages["/spins"]["reason"] == "its scripts did not finish within 3 s (--timeout)"
    assert pages["/fine"]["status"] == "kept"


def test_modules_and_fetch(collection, serve, browser):
    module = "import {draw} from './draw.js'; draw(await (await fetch('/story')).text());"
    draw = "export const draw = html => setTimeout(() => document.body.innerHTML = html, 700);"
    page = '<title>Board</title><script type="module" src="/main.js"></script>'
    site = serve({"/": page, "/main.js": script(module), "/draw.js": script(draw), "/story": story(1)})
    collection.crawl(site, *browser)
    assert "marker1" in collection.pages(site)["/"]["text"]
