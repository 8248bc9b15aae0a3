from tests.support.site import Reply, article, listing, redirect


def test_the_wire_carries_what_a_browser_would_send(collection, serve):
    links = ["/a//b/", "/é?q=é`'", "/semi;a", "/moved/x", "/raw", "/refreshed", "/.//twice"]
    routes = {
        "/": Reply(listing(links).encode("cp1252"), headers={"Content-Type": "text/html; charset=windows-1252"}),
        "/a//b/": listing(["c"]),
        "/moved/x": redirect("\\new\\x"),
        "/raw": redirect("/caf\xe9"),
        "/refreshed": Reply(listing([]), headers={"Refresh": "0.5 url=/jum'at"}),
    }
    collection.crawl(site := serve(routes))
    assert {"/a//b/c", "/%C3%A9?q=%E9`%27", "/semi;a", "/new/x", "/caf%E9", "/jum'at"} <= set(site.asked())


def test_noindex_counts_on_a_304_and_in_an_archive_until_it_is_lifted(collection, serve, tmp_path):
    tags = {}

    def page(request):
        headers = {"ETag": '"1"', **tags}
        return Reply("", 304, headers) if request.headers.get("If-None-Match") else Reply(article(1), headers=headers)

    hidden = Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf", "X-Robots-Tag": "smartspider: none"})
    site = serve({"/": listing(["/a", "/b", "/c.pdf"]), "/a": page, "/b": article(2), "/c.pdf": hidden})
    archive = tmp_path / "site.warc"

    def left_out():
        return {path for path, page in collection.pages(site).items() if "noindex" in page["reason"]}

    collection.crawl(site, "--warc", archive)
    tags["X-Robots-Tag"] = "noindex"
    collection.crawl(site, "--refresh", "--warc", archive)
    assert left_out() == {"/a", "/c.pdf"}
    tags.clear()
    collection.crawl(site, "--refresh")
    assert set(collection.pages(site, "kept")) == {"/a", "/b"}
    collection.run("import", archive)
    assert left_out() == {"/a", "/c.pdf"}
