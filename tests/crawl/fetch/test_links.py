from tests.support.site import Reply, article, listing, redirect


def test_each_page_is_fetched_once_as_it_was_linked(collection, serve):
    secret = collection.write("secret.html", article(9))
    bad = ["http://[", "http://a.test:x/", "javascript:go()", "mailto:a@a.test", secret.as_uri(), "/" + "x" * 3000]
    spellings = ["/1?z=1&a=%7e&utm_id=7", "/x/../1?a=~&z=1#top", "/1;jsessionid=A?z=1&a=~"]
    routes = {
        spellings[0]: article(1),
        "/based": listing(["2"], head='<base href="/deep/">'),
        "/deep/2": article(2),
        "/caf%C3%A9%20x": article(3),
        "/mislabelled": article(4, head='<link rel="canonical" href="/deep/2">'),
        "/copy": article(5, head='<link rel="canonical" href="/original">'),
        "/original": article(5),
    }
    links = [*bad, *spellings, "/based", "/café x", "/mislabelled", "/copy", "/tag/a"]
    site = serve(routes | {"/": listing(links)})
    collection.crawl(site, "--exclude", "/tag/")
    assert set(collection.pages(site, "kept")) == set(routes) - {"/based", "/copy"}
    assert site.asked("/1") == [spellings[0]]
    assert not site.asked("/x") and not site.asked("/tag")


def test_redirects_cookies_and_loops(collection, serve):
    def needs(cookie, number, otherwise):
        return lambda handler: article(number) if cookie in handler.headers.get("Cookie", "") else otherwise

    starts = {
        "/moved": redirect("/1", 301),
        "/also-moved": redirect("1", 308),
        "/refresh": listing([], head='<meta http-equiv="Refresh" content="0; URL=/2">'),
        "/gate": needs("gate=1", 3, redirect("/gate", **{"Set-Cookie": "gate=1"})),
        "/detour": needs("consent=1", 4, redirect("/consent")),
        "/latin": redirect("/caf\xe9"),
        "/itself": redirect("/itself"),
        "/ping": redirect("/pong"),
        "/local": redirect(collection.write("secret.html", article(9)).as_uri()),
        "/nowhere": Reply("", 302),
    }
    rest = {"/1": article(1), "/2": article(2), "/caf%E9": article(5), "/pong": redirect("/ping")}
    rest["/consent"] = redirect("/detour", **{"Set-Cookie": "consent=1"})
    site = serve(starts | rest | {"/": listing(starts)})
    collection.crawl(site)
    pages = collection.pages(site)
    assert {p for p, page in pages.items() if page["status"] == "kept"} == {"/1", "/2", "/gate", "/detour", "/caf%E9"}
    assert site.asked("/1") == ["/1"]
    assert "loop" in pages["/itself"]["reason"] and "loop" in pages["/ping"]["reason"] + pages["/pong"]["reason"]
    assert pages["/local"]["status"] == pages["/nowhere"]["status"] == "failed"
    assert not any(page["status"] == "queued" for page in pages.values())


def test_an_endless_chain_of_redirects_ends(collection, serve):
    site = serve({"/": listing(["/hop0"])} | {f"/hop{n}": redirect(f"/hop{n + 1}") for n in range(30)})
    collection.crawl(site)
    assert len(site.asked("/hop")) == 11
    assert "more than 10 redirects" in collection.pages(site)["/hop10"]["reason"]
