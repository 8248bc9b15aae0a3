from tests.support.command import on_both_databases
from tests.support.site import Reply, article, listing, paragraphs


def statuses(collection, site):
    return {path: page["status"] for path, page in collection.pages(site).items()}


def files_holding(collection, word):
    return [path for path in collection.data.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def teasers(numbers):
    items = (
        f'<h2><a href="/p/{n}">The long headline of story {n}</a></h2><p>{paragraphs(n + 50)[1]}</p>' for n in numbers
    )
    return f"<html lang='en'><title>Town</title><body><main><h1>Town</h1>{''.join(items)}</main></body></html>"


@on_both_databases
def test_new_revisits_only_what_announces_pages(collection, serve):
    routes = {"/": listing(["/town", "/list"]), "/town": teasers(range(4)), "/list": listing(["/p/4"])}
    site = serve(routes | {f"/p/{n}": article(n, ["/"]) for n in range(8)})
    collection.crawl(site)
    site.routes |= {"/town": teasers([5, 0, 1, 2]), "/list": listing(["/p/6", "/p/4"])}
    site.log.clear()
    collection.crawl(site, "--new")
    assert sorted(site.asked("/p/")) == ["/p/5", "/p/6"]
    assert {f"/p/{n}" for n in range(7)} <= set(collection.pages(site, "kept"))
    assert "Nothing was kept" not in collection.crawl(site, "--new").err


@on_both_databases
def test_refresh_and_older_than(collection, serve):
    def conditional(request):
        same = request.headers.get("If-None-Match") == '"1"'
        return Reply("" if same else article(1), 304 if same else 200, {"ETag": '"1"'})

    pages = {"/same": conditional, "/edited": article(2), "/404": article(3), "/410": article(4), "/500": article(5)}
    pages["/copy-of-404"] = article(3)
    site = serve({"/": listing(pages), **pages})
    collection.crawl(site)
    assert collection.pages(site)["/copy-of-404"]["duplicate_of"] == site.url + "/404"

    site.log.clear()
    assert "Nothing was kept" not in collection.crawl(site, "--refresh", "--older-than", "1d").err
    assert not set(site.asked()) & set(pages)

    with collection.open() as database, database.write() as connection:
        connection.exec_driver_sql(
            "UPDATE urls SET fetched_at = '2001-01-01T00:00:00+00:00' WHERE fetched_at IS NOT NULL"
        )
    site.routes |= {"/edited": article(20), "/404": None, "/410": Reply("", 410), "/500": Reply("", 500)}
    collection.crawl(site, "--refresh", "--older-than", "1d")
    after = collection.pages(site)
    assert [after[path]["status"] for path in pages] == ["kept", "kept", "gone", "gone", "kept", "kept"]
    assert "marker20" in after["/edited"]["text"] and "marker5" in after["/500"]["text"]
    assert [asked.headers.get("If-None-Match") for asked in site.log if asked.path == "/same"] == ['"1"']

    site.log.clear()
    site.routes["/500"] = article(50)
    collection.crawl(site, "--refresh", "--older-than", "1d")
    assert set(site.asked()) & set(pages) == {"/500"}


def test_a_canonical_tag_is_believed_only_when_the_text_agrees(collection, serve):
    tag = '<link rel="canonical" href="/the-original">'
    pages = {"/a": article(1, head=tag), "/b": article(2, head=tag)}
    site = serve({"/": listing(pages), "/the-original": article(1), **pages})
    assert "2 kept, 1 duplicate" in collection.crawl(site).err
    found = statuses(collection, site)
    assert [found[path] for path in ("/a", "/b", "/the-original")] == ["duplicate", "kept", "kept"]


def test_forgetting_a_page_and_a_site(collection, serve):
    secret = article(0, title="The zanzibarite affair", text=[p + " It was zanzibarite." for p in paragraphs(1)])
    front = '<a href="/secret">The zanzibarite affair</a><a href="/other">more</a><a href="/photo.jpg">more</a>'
    site = serve({"/": f"<html><body><nav>{front}</nav></body></html>", "/secret": secret, "/other": article(2)})
    collection.crawl(site)
    collection.run("index")
    assert len(files_holding(collection, "zanzibarit")) > 1

    collection.run("forget", site.url + "/secret")
    assert not files_holding(collection, "zanzibarit")
    assert collection.search("marker2")["hits"]
    site.log.clear()
    collection.crawl(site, "--refresh")
    assert not site.asked("/secret") and not files_holding(collection, "zanzibarit")

    name = f"127.0.0.1:{site.port}"
    collection.run("forget", name)
    assert not files_holding(collection, "marker2")
    assert "--undo" in collection.crawl(site, expect=1).err

    collection.run("forget", "--undo", name)
    collection.crawl(site)
    assert set(collection.pages(site, "kept")) == {"/secret", "/other"}
    assert not site.asked("/photo.jpg")
    assert "not in the collection" in collection.run("forget", site.url + "/never", expect=1).err
